"""Deterministic cooperative scheduling of the search and proof methods.

Each method is a generator that yields the cost of every small step, in approximate microseconds.
Costs are computed from operation counts and never measured, so the schedule is the same on every
run. The clock only determines where the schedule stops.
"""

from collections.abc import Callable, Generator, Mapping

from skeleta.errors import LimitError
from skeleta.lr.lalr import CostIterator as CostIterator

type CostGenerator[T] = Generator[int, None, T]
"""A `CostIterator` that returns a value."""

_TIME_SLICE_COST = 500


class MemoryLimitError(LimitError):
    """A method exceeded its memory limit. The scheduler continues with the other methods."""


def interleave_methods(weights: Mapping[CostIterator, int]) -> CostIterator:
    """Run the methods in `weights` with weighted fair scheduling, until all have ended.

    Each time slice goes to the method with the lowest total cost divided by its weight. A method
    that raises `LimitError` is removed.
    """
    weighted_costs = dict.fromkeys(weights, 0.0)
    while weighted_costs:
        method = min(weighted_costs, key=lambda candidate: weighted_costs[candidate])
        slice_cost = 0
        try:
            while slice_cost < _TIME_SLICE_COST:
                slice_cost += next(method)
        except StopIteration, LimitError:
            del weighted_costs[method]
        else:
            weighted_costs[method] += slice_cost / weights[method]
        yield slice_cost


def iter_costs_until(should_stop: Callable[[], bool], method: CostIterator) -> CostIterator:
    """Advance `method` until it ends or `should_stop()` is true. It can be resumed afterwards."""
    while not should_stop() and (cost := next(method, None)) is not None:
        yield cost


def run_until(should_stop: Callable[[], bool], method: CostIterator) -> None:
    """Advance `method` as `iter_costs_until` does, and discard the costs."""
    for _ in iter_costs_until(should_stop, method):
        pass
