"""The compilation policy, with a simulated clock and a simulated compiler."""

from pathlib import Path

import pytest

from skeleta import budget as budget_module
from skeleta import jit
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.jit import kernel as kernel_module

SLICE_SECONDS = 0.125
COMPILATION_SECONDS = 60


class SimulatedJit:
    """A clock, a compiler with its cache, and a kernel that needs a given number of slices."""

    def __init__(self):
        self.time = 1000.0
        self.is_cached = False
        self.load_error = None
        self.compilation_error = None
        self.load_count = 0
        self.interpreted_slice_count = 0
        self.kernel = jit.Kernel(self._interpret_slice, Path())

    def run_job(self, slice_count, budget_seconds):
        """Run the kernel, and return the time that was charged to its budget."""
        budget = Budget(budget_seconds)
        assert self.kernel(budget, [slice_count]) == jit.FINISHED
        return budget_seconds - budget.remaining_seconds

    def resolve_lazy_imports(self, function):
        pass

    def register_helper(self, function):
        pass

    def load_code(self, *_):
        self.load_count += 1
        if self.load_error:
            raise self.load_error
        return self._run_machine_code if self.is_cached else None

    def store_code(self, *_):
        self.is_cached = True

    def link_kernel(self, code):
        return code

    def compile_kernel(self, *_):
        self.time += COMPILATION_SECONDS
        if self.compilation_error:
            raise self.compilation_error
        return self._run_machine_code

    def _interpret_slice(self, remaining_slices, max_steps):
        self.time += SLICE_SECONDS
        self.interpreted_slice_count += 1
        remaining_slices[0] -= 1
        return jit.PAUSED if remaining_slices[0] else jit.FINISHED

    def _run_machine_code(self, remaining_slices, max_steps):
        return jit.FINISHED


@pytest.fixture
def simulation(monkeypatch, jit_events):
    simulation = SimulatedJit()
    for module_name in ("code_cache", "compiler", "linker"):
        monkeypatch.setitem(vars(kernel_module), module_name, simulation)
    # The simulated times are multiples of SLICE_SECONDS.
    monkeypatch.setattr(
        kernel_module, "_FIRST_LOAD_THRESHOLD", kernel_module._LoadThreshold(0.2, 1)
    )
    monkeypatch.setattr(kernel_module._state, "unregistered_helpers", [])
    monkeypatch.setattr(kernel_module, "monotonic", lambda: simulation.time)
    monkeypatch.setattr(kernel_module, "thread_time", lambda: simulation.time)
    monkeypatch.setattr(budget_module, "monotonic", lambda: simulation.time)
    monkeypatch.setattr(budget_module, "_paused_seconds", 0.0)
    return simulation


def test_small_jobs_with_idle_intervals_do_not_load_numba(simulation):
    for _ in range(10):
        simulation.run_job(1, budget_seconds=5)
        simulation.time += 2
    assert simulation.load_count == 0


def test_short_budget_does_not_load_numba(simulation):
    with pytest.raises(OutOfBudgetError, match="time budget"):
        simulation.run_job(1000, budget_seconds=1)
    assert (simulation.load_count, simulation.interpreted_slice_count) == (0, 8)


def test_large_job_loads_cached_kernel_without_progress(simulation, jit_events):
    simulation.is_cached = True
    assert simulation.run_job(1000, budget_seconds=5) == 2 * SLICE_SECONDS
    assert jit_events == []


@pytest.mark.parametrize("budget_seconds", [1.5, 5, 30])
def test_empty_cache_charges_budget_like_filled_cache(simulation, jit_events, budget_seconds):
    assert simulation.run_job(1000, budget_seconds) == 2 * SLICE_SECONDS
    assert jit_events == [True, False]
    assert simulation.is_cached


def test_medium_job_with_empty_cache_is_interpreted_outside_budget(simulation, jit_events):
    assert simulation.run_job(8, budget_seconds=5) == 2 * SLICE_SECONDS
    assert (simulation.interpreted_slice_count, jit_events) == (8, [])


def test_many_short_calls_compile_kernel_once(simulation, jit_events):
    for _ in range(100):
        simulation.run_job(1, budget_seconds=5)
    assert (simulation.interpreted_slice_count, jit_events) == (11, [True, False])


def test_kernel_cached_by_other_process_is_not_compiled_again(simulation, jit_events):
    simulation.run_job(4, budget_seconds=5)
    simulation.is_cached = True
    assert simulation.run_job(1000, budget_seconds=5) == 0
    assert jit_events == []


def test_load_error_is_reported_once_and_interpretation_is_charged(simulation, jit_events):
    simulation.load_error = ImportError("Numba needs NumPy 2.4 or less.\nGot NumPy 2.5.")
    assert simulation.run_job(20, budget_seconds=5) == 20 * SLICE_SECONDS
    assert simulation.run_job(20, budget_seconds=5) == 20 * SLICE_SECONDS
    assert jit_events == [
        "Numba is not available (Numba needs NumPy 2.4 or less.), so the parser runs in the "
        "Python interpreter, which is much slower on large grammars and long sentences"
    ]


def test_load_error_is_not_reported_for_short_job(simulation, jit_events, monkeypatch):
    monkeypatch.setattr(kernel_module, "_MAX_UNREPORTED_SECONDS", 5 * SLICE_SECONDS)
    simulation.load_error = ImportError("no llvmlite")
    simulation.run_job(5, budget_seconds=5)
    assert (simulation.load_count, jit_events) == (1, [])
    simulation.run_job(1, budget_seconds=5)
    assert len(jit_events) == 1


def test_compilation_error_ends_progress_and_falls_back(simulation, jit_events):
    simulation.compilation_error = MemoryError()
    simulation.run_job(30, budget_seconds=5)
    assert simulation.interpreted_slice_count == 30
    assert jit_events == [
        True,
        False,
        "Numba is not available (MemoryError), so the parser runs in the "
        "Python interpreter, which is much slower on large grammars and long sentences",
    ]


def test_interpreted_mode_never_loads_numba(simulation):
    with jit.force_mode("interpreted"):
        simulation.run_job(100, budget_seconds=30)
    assert simulation.load_count == 0
