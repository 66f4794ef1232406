import pytest

from skeleta.syntax import build_suppression_edits, read
from skeleta.text.span import Span
from tests.syntax.support import read_toy

TEXT = "%start S\n#N> owls\nS -> N 'hoot'\n   | N N\nN -> 'owls'\n# Comment"


def list_suppressed_lines(document, code):
    lines = range(len(document.lines))
    return [line for line in lines if document.is_suppressed(code, Span(line, 0, line, 0))]


def test_ignore_covers_next_or_enclosing_statement():
    document = read(
        "# skeleta: ignore-file[ambiguous]\n"
        "# skeleta: ignore[unreachable, cycle]\n"
        "\n"
        "A -> 'a'\n"
        "   | A\n"
        "B -> 'skeleta: ignore[cycle]'\n"
        "C -> C  # skeleta: ignore[cycle]\n"
        "D -> D"
    )
    assert list_suppressed_lines(document, "cycle") == [3, 4, 6]
    assert list_suppressed_lines(document, "ambiguous") == list(range(8))
    assert list_suppressed_lines(document, "duplicate-rule") == []
    assert document.find_suppressed_rules("cycle") == [0, 1, 3]
    assert document.find_suppressed_rules("ambiguous") == [0, 1, 2, 3, 4]


def test_stacked_ignores_cover_only_the_first_example():
    document = read("# skeleta: ignore[a]\n# skeleta: ignore[b]\n#> x\n#> y\nS -> 'x'")
    assert list_suppressed_lines(document, "a") == [2, 4]


@pytest.mark.parametrize(
    ("line", "expected_lines"),
    [(1, [2, 3, 4]), (3, [3, 4]), (4, [5]), (5, range(7)), (None, range(7))],
)
def test_added_ignore_covers_its_span(line, expected_lines):
    document = read(TEXT)
    span = None if line is None else Span(line, 0, line, 1)
    edited = document.reparse(build_suppression_edits(document, "cycle", span))
    assert list_suppressed_lines(edited, "cycle") == list(expected_lines)


def test_ignore_distinguishes_statements_on_one_line():
    document = read_toy("A <- A . B <- B . C <- C .  ; skeleta: ignore[cycle]")
    assert document.find_suppressed_rules("cycle") == [2]
    edits = build_suppression_edits(document, "unreachable", document.get_rule_origin(1).body)
    assert document.reparse(edits).find_suppressed_rules("unreachable") == [1]
