"""A result that fails its final check is discarded, with a note."""

from inline_snapshot import snapshot

from skeleta.errors import UnsupportedEditError
from skeleta.minimization.passes import bisimulation_merge, runner
from skeleta.minimization.source import edits
from tests.minimization.support import minimize_text


def test_driver_discards_result_that_changes_skeletons(monkeypatch):
    def classify_incorrectly(grammar, budget):
        return {name: name == "S" for name in grammar.nonterminals}

    def apply_without_verification(state, transformation, budget):
        return state.apply_unverified(transformation)

    monkeypatch.setattr(bisimulation_merge, "compute_backward_bisimulation", classify_incorrectly)
    monkeypatch.setattr(runner, "apply_verified", apply_without_verification)
    suggestion = minimize_text("S -> A B\nA -> 'a'\nB -> 'b'\n")
    assert (suggestion.edits, suggestion.steps, suggestion.renames) == ((), (), {})
    assert suggestion.notes == snapshot(
        (
            "Internal error: the minimized grammar is not structurally equivalent to the input, "
            "so it was discarded.",
        )
    )


def test_driver_discards_result_that_notation_cannot_express(monkeypatch):
    def reject_edit(document, edit):
        raise UnsupportedEditError("the rule is in an interpolated string")

    monkeypatch.setattr(edits, "apply_grammar_edit", reject_edit)
    suggestion = minimize_text("S -> A | B\nA -> 'a'\nB -> 'a'\n")
    assert (suggestion.edits, suggestion.steps, suggestion.minimal) == ((), (), False)
    assert suggestion.notes == snapshot(
        (
            "A smaller grammar was discarded, as it cannot be written: the rule is in an "
            "interpolated string.",
        )
    )
