"""Which rules of a document a suggestion may change."""

import pytest
from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.errors import GrammarSyntaxError
from skeleta.minimization import (
    MinimizationOptions,
    adapt_options_for_export,
    export_suggestion,
    iter_suggestions,
)
from skeleta.syntax import read
from tests.minimization.support import minimize_document, minimize_text
from tests.syntax.support import RENAME_ONLY_TOY, read_toy

TWO_COPIES = "S -> A 'w' | B 'x' | C 'y' | D 'z'\nA -> 'a'\nC -> 'c'\nD -> 'c'\nB -> 'a'\n"

UNUSED_RULES = (
    "S -> A 'x' | B 'x' | C Loop\nA -> 'a'\nB -> 'b'\nC -> 'a'\nLoop -> Loop\nSpare -> C B\n"
)

PARTLY_WEIGHTED = "S -> A 'x' | B 'y'\nA -> 'a' [0.1] | 'b' [0.9]\nB -> 'a' | 'b'\n"


def protect_rules(monkeypatch, document, rule_indices):
    semantics_type = type(document.semantics)
    monkeypatch.setattr(semantics_type, "is_protected", lambda _, index: index in rule_indices)


def test_scope_preserves_skeletons_of_example_root():
    text = "S -> A 'x' | B 'x'\nA -> 'a'\nB -> 'b'\n"
    assert minimize_text(text).after.nonterminals == 2
    suggestion = minimize_text(text + "#A> 0 : b\n")
    assert (suggestion.edits, suggestion.minimal) == ((), True)


def test_scope_treats_each_undefined_nonterminal_as_distinct_leaf():
    text = "S -> A 'x' | B 'y' | C 'z'\nA -> Typo\nB -> Typo\nC -> Later\n"
    expected = "S -> A 'x' | A 'y' | C 'z'\nA -> Typo\nC -> Later\n"
    assert minimize_text(text, drop_unused=True).text == expected


def test_scope_retains_unused_rules_by_default():
    suggestion = minimize_text(UNUSED_RULES)
    assert suggestion.text.splitlines()[-2:] == ["Loop -> Loop", "Spare -> C B"]
    assert suggestion.notes == snapshot(
        ("Kept 4 unreachable or unproductive rules of `S`, `C`, `Loop` and `Spare`.",)
    )


def test_scope_drops_unused_rules_on_request():
    suggestion = minimize_text(UNUSED_RULES, drop_unused=True)
    assert (suggestion.after, suggestion.minimal) == ((2, 3), True)
    assert suggestion.notes == snapshot(
        ("Removed 4 unreachable or unproductive rules of `S`, `C`, `Loop` and `Spare`.",)
    )


def test_scope_drops_unused_rules_without_budget():
    suggestion = minimize_text(UNUSED_RULES, Budget(0), drop_unused=True)
    assert suggestion.text == "S -> A 'x' | B 'x'\nA -> 'a'\nB -> 'b'\n"


def test_scope_retains_weights_of_partly_weighted_grammar():
    suggestion = minimize_text(PARTLY_WEIGHTED)
    assert suggestion.edits == ()
    assert suggestion.notes == snapshot(
        ("Some probabilities are missing, so the nonterminals that have any are unchanged.",)
    )


def test_standalone_suggestion_reports_removal_of_incomplete_weights():
    document = read(PARTLY_WEIGHTED)
    *_, suggestion = iter_suggestions(
        document, Budget(60), adapt_options_for_export(document, MinimizationOptions())
    )
    assert export_suggestion(document, suggestion) == snapshot("""\
S -> A 'x' | A 'y'
A -> 'a' | 'b'
""")
    assert suggestion.notes == snapshot(
        ("Removed the probabilities, which cannot be preserved while some are missing.",)
    )


def test_suggestions_reject_syntax_error():
    with pytest.raises(GrammarSyntaxError, match=r"^line 6, "):
        minimize_text(TWO_COPIES + "B -> 'open\n")


def test_scope_fixes_suppressed_rule():
    text = TWO_COPIES.replace("B -> ", "# skeleta: ignore[reducible]\nB -> ")
    suggestion = minimize_text(text)
    assert (suggestion.renames, suggestion.minimal) == ({"D": "C"}, False)
    assert suggestion.notes == snapshot(("Kept 1 rule to which an `ignore` comment applies.",))


def test_scope_fixes_suppressed_file_only_for_its_code():
    text = "# skeleta: ignore-file[reducible]\n" + TWO_COPIES
    assert minimize_text(text).edits == ()
    *_, suggestion = iter_suggestions(read(text), Budget(60), MinimizationOptions())
    assert suggestion.renames == {"B": "A", "D": "C"}


def test_scope_fixes_protected_rule(monkeypatch):
    document = read(TWO_COPIES)
    protect_rules(monkeypatch, document, {7})
    suggestion = minimize_document(document)
    assert suggestion.renames == {"D": "C"}
    assert suggestion.notes == snapshot(("Kept 1 rule that the notation protects from edits.",))


def test_scope_does_not_drop_protected_rule_or_its_dependencies(monkeypatch):
    document = read("S -> 'a'\nImported -> Part\nPart -> 'p'\nSpare -> 's'\n")
    protect_rules(monkeypatch, document, {1})
    suggestion = minimize_document(document, drop_unused=True)
    assert suggestion.text == "S -> 'a'\nImported -> Part\nPart -> 'p'\n"


def test_scope_is_empty_if_editor_cannot_delete_rules():
    document = read_toy('S <- A / B . A <- "a" . B <- "a" / "a" .', RENAME_ONLY_TOY)
    suggestion = minimize_document(document)
    assert (suggestion.edits, suggestion.steps, suggestion.notes) == ((), (), ())
