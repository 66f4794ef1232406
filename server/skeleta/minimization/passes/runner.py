"""Running passes, with verification of every transformation."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.equivalence import apply_verified

type Pass = Callable[[MinimizationState, Budget], Iterable[Transformation]]
"""Proposes alternative transformations of one state, the preferred one first."""


def iter_verified_results(
    state: MinimizationState, passes: Sequence[Pass], budget: Budget
) -> Iterator[MinimizationState]:
    """Yield the result of each valid transformation of `state` that one of `passes` proposes.

    A pass that exceeds `budget` or a memory limit proposes nothing further.
    """
    for propose_transformations in passes:
        with suppress(OutOfBudgetError, LimitError):
            budget.raise_if_expired()
            for transformation in propose_transformations(state, budget):
                if successor := apply_verified(state, transformation, budget):
                    yield successor


def run_once(state: MinimizationState, passes: Sequence[Pass], budget: Budget) -> MinimizationState:
    """Apply the first valid transformation of `passes`. Return `state` itself if there is none."""
    return next(iter_verified_results(state, passes, budget), state)


def run_to_fixpoint(
    state: MinimizationState, passes: Sequence[Pass], budget: Budget
) -> MinimizationState:
    """Run `passes` in round-robin order until none has a valid transformation."""
    schedule = cycle(passes)
    idle_pass_count = 0
    while idle_pass_count < len(passes):
        successor = run_once(state, [next(schedule)], budget)
        idle_pass_count = idle_pass_count + 1 if successor is state else 0
        state = successor
    return state
