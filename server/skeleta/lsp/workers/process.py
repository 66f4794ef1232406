"""The server's handle on one worker process."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, suppress
from typing import Any, Protocol

from skeleta.lsp.workers.job import (
    CANCEL_PAYLOAD,
    FRAME_HEADER,
    CompilationEvent,
    FallbackEvent,
    Job,
    JobFinished,
    JobStarted,
    encode_frame,
)

_STREAM_BUFFER_BYTES = 1 << 24


class WorkerObserver(Protocol):
    """Receives the events of workers that belong to no particular job."""

    def observe_compilation(self) -> AbstractContextManager[None]:
        """Return a context that is active while a worker compiles a parser kernel."""

    def observe_interpreter_fallback(self, message: str) -> None:
        """Handle a worker's report that it cannot compile kernels."""


class WorkerProcess:
    """A worker.

    Attributes:
        last_job: The job that was last sent to the worker, whose file and modules it has loaded.
        has_started_job: Whether the worker has acknowledged `last_job`.
        is_compiling: Whether the worker is compiling a parser kernel.
        compilation_count: The number of compilations that the worker has finished.
    """

    def __init__(self, process: Process, observer: WorkerObserver) -> None:
        self.process = process
        self.last_job: Job | None = None
        self.has_started_job = False
        self.is_compiling = False
        self.compilation_count = 0
        self._observer = observer

    @classmethod
    async def spawn(cls, niceness: int, observer: WorkerObserver) -> WorkerProcess:
        process = await asyncio.create_subprocess_exec(
            sys.executable,
            "-I" if sys.flags.isolated else "-P",  # Import nothing from the working directory.
            "-c",
            f"from skeleta.lsp.workers.process_setup import start_worker; start_worker({niceness})",
            stdin=PIPE,
            stdout=PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            limit=_STREAM_BUFFER_BYTES,
        )
        return cls(process, observer)

    @property
    def is_alive(self) -> bool:
        return self.process.returncode is None

    async def run_job(self, job: Job, on_value: Callable[[Any], None]) -> JobFinished:
        """Run `job`, and call `on_value` with each of its values.

        If this coroutine is cancelled, the worker must be killed, because the stream may be in
        the middle of a message. `request_cancellation` stops a job and keeps the worker usable.

        Raises:
            asyncio.IncompleteReadError: The worker exited.
        """
        self.last_job, self.has_started_job = job, False
        self._send_payload(pickle.dumps(job))
        with ExitStack() as compilation_context:
            while True:
                match await self._receive_message():
                    case JobStarted():
                        self.has_started_job = True
                    case JobFinished() as finished:
                        return finished
                    case CompilationEvent(is_compiling=True):
                        self.is_compiling = True
                        compilation_context.enter_context(self._observer.observe_compilation())
                    case CompilationEvent(is_compiling=False):
                        self.is_compiling = False
                        self.compilation_count += 1
                        compilation_context.close()
                    case FallbackEvent(message):
                        self._observer.observe_interpreter_fallback(message)
                    case value:
                        on_value(value)

    def request_cancellation(self) -> None:
        self._send_payload(CANCEL_PAYLOAD)

    def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()

    def _send_payload(self, payload: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(encode_frame(payload))

    async def _receive_message(self) -> Any:
        assert self.process.stdout
        header = await self.process.stdout.readexactly(FRAME_HEADER.size)
        return pickle.loads(await self.process.stdout.readexactly(*FRAME_HEADER.unpack(header)))
