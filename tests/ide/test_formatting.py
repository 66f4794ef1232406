import pytest
from inline_snapshot import snapshot

from skeleta.ide.formatting import format_source_file
from skeleta.text.span import Position
from tests.ide.fixtures import parse_fixture


def test_formatting_edits_only_changed_text():
    fixture = parse_fixture("S  ->  A|'b'\nA -> 'a'\n")
    edits, warnings = format_source_file(fixture.source_file)
    assert (fixture.apply_edits(edits), warnings) == ("S -> A | 'b'\nA -> 'a'\n", [])
    assert all(Position(0, 1) <= span.start and span.end <= Position(0, 9) for span, _ in edits)


@pytest.mark.parametrize(
    ("text", "file_name", "expected_warning"),
    [
        (
            "S  ->  A\nA 'a'\n",
            None,
            snapshot(
                "Cannot format the grammar: syntax error in line 2: this line has no arrow: write a rule as `A -> …`, or start a comment with `#`."
            ),
        ),
        (
            "S  ->  'a\n",
            None,
            snapshot(
                "Cannot format the grammar: syntax error in line 1: the quote of `'a` is never closed: write `'a'`."
            ),
        ),
        (
            "S  ->  'a' [0.5\n",
            None,
            snapshot(
                "Cannot format the grammar: syntax error in line 1: the weight in `[0.5` is not closed: write it like `[0.25]`."
            ),
        ),
        (
            'root  ::=  ("a"\n',
            "g.gbnf",
            snapshot("Cannot format the grammar: syntax error in line 1: `(` is not closed."),
        ),
    ],
)
def test_formatting_names_syntax_error(text, file_name, expected_warning):
    source_file = parse_fixture(text, file_name).source_file
    assert format_source_file(source_file) == ([], [expected_warning])
