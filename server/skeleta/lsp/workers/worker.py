"""The main loop of a worker process, which runs one job at a time.

A worker exits when its standard input closes, so it cannot outlive a server that is killed.
"""

import os
import pickle
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import BinaryIO, NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.lsp.workers.job import (
    CANCEL_PAYLOAD,
    FRAME_HEADER,
    CompilationEvent,
    FallbackEvent,
    Job,
    JobFinished,
    JobSource,
    JobStarted,
    encode_frame,
)
from skeleta.syntax import SourceFile, read_source_file

_MAX_CACHED_FILES = 3
_PRELOADED_MODULES = ("skeleta.lint.slow_checks", "skeleta.ide.hover")
"""Imported while the worker is idle. With their dependencies, they cover nearly every job."""


class _PendingJob(NamedTuple):
    payload: bytes
    cancellation: threading.Event


class _SourceFileCache:
    """The last version of the most recently used files, with everything derived from them."""

    def __init__(self) -> None:
        self._files: dict[tuple[str, object], SourceFile] = {}

    def read_file(self, source: JobSource) -> SourceFile:
        key = source.uri, source.info._replace(cells=None)
        source_file = read_source_file(source.text, source.info, self._files.pop(key, None))
        self._files[key] = source_file
        if len(self._files) > _MAX_CACHED_FILES:
            del self._files[next(iter(self._files))]
        return source_file

    def clear(self) -> None:
        self._files.clear()


def reserve_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return private copies of standard input and output, for use by a protocol.

    Descriptor 0 then reads nothing and descriptor 1 writes to standard error, so that a call of
    `print` cannot corrupt the protocol.
    """
    streams = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return streams


def run_worker() -> None:
    """Run the jobs from standard input."""
    input_stream, output_stream = reserve_standard_streams()

    def send_payload(payload: bytes) -> None:
        output_stream.write(encode_frame(payload))
        output_stream.flush()

    jit.set_compilation_listener(lambda flag: send_payload(pickle.dumps(CompilationEvent(flag))))
    jit.set_fallback_listener(lambda message: send_payload(pickle.dumps(FallbackEvent(message))))
    pending_jobs: SimpleQueue[_PendingJob] = SimpleQueue()
    threading.Thread(target=_receive_jobs, args=(input_stream, pending_jobs), daemon=True).start()
    for module_name in _PRELOADED_MODULES:
        import_module(module_name)
    file_cache = _SourceFileCache()
    with suppress(BrokenPipeError, KeyboardInterrupt):
        while True:
            for payload in _iter_response_payloads(pending_jobs.get(), file_cache):
                send_payload(payload)


def _receive_jobs(input_stream: BinaryIO, pending_jobs: SimpleQueue[_PendingJob]) -> None:
    """Queue jobs and signal cancellations until the input ends, then exit the process."""
    cancellation = threading.Event()
    try:
        while header := input_stream.read(FRAME_HEADER.size):
            payload = input_stream.read(*FRAME_HEADER.unpack(header))
            if payload == CANCEL_PAYLOAD:
                cancellation.set()
            else:
                cancellation = threading.Event()
                pending_jobs.put(_PendingJob(payload, cancellation))
    finally:
        os._exit(0)


def _iter_response_payloads(pending: _PendingJob, file_cache: _SourceFileCache) -> Iterator[bytes]:
    """Run a job, and yield `JobStarted`, each of its values and `JobFinished`, pickled."""
    yield pickle.dumps(JobStarted())
    job_error = None
    try:
        job: Job = pickle.loads(pending.payload)
        # The file is read before the budget starts.
        inputs = [file_cache.read_file(job.source)] if job.source else []
        budget = Budget(job.budget_seconds, pending.cancellation.is_set)
        for value in job.function(*inputs, budget):
            if pending.cancellation.is_set():
                break
            yield pickle.dumps(value)
    except SkeletaError as error:
        job_error = error.with_traceback(None)
    except MemoryError:
        file_cache.clear()
        job_error = SkeletaError("the analysis ran out of memory")
    except Exception as error:
        traceback.print_exc()
        job_error = SkeletaError(f"internal error: {error!r}; the traceback is in the server log")
    yield pickle.dumps(JobFinished(job_error))
