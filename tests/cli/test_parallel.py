import operator
import os
import signal
from functools import cache, partial

import pytest

from skeleta.cli import parallel
from skeleta.errors import SkeletaError


@pytest.fixture(autouse=True)
def force_workers(monkeypatch):
    monkeypatch.setattr(parallel, "MIN_SEQUENTIAL_SECONDS", 0)
    monkeypatch.setattr(os, "process_cpu_count", lambda: 2)


class WorkerKillingFunction:
    """Kills the worker that unpickles it, before the worker has read `padding_size` more bytes."""

    def __init__(self, padding_size):
        self.padding_size = padding_size

    def __call__(self, item):
        return item

    def __reduce__(self):
        return tuple, ([WorkerKiller(), bytes(self.padding_size)],)


class WorkerKiller:
    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


@pytest.mark.parametrize("start_method", [parallel.START_METHOD, "spawn"])
def test_map_in_order_moves_long_batch_to_workers(start_method, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", start_method)
    first_pid, _, *later_pids = parallel.map_in_order(operator.call, [os.getpid] * 10)
    assert first_pid == os.getpid()
    assert len(later_pids) == 8
    assert first_pid not in later_pids


@pytest.mark.parametrize("padding_size", [0, 10_000_000])
def test_map_in_order_reports_worker_killed_at_start(padding_size, monkeypatch):
    monkeypatch.setattr(parallel, "START_METHOD", "spawn")
    with pytest.raises(SkeletaError, match=r"a worker process died, .* output is incomplete"):
        list(parallel.map_in_order(WorkerKillingFunction(padding_size), range(10)))


def terminate_worker(job):
    parent_pid, terminate = job
    return terminate and os.getpid() != parent_pid and terminate()


@pytest.mark.parametrize(
    "terminate",
    [
        partial(signal.raise_signal, signal.SIGKILL),
        partial(signal.raise_signal, signal.SIGTERM),
        partial(os._exit, 0),
    ],
)
def test_map_in_order_reports_worker_that_dies_on_last_item(terminate):
    jobs = [(os.getpid(), None)] * 9 + [(os.getpid(), terminate)]
    with pytest.raises(SkeletaError, match=r"a worker process died, .* output is incomplete"):
        list(parallel.map_in_order(terminate_worker, jobs))


@pytest.mark.skipif(parallel.START_METHOD != "fork", reason="workers are not forked")
def test_forked_workers_inherit_cached_values():
    get_first_pid = cache(os.getpid)
    assert set(parallel.map_in_order(lambda _: get_first_pid(), range(10))) == {os.getpid()}
