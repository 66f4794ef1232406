"""Applying some of the changes of a history to its initial state, without verification."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

from skeleta.budget import Budget
from skeleta.grammar import Grammar
from skeleta.minimization.changes import Change, Factoring, Merge
from skeleta.minimization.passes.factoring import RuleFactoring
from skeleta.minimization.passes.merging import apply_merges
from skeleta.minimization.state import MinimizationState, Transformation


def replay_changes(
    state: MinimizationState, changes: Iterable[tuple[int, Change]], budget: Budget
) -> MinimizationState | None:
    """Return the state after `changes`, each of which comes with the index of its batch.

    The history of the result has one record for each change, in the same order. The result is None
    if a change does not apply, because one that it requires is missing.
    """
    for _, group in groupby(changes, key=itemgetter(0)):
        budget.raise_if_expired()
        transformation = _build_transformation(state, [change for _, change in group], budget)
        if transformation is None:
            return None
        state = state.apply_unverified(transformation)
    return state


def _build_transformation(
    state: MinimizationState, changes: Sequence[Change], budget: Budget
) -> Transformation | None:
    grammar = state.grammar
    if factorings := [change for change in changes if isinstance(change, Factoring)]:
        return _replay_factorings(state, factorings, budget)
    if merges := [change for change in changes if isinstance(change, Merge)]:
        if any(
            name not in grammar.rule_indices_by_lhs for merge in merges for name in merge.members
        ):
            return None
        return Transformation(apply_merges(grammar, merges), tuple(merges))
    rules = dict.fromkeys(grammar.rules)
    for change in changes:
        assert not isinstance(change, Merge)
        removed, added = change.delta
        for rule in removed:
            rules.pop(rule, None)
        rules.update(dict.fromkeys(added))
    return Transformation(Grammar(grammar.start, tuple(rules)), tuple(changes))


def _replay_factorings(
    state: MinimizationState, changes: Sequence[Factoring], budget: Budget
) -> Transformation | None:
    """Factor again, because the rules to copy and their weights depend on the omitted changes."""
    factoring = RuleFactoring(state, changes[0].direction, budget)
    for change in changes:
        candidates = list(factoring.iter_candidates(change.superset, change.subsets))
        if len(candidates) < len(change.subsets):
            return None
        factoring.apply_candidate(candidates[-1])
    return next(iter(factoring.build_transformations()), None)
