"""Scale the probabilities of each nonterminal so that they sum to 1."""

from collections.abc import Iterable

from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.probability.weights import build_distribution, is_normalized
from skeleta.syntax import Document


def format_normalize_title(subject: str) -> str:
    """Return the title of the refactoring. `subject` names or counts the nonterminals."""
    return f"Normalize the probabilities of {subject} (same trees; probabilities change)"


def build_normalize_edit(document: Document, names: Iterable[str] | None = None) -> GrammarEdit:
    """Return the edit that normalizes the nonterminals in `names`, or all of them.

    Missing weights are filled in as `build_distribution` describes. Parse trees do not change.
    """
    grammar = document.grammar
    replace = {}
    for name in grammar.nonterminals if names is None else names:
        if is_normalized(grammar, name):
            continue
        rule_indices = grammar.rule_indices_by_lhs[name]
        weights = build_distribution([grammar.rules[index].weight for index in rule_indices])
        for index, weight in zip(rule_indices, weights, strict=True):
            if weight != grammar.rules[index].weight:
                replace[index] = [grammar.rules[index]._replace(weight=weight)]
    return GrammarEdit(replace)
