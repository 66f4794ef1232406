"""Passes that select which factoring candidates to apply."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.probability.weights import is_normalized
from skeleta.minimization.changes import FactoringDirection
from skeleta.minimization.passes.factoring import FactoringCandidate, RuleFactoring
from skeleta.minimization.state import MinimizationState, Transformation

_MAX_ADDED_RULES = 10
"""The number of rules that one candidate may add in order to eliminate a nonterminal."""

MAX_EXHAUSTIVE_RULE_COUNT = 60
"""In a grammar with at most this many rules, every candidate is tried as a sideways move."""

_BY_ADDED_RULE_COUNT = attrgetter("added_rule_count")


def factor_greedily(
    state: MinimizationState,
    budget: Budget,
    *,
    direction: FactoringDirection,
    max_rule_count: int = 0,
) -> list[Transformation]:
    """Apply each candidate that saves rules or eliminates a nonterminal, the cheapest first.

    A candidate that eliminates a nonterminal may add rules, up to a total of `max_rule_count`.
    """
    if not _is_factorable(state.grammar):
        return []
    factoring = RuleFactoring(state, direction, budget)
    rule_allowance = max(0, max_rule_count - len(state.grammar.rules))
    initial_candidates = [
        candidate
        for superset in factoring.supersets
        if (candidate := _select_candidate(factoring, superset, rule_allowance))
    ]
    for initial_candidate in sorted(initial_candidates, key=_BY_ADDED_RULE_COUNT):
        # Each application invalidates the remaining candidates, so select again.
        if candidate := _select_candidate(factoring, initial_candidate.superset, rule_allowance):
            factoring.apply_candidate(candidate)
            rule_allowance -= max(0, candidate.added_rule_count)
    return factoring.build_transformations()


def iter_sideways_moves(
    state: MinimizationState, budget: Budget, *, direction: FactoringDirection
) -> Iterator[Transformation]:
    """Propose single factorings that need not reduce the size, but may enable another pass.

    If two supersets would retain equal remainders, factoring one of them makes it a subset of the
    other, which a later pass can then eliminate.
    """
    if not _is_factorable(state.grammar):
        return
    factoring = RuleFactoring(state, direction, budget)
    by_remainder: defaultdict[frozenset[Rule], list[FactoringCandidate]] = defaultdict(list)
    for superset in factoring.supersets:
        for candidate in factoring.iter_candidates(superset):
            if candidate.added_rule_count <= _MAX_ADDED_RULES:
                by_remainder[factoring.compute_remainder(candidate)].append(candidate)
    for candidates in by_remainder.values():
        if len(state.grammar.rules) > MAX_EXHAUSTIVE_RULE_COUNT:
            if len(candidates) == 1:
                continue
            candidates = [min(candidates, key=_BY_ADDED_RULE_COUNT)]
        for candidate in candidates:
            single_factoring = RuleFactoring(state, direction, budget)
            single_factoring.apply_candidate(candidate)
            yield from single_factoring.build_transformations()


def _select_candidate(
    factoring: RuleFactoring, superset: str, rule_allowance: int
) -> FactoringCandidate | None:
    """Return the cheapest affordable elimination of `superset`, or else the largest saving."""
    eliminations, savings = [], []
    for candidate in factoring.iter_candidates(superset):
        if candidate.eliminates_superset:
            if candidate.added_rule_count <= min(_MAX_ADDED_RULES, rule_allowance):
                eliminations.append(candidate)
        elif candidate.added_rule_count < 0:
            savings.append(candidate)
    return min(eliminations or savings, key=_BY_ADDED_RULE_COUNT, default=None)


def _is_factorable(grammar: Grammar) -> bool:
    """Return whether `grammar` is unweighted, or has positive and normalized weights."""
    if not grammar.is_weighted:
        return True
    has_positive_weights = all(rule.weight for rule in grammar.rules)
    return has_positive_weights and all(
        is_normalized(grammar, name) for name in grammar.nonterminals
    )
