"""A time limit for formatting parse trees, which can take far longer than finding them."""

from collections.abc import Iterable

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError

_RESERVED_FRACTION = 0.15
_MIN_SECONDS = 0.1


class OutputBudget:
    """The time for formatting the trees of one sentence.

    A fraction of `remaining_seconds` is reserved for printing and freeing memory. That fraction of
    `total_seconds` is always available, because the search for choice points or repairs may use all
    of a budget.

    Attributes:
        budget: The budget that the formatting functions poll.
        is_exceeded: Whether `collect_results` has omitted a result.
    """

    def __init__(self, remaining_seconds: float, total_seconds: float) -> None:
        min_seconds = max(_RESERVED_FRACTION * total_seconds, _MIN_SECONDS)
        self.budget = Budget(max((1 - _RESERVED_FRACTION) * remaining_seconds, min_seconds))
        self.is_exceeded = False

    def collect_results[T](self, results: Iterable[T]) -> list[T]:
        """Return the items that the lazy `results` gives before it raises `OutOfBudgetError`."""
        collected = []
        try:
            for result in results:
                collected.append(result)
        except OutOfBudgetError:
            self.is_exceeded = True
        return collected
