import pytest

from skeleta import budget as budget_module
from skeleta.budget import Budget, pause_budgets
from skeleta.errors import OutOfBudgetError


class FakeClock:
    def __init__(self):
        self.seconds = 100.0

    def __call__(self):
        return self.seconds


def test_budget_expires_at_deadline():
    clock = FakeClock()
    budget = Budget(10, clock=clock)
    clock.seconds += 9
    assert (budget.is_expired, budget.remaining_seconds) == (False, 1)
    clock.seconds += 1
    with pytest.raises(OutOfBudgetError, match="the time budget ran out"):
        budget.raise_if_expired()


def test_allocate_share_inherits_clock_and_cancellation():
    cancellations = []
    budget = Budget(10, lambda: bool(cancellations), clock=FakeClock())
    assert budget.allocate_share(0.5).remaining_seconds == 5
    share = budget.allocate_share(0.5, max_seconds=2)
    assert share.remaining_seconds == 2
    cancellations.append(True)
    assert share.is_expired


def test_pause_budgets_excludes_nested_blocks_once(monkeypatch):
    clock = FakeClock()
    monkeypatch.setattr(budget_module, "monotonic", clock)
    monkeypatch.setattr(budget_module, "_paused_seconds", 0.0)
    budget = Budget(10)
    clock.seconds += 3
    with pause_budgets():
        clock.seconds += 60
        with pause_budgets():
            clock.seconds += 60
    assert budget.remaining_seconds == 7


@pytest.mark.parametrize(("reserved_seconds", "expected"), [(0, 10), (3, 7), (8, 5)])
def test_reserve_time_leaves_at_least_half(reserved_seconds, expected):
    budget = Budget(10, clock=FakeClock()).reserve_time(reserved_seconds)
    assert budget.remaining_seconds == expected


def test_iter_with_polling_stops_soon_after_deadline():
    clock = FakeClock()
    budget = Budget(10, clock=clock)
    assert list(budget.iter_with_polling(range(3000))) == list(range(3000))
    items = iter(range(10**6))
    polled_items = budget.iter_with_polling(items)
    next(polled_items)
    clock.seconds += 10
    with pytest.raises(OutOfBudgetError, match="time budget"):
        list(polled_items)
    assert next(items) < 3000
