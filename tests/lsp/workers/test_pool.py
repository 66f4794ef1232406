import asyncio
import sys
from contextlib import aclosing, contextmanager
from functools import partial
from pathlib import Path

import psutil
import pytest

from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.lsp.workers.job import Job
from skeleta.lsp.workers.pool import PoolTimeouts, WorkerPool
from tests.lsp.workers import jobs

TIMEOUTS = PoolTimeouts(overrun_seconds=0, cancellation_seconds=0.5)
COMPILATION_SECONDS = 3 * TIMEOUTS.cancellation_seconds


class RecordingObserver:
    def __init__(self):
        self.events = []

    @contextmanager
    def observe_compilation(self):
        self.events.append("compilation started")
        yield
        self.events.append("compilation finished")

    def observe_interpreter_fallback(self, message):
        self.events.append(message)


class PoolRunner:
    """Runs jobs synchronously in a pool of one worker."""

    def __init__(self, runner):
        self.observer = RecordingObserver()
        self.pool = WorkerPool(1, niceness=0, observer=self.observer, timeouts=TIMEOUTS)
        self._runner = runner

    def run_job(self, function, budget_seconds=120, max_values=None):
        """Return the values of a job. It is cancelled after `max_values` of them."""

        async def collect_values():
            values = []
            job = Job("test", function, budget_seconds)
            async with aclosing(self.pool.stream_job(job)) as stream:
                async for value in stream:
                    values.append(value)
                    if len(values) == max_values:
                        break
            return values

        return self._runner.run(collect_values())

    def get_worker_id(self):
        [process_id] = self.run_job(jobs.yield_process_id)
        return process_id


@pytest.fixture(scope="module")
def shared_pool():
    with pytest.MonkeyPatch.context() as monkeypatch, asyncio.Runner() as runner:
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[3]))
        pool = PoolRunner(runner)
        yield pool
        for worker in pool.pool.kill_workers():
            runner.run(worker.process.wait())


@pytest.fixture
def pool(shared_pool):
    shared_pool.observer.events.clear()
    return shared_pool


@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not enforce the limit")
def test_job_over_memory_limit_fails_and_keeps_worker(pool):
    worker_id = pool.get_worker_id()
    with pytest.raises(SkeletaError, match=r"^the analysis ran out of memory$"):
        pool.run_job(jobs.exhaust_memory)
    assert pool.get_worker_id() == worker_id


def test_job_with_internal_error_names_it(pool):
    with pytest.raises(SkeletaError, match=r"^internal error: ZeroDivisionError\(.*server log$"):
        pool.run_job(jobs.raise_internal_error)


def test_job_output_does_not_corrupt_stream(pool):
    assert pool.run_job(jobs.print_to_stdout) == [1]


def test_worker_killed_while_idle_is_replaced(pool):
    worker_id = pool.get_worker_id()
    psutil.Process(worker_id).kill()
    assert pool.get_worker_id() != worker_id


def test_job_over_budget_is_killed(pool):
    worker_id = pool.get_worker_id()
    with pytest.raises(OutOfBudgetError, match=r"^the time budget ran out$"):
        pool.run_job(jobs.ignore_budget, budget_seconds=0.1)
    assert pool.get_worker_id() != worker_id


def test_interpreter_fallback_reaches_observer(pool):
    assert pool.run_job(jobs.report_fallback) == [1]
    assert pool.observer.events == ["Numba is missing"]


def test_compilation_does_not_count_against_budget(pool):
    worker_id = pool.get_worker_id()
    job_function = partial(jobs.simulate_compilation, COMPILATION_SECONDS)
    assert pool.run_job(job_function, budget_seconds=0.5) == [worker_id, "compiled"]
    assert pool.observer.events == ["compilation started", "compilation finished"]


def test_cancellation_does_not_kill_compiling_worker(pool):
    job_function = partial(jobs.simulate_compilation, COMPILATION_SECONDS)
    [worker_id] = pool.run_job(job_function, max_values=1)
    assert pool.get_worker_id() == worker_id
    assert pool.observer.events == ["compilation started", "compilation finished"]
