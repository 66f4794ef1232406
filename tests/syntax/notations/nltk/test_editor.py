from collections import Counter
from fractions import Fraction
from itertools import chain
from pathlib import PurePath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.editing import apply_grammar_edit
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import SourceInfo, read, read_source_file
from skeleta.text.edit import apply_edits
from tests.syntax.invariants import list_comment_texts
from tests.syntax.spellings import generate_spelled_grammars, round_weights

A, B = Terminal("a"), Terminal("b")


def edit_text(text, edit):
    return apply_edits(text, apply_grammar_edit(read(text), edit).edits)


@pytest.mark.parametrize(
    ("text", "edit", "expected"),
    [
        ("S -> 'a' | 'b'  | 'c'\n", GrammarEdit({1: []}), "S -> 'a'  | 'c'\n"),
        ("S -> 'a'|'b'|'c'\n", GrammarEdit({1: []}), "S -> 'a'|'c'\n"),
        ("S -> 'a' # x\n   | 'b' # y\n", GrammarEdit({0: []}), "# x\nS -> 'b' # y\n"),
        ("S -> 'a' \\\n   | 'b'\nT -> 'c'", GrammarEdit({1: []}), "S -> 'a'\nT -> 'c'"),
        ("S -> 'a' |\n  'b' |\n  'c';", GrammarEdit({1: [], 2: []}), "S -> 'a';\n"),
        ("S -> 'a'\r\nS -> 'b'\r\n", GrammarEdit({0: []}), "S -> 'b'\r\n"),
        ("S -> T\nT -> 'a'\nS -> 'b'\n", GrammarEdit({0: []}), "%start S\nT -> 'a'\nS -> 'b'\n"),
        ("# top\nN -> 'a'\n", GrammarEdit(start="S"), "# top\n%start S\nN -> 'a'\n"),
        (
            "%start N\n#N> 1 : a\nN  ->  N 'a' | 'N'\n",
            GrammarEdit(rename={"N": "M", A: Terminal("b c")}),
            "%start M\n#M> 1 : 'b c'\nM  ->  M 'b c' | 'N'\n",
        ),
        (
            '<s> ::= "b" | ε ;\n',
            GrammarEdit(append=[Rule("new one", (A, "s")), Rule("new one", ())]),
            '<s> ::= "b" | ε ;\n<new one> ::= "a" <s> | ε ;\n',
        ),
        (
            "S → b (1/2) | c (1/2)\n",
            GrammarEdit({0: [Rule("S", (A,), Fraction(1, 3)), Rule("T", ("S",), Fraction(1))]}),
            "S → a (1/3) | c (1/2)\nT → S (1.0)\n",
        ),
        (
            "0.5 S -> b\n",
            GrammarEdit({0: [Rule("S", (A,), Fraction(1, 4)), Rule("S", (), Fraction(3, 4))]}),
            "0.25 S -> a\n0.75 S ->\n",
        ),
        ("0.5 S -> b\n", GrammarEdit({0: [Rule("S", (A,))]}), "S -> a\n"),
        ("S -> b\n", GrammarEdit(append=[Rule("S", (Terminal("c d"),))]), "S -> 'b'\nS -> 'c d'\n"),
        ("S -> T b\nT -> c\n", GrammarEdit({1: []}), "S -> T 'b'\n"),
        ("", GrammarEdit(append=[Rule("S", (A,))]), "S -> 'a'\n"),
        ("S -> T\n   | 'b\nT -> 'a'", GrammarEdit(rename={"S": "U"}), "U -> T\n   | 'b\nT -> 'a'"),
        (
            "S -> ε | 'b' 'b'\n",
            GrammarEdit({0: [Rule("S", (A,))], 1: [Rule("S", ())]}),
            "S -> 'a' | ε\n",
        ),
    ],
)
def test_editor_follows_style_of_file(text, edit, expected):
    assert edit_text(text, edit) == expected


@pytest.mark.parametrize(
    ("unweighted", "weighted"),
    [
        ("  S  ->  'a'   \"b\" \n", "  S  ->  'a'   \"b\" [1.0] \n"),
        ("S→“a”\t'b'  # c\u00a0\n", "S→“a”\t'b' [1.0]  # c\u00a0\n"),
        ("S -> 'a' \\\n  'b';\n", "S -> 'a' \\\n  'b' [1.0];\n"),
    ],
)
def test_editor_adds_and_removes_weight_without_other_changes(unweighted, weighted):
    assert edit_text(unweighted, GrammarEdit({0: [Rule("S", (A, B), Fraction(1))]})) == weighted
    assert edit_text(weighted, GrammarEdit({0: [Rule("S", (A, B))]})) == unweighted


def test_editor_rejects_deletion_of_last_quoted_terminal():
    with pytest.raises(UnsupportedEditError, match="nonterminal `T` would be read as a terminal"):
        edit_text("S -> T U\nT -> 'a'", GrammarEdit({1: []}))


@pytest.mark.parametrize(
    ("symbol", "message"),
    [(Terminal("'\""), "both kinds of quote"), ("a | b", "cannot be the name of a nonterminal")],
)
def test_printer_rejects_symbol_without_spelling(symbol, message):
    with pytest.raises(UnsupportedEditError, match=message):
        read("S -> 'a'").printer.format_source_symbol(symbol)


@given(generate_spelled_grammars(), st.data())
def test_edited_text_reads_back_as_edited_grammar(drawn, data):
    grammar, text, comments = drawn
    rename = data.draw(st.sampled_from([{}, {"NP": "S"}, {"S": "Top"}, {"S": "NP", "NP": "S"}]))
    symbols = st.sampled_from(["S", "NP", "New", Terminal("c"), Terminal("d e"), Terminal("+")])
    rules = st.builds(
        Rule,
        st.sampled_from(["S", "S", "NP", "New"]),
        st.lists(symbols, max_size=3).map(tuple),
        st.fractions(0, 1, max_denominator=4) if grammar.is_weighted else st.none(),
    )
    rule_indices = st.integers(0, len(grammar.rules) - 1)
    replace = data.draw(st.dictionaries(rule_indices, st.lists(rules, max_size=2)))
    append = data.draw(st.lists(rules, max_size=2))
    renamed_rules = [
        Rule(rename.get(lhs, lhs), tuple(rename.get(symbol, symbol) for symbol in rhs), weight)
        for lhs, rhs, weight in grammar.rules
    ]
    replacements = (replace.get(index, [rule]) for index, rule in enumerate(renamed_rules))
    expected = Grammar("", (*chain.from_iterable(replacements), *append))
    try:
        edited = read(edit_text(text, GrammarEdit(replace, rename, append)))
    except UnsupportedEditError:
        assert not expected.terminals
        return
    (start, actual_rules), (_, expected_rules) = (
        round_weights(edited.grammar),
        round_weights(expected),
    )
    assert (edited.errors, start) == ((), rename.get("S", "S"))
    assert Counter(actual_rules) == Counter(expected_rules)
    assert [comment.split()[-1] for comment in list_comment_texts(edited)] == comments


def test_editor_changes_thousands_of_lines():
    lines = [f"S  -> 'a{index}' S\r\n" for index in range(2000)]
    edit = GrammarEdit({index: [] for index in range(1, 2000, 2)}, rename={"S": "T"})
    assert edit_text("".join(lines), edit) == "".join(lines[::2]).replace("S", "T")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (GrammarEdit(rename={"Dish": "Food"}), "1 ROOT Food\n3 Food a\n1 Food b\n"),
        (GrammarEdit({2: []}), "1 ROOT Dish\n3 Dish a\n"),
        (
            GrammarEdit(
                {2: [Rule("Dish", (B,), Fraction(1, 8)), Rule("Dish", (B, B), Fraction(1, 8))]}
            ),
            "1 ROOT Dish\n3 Dish a\n0.5 Dish b\n0.5 Dish b b\n",
        ),
    ],
)
def test_editor_preserves_scale_of_relative_weights(edit, expected):
    text = "1 ROOT Dish\n3 Dish a\n1 Dish b\n"
    document = read_source_file(text, SourceInfo(PurePath("menu.gr"))).get_document()
    assert apply_grammar_edit(document, edit).document.text == expected
