"""Mapping a function over many inputs in order, with worker processes for long batches."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any
lazy from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
lazy from multiprocessing import get_context, parent_process
lazy from threading import Thread

from skeleta import jit
from skeleta.budget import read_budget_clock
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import set_process_gc_threshold

START_METHOD = "fork" if sys.platform == "linux" else None
"""A forked worker inherits the tables and kernels of this process. None is Python's default."""

MIN_SEQUENTIAL_SECONDS = 0.1 if START_METHOD == "fork" else 1.0
"""Workers start only after this much sequential work, and only if as much work remains."""

_CHUNK_SECONDS = 0.05
_MIN_CHUNKS_PER_WORKER = 16
"""Small chunks keep all workers busy until the end if the items differ in cost."""
_MAX_WORKERS = 4

_worker_function: Callable[[Any], Any]
_worker_items: Sequence[Any]


def map_in_order[T, R](function: Callable[[T], R], items: Sequence[T]) -> Iterator[R]:
    """Yield `function(item)` for each of `items`, in order and as early as possible.

    `function`, `items` and the results must be picklable.

    Raises:
        SkeletaError: A worker process died.
    """
    worker_count = min(os.process_cpu_count() or 1, _MAX_WORKERS)
    yield from map(function, items[:1])  # Not timed: the first call includes one-time setup.
    start_time = read_budget_clock()  # Stops for uncached kernels, so they are compiled only here.
    for completed_count, item in enumerate(items[1:], 2):
        yield function(item)
        elapsed_seconds = read_budget_clock() - start_time
        item_seconds = elapsed_seconds / (completed_count - 1)
        remaining_count = len(items) - completed_count
        is_long_batch = (
            min(elapsed_seconds, remaining_count * item_seconds) > MIN_SEQUENTIAL_SECONDS
        )
        if min(worker_count, remaining_count) > 1 and is_long_batch:
            max_chunk_size = remaining_count // (worker_count * _MIN_CHUNKS_PER_WORKER)
            chunk_size = max(1, min(int(_CHUNK_SECONDS / item_seconds), max_chunk_size))
            yield from _map_in_workers(function, items[completed_count:], worker_count, chunk_size)
            return


def _map_in_workers[T, R](
    function: Callable[[T], R], items: Sequence[T], worker_count: int, chunk_size: int
) -> Iterator[R]:
    pool = ProcessPoolExecutor(
        worker_count, get_context(START_METHOD), _initialize_worker, (function, items)
    )
    try:
        yield from pool.map(_call_worker_function, range(len(items)), chunksize=chunk_size)
    except BrokenProcessPool, OSError, EOFError:
        # A worker that dies while it is being started breaks a pipe instead of the pool.
        raise SkeletaError(
            "a worker process died, perhaps for lack of memory, so the output is incomplete"
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _initialize_worker(function: Callable[[Any], Any], items: Sequence[Any]) -> None:
    """Store the arguments, and make the worker exit silently on Ctrl-C and with its parent."""
    global _worker_function, _worker_items
    _worker_function, _worker_items = function, items
    gc.freeze()  # A collection would copy the memory pages that a forked worker shares.
    set_process_gc_threshold()
    # Only the parent prints notes: its progress thread may have held a lock of standard error.
    jit.set_compilation_listener(lambda _: None)
    jit.set_fallback_listener(lambda _: None)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _call_worker_function(index: int) -> Any:
    return _worker_function(_worker_items[index])
