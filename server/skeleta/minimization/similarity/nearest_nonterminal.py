"""The nonterminal most similar to a given one, and a parse tree that merging the two would add."""

from collections import Counter
from collections.abc import Hashable, Sequence
from typing import NamedTuple

from skeleta.automata import difference
from skeleta.automata.relations.bisimulation import index_rhs_occurrences
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.analysis.dependencies import index_alternatives
from skeleta.grammar.transform.rename import rename_symbols
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.minimization.similarity.substitution_test import SubstitutionTester

_SIMILARITY_SCALE = 1000
"""Similarities are integers in units of 1 / `_SIMILARITY_SCALE`, so that ties are exact."""


class SimilarNonterminal(NamedTuple):
    """The nonterminal `other` that is most similar to `name`, and the effect of merging them.

    Attributes:
        counterexample: A tree whose skeleton the merge would add.
        is_decided: Whether there is a `counterexample`, or a proof that the merge adds nothing.
        may_change_weights: Whether a merge that adds no skeleton could still change probabilities.
    """

    name: str
    other: str
    counterexample: Tree | None = None
    is_decided: bool = True
    may_change_weights: bool = False

    def format_message(self) -> str:
        """Return the description. With a `counterexample`, it is the caption of that tree."""
        subject = f"`{self.other}` is the nonterminal most similar to `{self.name}`."
        if self.counterexample:
            return f"{subject} Merging them would add this parse tree"
        if not self.is_decided:
            return f"{subject} Whether they can be merged was not decided within the time budget."
        if self.may_change_weights:
            return f"{subject} Merging them adds no skeleton, but may change probabilities."
        return f"{subject} Merging them adds no skeleton."


def find_similar_nonterminal(
    grammar: Grammar, nonterminal: str, budget: Budget, roots: Sequence[str] = ()
) -> SimilarNonterminal | None:
    """Find the nonterminal with the most rules and contexts in common with `nonterminal`.

    Args:
        roots: The nonterminals, besides the start symbol, whose skeletons a merge must preserve.

    Returns:
        None if `nonterminal` is useless or has no rule or context in common with another.
    """
    if grammar.has_features:
        return None
    roots = list(dict.fromkeys([grammar.start, *roots]))
    grammar = trim_grammar(grammar, roots, undefined_as_leaves=True)
    if nonterminal not in grammar.rule_indices_by_lhs:
        return None
    if (other := _find_most_similar(grammar, nonterminal)) is None:
        return None
    roots = [root for root in roots if root in grammar.rule_indices_by_lhs]
    try:
        tester = SubstitutionTester(grammar, roots, budget)
        if counterexample := tester.find_counterexample(nonterminal, other):
            return SimilarNonterminal(nonterminal, other, counterexample)
        renames = {other: nonterminal}
        merged = rename_symbols(grammar, renames)
        root_pairs = [(root, renames.get(root, root)) for root in roots]
        witness = difference(grammar, merged, root_pairs, budget)
    except OutOfBudgetError:
        return SimilarNonterminal(nonterminal, other, is_decided=False)
    if witness is None:
        return SimilarNonterminal(nonterminal, other, may_change_weights=grammar.is_weighted)
    return SimilarNonterminal(
        nonterminal, other, witness.skeleton, is_decided=witness.skeleton is not None
    )


def _find_most_similar(grammar: Grammar, name: str) -> str | None:
    """Maximize the Jaccard similarity of right-hand sides plus that of contexts."""
    scores: Counter[str] = Counter()
    for collect_features in (_collect_rhs_features, _collect_context_features):
        features = collect_features(grammar, name)
        for other in grammar.nonterminals:
            if other == name:
                continue
            other_features = collect_features(grammar, other)
            if common_count := len(features & other_features):
                union_count = len(features) + len(other_features) - common_count
                scores[other] += _SIMILARITY_SCALE * common_count // union_count + 1
    return max(scores, key=lambda other: scores[other], default=None)


def _collect_rhs_features(grammar: Grammar, name: str) -> set[Hashable]:
    """Return the right-hand sides of `name`, with None for each recursive occurrence."""
    return {
        tuple([None if symbol == name else symbol for symbol in rhs]) if name in rhs else rhs
        for rhs in index_alternatives(grammar)[name]
    }


def _collect_context_features(grammar: Grammar, name: str) -> set[Hashable]:
    return {occurrence.context_id for occurrence in index_rhs_occurrences(grammar)[name]}
