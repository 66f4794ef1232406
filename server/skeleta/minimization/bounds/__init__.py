"""Stage 3, bounds: how many nonterminals any grammar with the same skeletons must have."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.minimization.bounds.fooling_set import compute_fooling_set_bound
from skeleta.minimization.bounds.hankel_rank import compute_hankel_rank_bound
from skeleta.minimization.passes.candidate_filter import AntichainSamples

_MAX_HANKEL_DIMENSION = 200
"""The rank takes time cubic in the number of nonterminals, so larger grammars are skipped."""


class LowerBound(NamedTuple):
    """A number of nonterminals, and the samples of the trimmed grammar if they were computed."""

    nonterminal_count: int
    samples: AntichainSamples | None


def compute_lower_bound(grammar: Grammar, roots: Sequence[str], budget: Budget) -> LowerBound:
    """Return the highest lower bound on the nonterminals that is proved within `budget`.

    The bound holds for every grammar in which `roots` have the same skeletons and weights.
    """
    trimmed = trim_grammar(grammar, roots, undefined_as_leaves=True)
    roots = [root for root in roots if root in trimmed.rule_indices_by_lhs]
    nonterminal_count = len(trimmed.nonterminals)
    bound = 1 if roots else 0
    samples = None
    with suppress(OutOfBudgetError, LimitError):
        budget.raise_if_expired()
        if bound < nonterminal_count:
            samples = AntichainSamples(trimmed, roots, budget)
            bound = compute_fooling_set_bound(samples, budget)
        if grammar.is_weighted and bound < nonterminal_count <= _MAX_HANKEL_DIMENSION:
            bound = max(bound, compute_hankel_rank_bound(trimmed, roots, budget))
    return LowerBound(bound, samples)
