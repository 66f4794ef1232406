import pytest

from skeleta.syntax import build_example_edits, build_example_update_edits, read

RULES = "S -> N 'b'\nN -> 'a' | 'é'\n"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("#> I saw", (None, ("I", "saw"), True)),
        ("  #>I saw", (None, ("I", "saw"), True)),
        ("#> 2 : I saw", (None, ("I", "saw"), 2)),
        ("#> false : saw", (None, ("saw",), False)),
        ("#> true : 1 : 2", (None, ("1", ":", "2"), True)),
        ("#> 10:30 sharp", (None, ("10:30", "sharp"), True)),
        ("#>", (None, (), True)),
        ("#NP> 0 :", ("NP", (), 0)),
        ("#<noun phrase>> it", ("noun phrase", ("it",), True)),
        ("#S->NP VP", None),
        ("#S-> NP VP", None),
        ("#<expr> ::= <term>", None),
        ("# > quoted", None),
        ("//> other marker", None),
        ("#>>> nltk.parse()", None),
        ("S -> 'b' #> trailing", None),
    ],
)
def test_example_is_recognized_by_its_header(line, expected):
    examples = read(f"S -> 'a'\n{line}").examples
    # `repr` distinguishes True from 1.
    actual = repr([(example.start, example.words, example.expected) for example in examples])
    assert actual == repr([expected] if expected else [])


@pytest.mark.parametrize("text", ["", "S -> 'a' \\", "#> b\nS -> 'a'\n"])
@pytest.mark.parametrize(
    ("words", "start", "expected"),
    [(("1", ":", "2"), None, True), ((), "N", True), (("a",), None, 1), (("a",), None, False)],
)
def test_added_example_reads_back(text, words, start, expected):
    document = read(text)
    edited = document.reparse(build_example_edits(document, words, start, expected))
    example = edited.examples[-1]
    assert repr((example.words, example.start, example.expected)) == repr((words, start, expected))
    assert edited.grammar == document.grammar


@pytest.mark.parametrize(
    ("lines", "sentence", "start", "expected", "new_lines"),
    [
        ("#> a b", "a b", None, True, "#> a b"),
        ("#> 0 : a  b", "a b", None, True, "#> a  b"),
        ("#> 2 : a b", "a b", None, 1, "#> 1 : a b"),
        ("#> 2 : a b", "a b", None, True, "#> 2 : a b"),
        ("#> false : a b", "a b", None, 0, "#> false : a b"),
        ("#> a b", "a b", None, 1, "#> 1 : a b"),
        ("#S> a b", "a b", None, False, "#S> false : a b"),
        ("#> 0 : 1 : 2", "1 : 2", None, True, "#> true : 1 : 2"),
        ("#> 0 :", "", "S", True, "#> true :"),
        ("#> 0 : e\u0301 b", "e\u0301 b", None, 1, "#> 1 : e\u0301 b"),
        ("#> 0 : a b\n#> 3 : a b", "a b", None, 1, "#> 1 : a b\n#> 1 : a b"),
        ("#> 0 : a", "a", "N", True, "#> 0 : a\n#N> a"),
    ],
)
def test_adding_example_updates_existing_line(lines, sentence, start, expected, new_lines):
    document = read(f"{lines}\n{RULES}")
    edited = document.reparse(build_example_edits(document, sentence.split(), start, expected))
    assert edited.text == f"{new_lines}\n{RULES}"
    assert build_example_edits(edited, sentence.split(), start, expected) == []


@pytest.mark.parametrize(
    ("changes", "new_line"),
    [
        ({"words": ["é", "b"]}, "  #N> 2 :   é  b"),
        ({"words": ["a", "b", "c"]}, "  #N> 2 :   a  b c"),
        ({"words": []}, "  #N> 2 :"),
        ({"expected": 1}, "  #N> 1 :   a  b"),
        ({"words": ["b"], "expected": True}, "  #N> b"),
    ],
)
def test_example_update_preserves_other_parts(changes, new_line):
    document = read(f"{RULES}  #N> 2 :   a  b")
    edits = build_example_update_edits(document, document.examples[0], **changes)
    assert document.reparse(edits).text == RULES + new_line
