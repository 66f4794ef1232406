import pytest

from skeleta.budget import UNLIMITED
from skeleta.errors import SkeletaError
from skeleta.ide.save_example import save_example
from skeleta.text.edit import apply_edits
from tests.ide.fixtures import read_document

RULES = "S -> S S | A\nA -> 'a'\n"


@pytest.mark.parametrize(
    ("examples", "sentence", "options", "expected_examples", "expected_outcome"),
    [
        ("", "a a a", {}, "\n#> 2 : a a a\n", "added"),
        ("#> 2 : a a a\n", "a a a", {}, "#> 2 : a a a\n", "unchanged"),
        ("#> 2 : a a a\n", " a  a a", {"start": "S"}, "#> 2 : a a a\n", "unchanged"),
        ("#> 0 : a a\n", "a a", {}, "#> 1 : a a\n", "updated"),
        ("#> 0 : a\n#> 5 : a\n", "a", {}, "#> 1 : a\n#> 1 : a\n", "updated"),
        ("#> 1 : a\n", "a", {"start": "A"}, "#> 1 : a\n#A> 1 : a\n", "added"),
        ("", "b", {}, "\n#> 0 : b\n", "added"),
        ("", "b", {"should_parse": True}, "\n#> b\n", "added"),
        ("#> 0 : b\n", "b", {"should_parse": True}, "#> b\n", "updated"),
        ("#> a\n", "a", {"should_parse": False}, "#> 0 : a\n", "updated"),
        ("", "a " * 25, {}, f"\n#>{' a' * 25}\n", "added"),
    ],
)
def test_save_example_adds_or_updates_line(
    examples, sentence, options, expected_examples, expected_outcome
):
    document = read_document(RULES + examples)
    edits, outcome = save_example(document, UNLIMITED, sentence, **options)
    assert apply_edits(document.text, edits) == RULES + expected_examples
    assert outcome == expected_outcome


@pytest.mark.parametrize("should_parse", [None, False])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S -> N\nN 'owls'\n", "syntax error in line 2: "),
        ("S -> N | 'x'\n", "undefined nonterminal `N` in line 1$"),
        ("# no rules yet\n", "the grammar has no rules$"),
    ],
)
def test_save_example_rejects_no_parse_for_incomplete_grammar(text, cause, should_parse):
    with pytest.raises(SkeletaError, match=f"while the grammar is incomplete: {cause}"):
        save_example(read_document(text), UNLIMITED, "owls", should_parse=should_parse)


def test_save_example_accepts_expected_parse_for_incomplete_grammar():
    document = read_document("S -> N | 'x'\n")
    edits, _ = save_example(document, UNLIMITED, "owls", should_parse=True)
    assert apply_edits(document.text, edits) == "S -> N | 'x'\n\n#> owls\n"


def test_save_example_rejects_unknown_start():
    with pytest.raises(SkeletaError, match="`Nope`"):
        save_example(read_document(RULES), UNLIMITED, "a", "Nope")


@pytest.mark.parametrize(
    ("file_name", "template", "sentence", "line"),
    [
        ("g.y", "%%\ns: 'a';\n{}%%\nint main() {{}}\n", "a", "//> 1 : a\n"),
        ("g.y", "%%\r\ns: 'a';\r\n{}%%  \r\n", "a", "//> 1 : a\r\n"),
        ("g.abnf", 's = "GET" CRLF\r\n{}', "$'GET\\r\\n'", "\r\n;> 1 : $'GET\\r\\n'\r\n"),
        ("g.lark", 'start: "*" "a"\n{}', "*a", "\n//> 1 : *a\n"),
        ("g.py", "g = CFG.fromstring(\"S -> 'a'{}\")\n", "a", r"\n\n#> 1 : a"),
    ],
)
def test_save_example_twice_adds_one_line_that_is_read_back(file_name, template, sentence, line):
    document = read_document(template.format(""), file_name)
    edits, outcome = save_example(document, UNLIMITED, sentence)
    edited = document.reparse(edits)
    assert (edited.text, outcome) == (template.format(line), "added")
    assert save_example(edited, UNLIMITED, sentence) == ([], "unchanged")
