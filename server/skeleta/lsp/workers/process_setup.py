"""The settings of a worker process, applied before its imports can compete with the server."""

import os
import sys
from contextlib import suppress
lazy import resource

from skeleta.gc_tuning import set_process_gc_threshold
from skeleta.limits import MAX_WORKER_MEMORY_BYTES
lazy from skeleta.lsp.workers.worker import run_worker


def start_worker(niceness: int) -> None:
    """Lower the priority of this process by `niceness`, limit its memory, and run its jobs."""
    if sys.platform != "win32":
        os.nice(niceness)
        with suppress(ValueError, OSError):  # A lower limit is already in force.
            limits = MAX_WORKER_MEMORY_BYTES, MAX_WORKER_MEMORY_BYTES
            resource.setrlimit(resource.RLIMIT_DATA, limits)
    set_process_gc_threshold()
    sys.set_int_max_str_digits(0)
    run_worker()
