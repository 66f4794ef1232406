from fractions import Fraction

import pytest

from skeleta.diagnostics import Fix
from skeleta.editing import (
    apply_fix,
    apply_grammar_edit,
    can_apply_fix,
    chain_results,
    find_introduced_diagnostics,
)
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.syntax import read
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.span import Span
from tests.syntax.support import RENAME_ONLY_TOY, read_toy
from tests.syntax.support.toy_notation import ToyGrammar

WEIGHTED_TOY = 'S <- A {0.5} / "b" {0.5} . A <- "a" {1} .\n;A> a'


def test_apply_grammar_edit_returns_minimal_edits():
    document = read("S -> A B 'c'\nA -> 'a'\n")
    edits, edited = apply_grammar_edit(document, GrammarEdit(rename={"B": "C"}))
    assert (edits, edited.text) == ([Edit(Span(0, 7, 0, 8), "C")], "S -> A C 'c'\nA -> 'a'\n")
    assert apply_grammar_edit(document, GrammarEdit()) == ([], document)


@pytest.mark.parametrize(
    ("old_text", "new_text"),
    [
        ('"b"', '"c"'),
        ("{1}", "{0.99999}"),
        (" {1}", ""),
        ('"a" {1}', '"a" {0.5} / "a" {0.5}'),
        ("S <-", "@start A . S <-"),
        ("{1} .", "{1} . ?"),
        (";A>", ";S>"),
    ],
    ids=["rule", "weight", "no_weight", "duplicate", "start", "syntax_error", "example_start"],
)
def test_apply_grammar_edit_rejects_incorrect_editor_output(monkeypatch, old_text, new_text):
    def iter_incorrect_edits(parsed, edit):
        yield [Edit(Span(0, 0, 2, 0), parsed.text.replace(old_text, new_text))]

    monkeypatch.setattr(ToyGrammar, "iter_candidate_edits", iter_incorrect_edits)
    with pytest.raises(UnsupportedEditError, match="would be misread"):
        apply_grammar_edit(read_toy(WEIGHTED_TOY), GrammarEdit())


def test_apply_grammar_edit_accepts_rounded_weight():
    edit = GrammarEdit({0: [Rule("S", (Terminal("a"),), Fraction(1, 3))]})
    edited = apply_grammar_edit(read("S -> 'a' [1.0]"), edit).document
    assert edited.text == "S -> 'a' [0.33333333333333333]"


def test_apply_fix_verifies_that_safe_fix_preserves_grammar():
    document = read("S -> 'a' [0.25] | 'a' [0.75]")
    merge = GrammarEdit({0: [Rule("S", (Terminal("a"),), Fraction(1))], 1: []})
    assert apply_fix(document, Fix("Merge", merge, safe=True)).document.text == "S -> 'a' [1.0]"
    unsafe_fixes = [
        Fix("Change", GrammarEdit({1: []}), safe=True),
        Fix.from_edits("Change", [Edit(Span(0, 6, 0, 7), "b")], safe=True),
    ]
    for fix in unsafe_fixes:
        with pytest.raises(UnsupportedEditError, match='"Change" would change the grammar'):
            apply_fix(document, fix)
        assert apply_fix(document, fix._replace(safe=False)).edits


def test_can_apply_fix_compares_capabilities():
    fixes = [
        Fix("Rename", GrammarEdit(rename={"A": "B"})),
        Fix("Delete", GrammarEdit({0: []})),
        Fix("Comment", lambda document: [], requires=EditCapability.COMMENT),
    ]
    document = read_toy(WEIGHTED_TOY, RENAME_ONLY_TOY)
    assert [can_apply_fix(document, fix) for fix in fixes] == [True, False, False]


def test_chain_results_gives_edits_of_original_text():
    document = read("S -> A\r\nS -> 'b'\nA -> 'a'\r")
    first = apply_grammar_edit(document, GrammarEdit({1: []}))
    second = apply_grammar_edit(first.document, GrammarEdit(rename={"A": "Noun"}))
    edits, edited = chain_results(document, first, second)
    assert apply_edits(document.text, edits) == edited.text == "S -> Noun\r\nNoun -> 'a'\r"


def test_find_introduced_diagnostics_ignores_existing_codes():
    compatible, incompatible = read("S -> 'a'"), read("S → 'a'")
    introduced = find_introduced_diagnostics(compatible, incompatible)
    assert [diagnostic.code for diagnostic in introduced] == ["nltk-syntax"]
    assert find_introduced_diagnostics(incompatible, read("S ::= 'a'")) == []
