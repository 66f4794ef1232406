"""Verification of transformations, by certificate or by the exact equivalence test."""

from skeleta.automata import difference, find_weighted_difference
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.minimization.state import MinimizationState, Transformation

_MAX_AFFORDABLE_RULE_COUNT = 2_000


def is_equivalence_affordable(state: MinimizationState) -> bool:
    """Return whether the grammar is small enough to run `are_equivalent` on many candidates."""
    return len(state.grammar.rules) <= _MAX_AFFORDABLE_RULE_COUNT


def apply_verified(
    state: MinimizationState, transformation: Transformation, budget: Budget
) -> MinimizationState | None:
    """Return the state after `transformation`, or None if it fails verification.

    Raises:
        OutOfBudgetError: `budget` expired before verification finished.
    """
    successor = state.apply_unverified(transformation)
    if certificate := transformation.certificate:
        root_pairs = state.pair_roots(successor)
        is_valid = certificate.verify(state.grammar, transformation.grammar, root_pairs, budget)
    else:
        is_valid = are_equivalent(state, successor, budget)
    return successor if is_valid else None


def are_equivalent(state: MinimizationState, successor: MinimizationState, budget: Budget) -> bool:
    """Decide whether each root of `state` has the same skeletons and weights in `successor`.

    Raises:
        OutOfBudgetError: `budget` expired before the test finished.
    """
    old, new = state.grammar, successor.grammar
    root_pairs = state.pair_roots(successor)
    if difference(old, new, root_pairs, budget):
        return False
    return not (old.is_weighted and find_weighted_difference(old, new, root_pairs, budget))


def is_refuted_by_recheck(
    state: MinimizationState, successor: MinimizationState, budget: Budget
) -> bool:
    """Return whether the exact test refutes a `successor` whose steps were each verified.

    The result is False if the grammar is large or `budget` expires: the steps' proofs still hold.
    """
    try:
        return is_equivalence_affordable(state) and not are_equivalent(state, successor, budget)
    except OutOfBudgetError:
        return False
