"""Time budgets. Every search takes a `Budget` and polls it every few milliseconds."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import batched, chain
from time import monotonic

from skeleta.errors import OutOfBudgetError

DEFAULT_BUDGET_SECONDS = 30.0
CHECK_BUDGET_SECONDS = 5.0
"""The default budget of `check`, for each file."""

UNPOLLED_SECONDS_PER_RULE = 3e-6
"""An estimate of the longest sequence of linear passes that an analysis runs between two polls."""

_ITEMS_PER_POLL = 1024

_paused_seconds = 0.0


def read_budget_clock() -> float:
    """Return monotonic wall time in seconds, minus the time spent in `pause_budgets` blocks."""
    return monotonic() - _paused_seconds


@contextmanager
def pause_budgets() -> Iterator[None]:
    """Exclude the duration of the block from every budget of this process.

    This is for one-time setup, such as compiling kernels, which must not change any result.
    Budgets are credited when the block exits, so the block itself must not poll them.
    """
    global _paused_seconds
    start_time = read_budget_clock()
    try:
        yield
    finally:
        _paused_seconds = monotonic() - start_time


def _is_never_cancelled() -> bool:
    return False


class Budget:
    """A deadline, and an optional cancellation signal.

    Args:
        seconds: The time from now until the deadline.
        is_cancelled: Polled with the deadline. The budget is expired while it returns true.
        clock: Returns the current time in seconds.
    """

    __slots__ = ("_clock", "_deadline", "_is_cancelled")

    def __init__(
        self,
        seconds: float = math.inf,
        is_cancelled: Callable[[], bool] = _is_never_cancelled,
        *,
        clock: Callable[[], float] = read_budget_clock,
    ) -> None:
        self._clock = clock
        self._deadline = clock() + seconds
        self._is_cancelled = is_cancelled

    @property
    def remaining_seconds(self) -> float:
        """The time until the deadline, or 0 if the budget is expired."""
        return 0.0 if self._is_cancelled() else max(0.0, self._deadline - self._clock())

    @property
    def is_expired(self) -> bool:
        """Whether the deadline has passed or the operation is cancelled."""
        return self._clock() >= self._deadline or self._is_cancelled()

    def raise_if_expired(self) -> None:
        """Raise `OutOfBudgetError` if the deadline has passed or the operation is cancelled."""
        if self._clock() >= self._deadline or self._is_cancelled():  # Inlined: this is a hot path.
            raise OutOfBudgetError("the time budget ran out")

    def iter_with_polling[T](self, items: Iterable[T]) -> Iterator[T]:
        """Return an iterator over cheap `items` that calls `raise_if_expired` between batches."""

        def poll_before_batch(batch: tuple[T, ...]) -> tuple[T, ...]:
            self.raise_if_expired()
            return batch

        batches = batched(items, _ITEMS_PER_POLL, strict=False)
        return chain.from_iterable(map(poll_before_batch, batches))

    def allocate_share(self, fraction: float = 1.0, *, max_seconds: float = math.inf) -> Budget:
        """Return a budget of `fraction` of the remaining time, limited to `max_seconds`."""
        seconds = min(self.remaining_seconds * fraction, max_seconds)
        return Budget(seconds, self._is_cancelled, clock=self._clock)

    def reserve_time(self, seconds: float) -> Budget:
        """Return a budget that ends `seconds` sooner, but has at least half the remaining time."""
        remaining_seconds = self.remaining_seconds
        max_seconds = max(remaining_seconds - seconds, remaining_seconds / 2)
        return self.allocate_share(max_seconds=max_seconds)


UNLIMITED = Budget()
