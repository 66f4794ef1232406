"""Positions and edits in Python strings and notebooks, against `ast.literal_eval` and `json`."""

import ast
import json
import pickle
import warnings

import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from skeleta.editing import apply_fix, apply_grammar_edit
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import build_example_edits, format_document
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import LineIndex
from skeleta.text.span import Span
from tests.syntax.hosts.helpers import (
    build_notebook,
    get_code_cells,
    get_span_text,
    read_notebook,
    read_python,
)

PREFIX, SUFFIX = "é = 1; g = CFG.fromstring(", ")  # 😀\nx = 1\n"
SPELLINGS = [
    *["a", "B", " ", "->", "é", "😀", "#", "{", "'", '"', "\n", "\n  ", "\\\n", "\\\\", "\\n"],
    *["\\'", '\\"', "\\d", "\\x41", "\\101", "\\u00e9", "\\U0001F600", "\\N{SNOWMAN}", "\\t"],
]


def evaluate_expression(code):
    with warnings.catch_warnings(action="ignore"):
        return ast.literal_eval(f"({code})")


def is_string_expression(code):
    try:
        return isinstance(evaluate_expression(code), str)
    except SyntaxError, ValueError:
        return False


def get_stripped_lines(text):
    return [line.strip() for line in text.split("\n") if line.strip()]


literals = st.builds(
    lambda prefix, quote, parts: f"{prefix}{quote}x{''.join(parts)}{quote}",
    st.sampled_from(["", "", "r", "U"]),
    st.sampled_from(["'", '"', "'''", '"""']),
    st.lists(st.sampled_from(SPELLINGS), max_size=8),
).filter(is_string_expression)
expressions = st.lists(literals, min_size=1, max_size=3).map("  # 'x'\n ".join)


@st.composite
def draw_file(draw):
    """Return an expression, the document that contains it, and a function that extracts code."""
    expression = draw(expressions)
    code = PREFIX + expression + SUFFIX
    line_end = draw(st.sampled_from(["\n", "\r\n"]))
    if draw(st.booleans()):
        document = read_python(code.replace("\n", line_end)).get_document()
        return expression, document, lambda text: text.replace("\r\n", "\n")
    text = build_notebook(
        "import nltk",
        code,
        indent=draw(st.sampled_from([None, 1])),
        ensure_ascii=draw(st.booleans()),
        splits_lines=draw(st.booleans()),
    )
    document = read_notebook(text.replace("\n", line_end)).get_document()
    return expression, document, lambda text: get_code_cells(text)[1]


@given(draw_file())
def test_each_character_maps_to_its_spelling_and_back(file):
    expression, document, _ = file
    region = document.region
    assert get_stripped_lines(region.text) == get_stripped_lines(evaluate_expression(expression))
    line_index = LineIndex(region.text)
    for offset, character in enumerate(region.text):
        span = line_index.get_span(offset, offset + 1)
        file_span = region.to_file_span(span)
        spelling = get_span_text(document.text, file_span).replace("\r\n", "\n")
        if document.info.extension == ".ipynb":
            spelling = json.loads(f'"{spelling}"')
        assert spelling == character or evaluate_expression(f"'{spelling}'") == character
        assert region.from_file_span(file_span) == span


@given(draw_file(), st.data(), st.text("a \n'\"\\{é😀", max_size=4))
def test_edit_changes_the_value_and_no_other_code(file, data, new_text):
    expression, document, get_code = file
    region = document.region
    start, end = sorted(data.draw(st.integers(0, len(region.text))) for _ in range(2))
    edit = Edit(LineIndex(region.text).get_span(start, end), new_text)
    try:
        code = get_code(apply_edits(document.text, region.encode_edits([edit])))
    except UnsupportedEditError:
        # A raw string, an incomplete escape, or an emptied literal whose quotes join the next.
        is_emptied = not new_text and region.text[start:end].startswith("x")
        assert is_emptied or any(part in expression for part in ("r'", 'r"', "\\d"))
        return
    assert (code[: len(PREFIX)], code[-len(SUFFIX) :]) == (PREFIX, SUFFIX)
    assert code.count("# 'x'\n") >= expression.count("  # 'x'\n ")
    value = evaluate_expression(code[len(PREFIX) : -len(SUFFIX)])
    assert get_stripped_lines(value) == get_stripped_lines(apply_edits(region.text, [edit]))


INDENTED = '''\
def load():
    return CFG.fromstring("""
        S -> A   B
        A -> 'a'

        B->'b'|'c'
    """)
'''
RESTRUCTURE = GrammarEdit(
    replace={1: ()}, append=(Rule("C", (Terminal("it's"),)),), rename={"B": "Bee"}, start="C"
)


def edit_text(source_file, edit=RESTRUCTURE, key=None):
    return apply_grammar_edit(source_file.get_document(key), edit).document.text


def test_new_lines_have_the_indentation_of_the_string():
    document = read_python(edit_text(read_python(INDENTED))).get_document()
    assert apply_edits(document.text, build_example_edits(document, ["it's"])) == snapshot('''\
def load():
    return CFG.fromstring("""
        %start C
        S -> A   Bee

        Bee->'b'|'c'
        C -> "it's"

        #> it's
    """)
''')


def test_edit_of_separate_literals_keeps_them_separate():
    program = "CFG.fromstring([\n  'S -> A B',\n  'A -> \"a\"',\n  'B -> \"b\"',\n])"
    assert edit_text(read_python(program)) == snapshot("""\
CFG.fromstring([
  '%start C\\nS -> A Bee',
  'Bee -> "b"',
  'C -> "it\\'s"',
])\
""")


@pytest.mark.parametrize("line_format", ["  '{}\\n'\n", "  '{}',\n"])
@pytest.mark.parametrize("rule_index", [1, 2])
def test_deleted_rule_takes_its_literal_with_it(line_format, rule_index):
    def build_program(rules):
        opening, closing = ("([", "])") if "," in line_format else "()"
        return f"CFG.fromstring{opening}\n{''.join(map(line_format.format, rules))}{closing}"

    rules = ["S -> A", "A -> B", "A -> C"]
    edited = edit_text(read_python(build_program(rules)), GrammarEdit(replace={rule_index: ()}))
    del rules[rule_index]
    assert edited == build_program(rules)


def test_conversion_keeps_the_closing_quotes_indented():
    document = read_python(INDENTED.replace("S ->", "S →").replace("B->", "B -> ")).get_document()
    (diagnostic,) = document.get_diagnostics("nltk-syntax")
    edited = apply_fix(document, diagnostic.fixes[0]).document
    assert edited.lines[-3:] == ["        B -> 'b'|'c'", '    """)', ""]


@pytest.mark.parametrize("indent", [1, None])
def test_edited_notebook_is_laid_out_as_jupyter_saves_it(indent):
    edited = edit_text(read_notebook(build_notebook("import nltk", INDENTED, indent=indent)))
    expected = build_notebook("import nltk", edit_text(read_python(INDENTED)), indent=indent)
    assert edited == expected if indent else json.loads(edited) == json.loads(expected)


def test_notebook_grammar_spans_cells():
    cells = (
        "from nltk import CFG as G\nx = '''",
        "a = 'A -> B\\n'",
        "%%bash\na=1",
        "s = 'S -> A\\n'",
    )
    source_file = read_notebook(build_notebook(*cells, "!ls\nG.fromstring(s + a)"))
    edited_cells = get_code_cells(edit_text(source_file, GrammarEdit(rename={"A": "Z"})))
    assert edited_cells[1:4] == ["a = 'Z -> B\\n'", "%%bash\na=1", "s = 'S -> Z\\n'"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "expecting value"),
        ('{"worksheets": []}', "it has no list `cells`, as version 4 requires"),
        ("[" * 500_000, "its values are nested too deeply"),
    ],
    ids=["empty", "version 3", "deep"],
)
def test_invalid_notebook_has_an_error(text, reason):
    (region,) = read_notebook(text).unreadable_regions
    assert region.diagnostic.message == f"the file is not a valid notebook: {reason}"


def test_format_keeps_indentation_and_blank_lines():
    expected = INDENTED.replace("A   B", "A B").replace("B->'b'|'c'", "B -> 'b' | 'c'")
    assert format_document(read_python(INDENTED).get_document()) == expected


SHARED = (
    "n = 'N ->  \"a\"'\na = CFG.fromstring('S ->  N\\n' + n)\nb = CFG.fromstring('T -> N\\n' + n)"
)


def test_shared_string_is_not_edited():
    source_file = read_python(SHARED)
    with pytest.raises(UnsupportedEditError, match="also change the grammar `b`, which shares"):
        edit_text(source_file, GrammarEdit(rename={"N": "M"}), "a")
    assert format_document(source_file.get_document("a")) == SHARED.replace("S ->  ", "S -> ")


def test_raw_string_rejects_its_own_quote():
    region = read_python("g = CFG.fromstring(r'S -> A')").get_document().region
    with pytest.raises(UnsupportedEditError, match="string of the grammar `g` cannot hold"):
        region.encode_edits([Edit(Span(0, 5, 0, 6), "'a'")])


def test_notebook_document_is_picklable():
    source_file = read_notebook(build_notebook(INDENTED))
    copy = pickle.loads(pickle.dumps(source_file)).get_document()
    assert copy.get_rule_origin(1) == source_file.get_document().get_rule_origin(1)
