"""A pool of worker processes for the event loop.

Pebble can also kill a running job, but its pools poll while idle, break when an idle worker dies,
and return one result for each job. An analysis yields an early result and then better ones.
"""

import asyncio
import os
from collections.abc import AsyncGenerator, Sequence
from typing import Any, NamedTuple

from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.lsp.workers.job import Job, JobFinished
from skeleta.lsp.workers.process import WorkerObserver, WorkerProcess

_WORKER_DIED_MESSAGE = "the worker process died, perhaps for lack of memory"


class PoolTimeouts(NamedTuple):
    """The timeouts after which a job is stopped. Kernel compilation restarts both.

    Attributes:
        overrun_seconds: The time past its budget until a job is cancelled. It must suffice to
            read the largest file first.
        cancellation_seconds: The time for a cancelled job to stop until its worker is killed.
            A worker that stops by itself keeps its caches.
    """

    overrun_seconds: float = 20.0
    cancellation_seconds: float = 1.0


class _Submission(NamedTuple):
    """A job and its consumer. `abandoned` is resolved when the consumer stops reading."""

    job: Job
    messages: asyncio.Queue[Any]
    abandoned: asyncio.Future[None]


class WorkerPool:
    """Up to `max_workers` processes, started on demand. The newest queued job runs first."""

    def __init__(
        self,
        max_workers: int,
        niceness: int,
        observer: WorkerObserver,
        timeouts: PoolTimeouts = PoolTimeouts(),  # noqa: B008 - immutable
    ) -> None:
        self._niceness = niceness
        self._observer = observer
        self._timeouts = timeouts
        self._free_slot_count = max_workers
        self._slot_waiters: list[asyncio.Future[None]] = []
        self._workers: set[WorkerProcess] = set()
        self._idle_workers: list[WorkerProcess] = []
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def is_using_all_cores(self) -> bool:
        return len(self._workers) - len(self._idle_workers) >= (os.cpu_count() or 1)

    async def stream_job(self, job: Job) -> AsyncGenerator[Any]:
        """Yield the values of `job` as they arrive. Closing the generator cancels the job.

        Raises:
            SkeletaError: The job raised it, exceeded its budget, or lost its worker.
        """
        submission = _Submission(job, asyncio.Queue(), asyncio.get_running_loop().create_future())
        # A separate task outlives the consumer, so that it can return the worker to the pool.
        task = asyncio.create_task(self._run_submission(submission))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        try:
            while not isinstance(message := await submission.messages.get(), JobFinished):
                yield message
            if message.error:
                raise message.error
        finally:
            submission.abandoned.set_result(None)

    async def start_first_worker(self) -> None:
        """Start a worker ahead of the first job."""
        if not self._workers:
            self._idle_workers.append(await self._spawn_worker())

    def kill_workers(self) -> list[WorkerProcess]:
        """Kill every worker, and return them."""
        for worker in self._workers:
            worker.kill()
        return list(self._workers)

    async def _run_submission(self, submission: _Submission) -> None:
        if not await self._acquire_slot(submission.abandoned):
            return
        try:
            if not submission.abandoned.done():
                submission.messages.put_nowait(await self._run_in_worker(submission))
        except Exception as error:
            pool_error = SkeletaError(f"cannot run a worker process: {error}")
            submission.messages.put_nowait(JobFinished(pool_error))
        finally:
            self._release_slot()

    async def _acquire_slot(self, abandoned: asyncio.Future[None]) -> bool:
        """Wait for a free slot and return True, or return False if `abandoned` resolves first."""
        if self._free_slot_count:
            self._free_slot_count -= 1
            return True
        waiter: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._slot_waiters.append(waiter)
        await asyncio.wait([waiter, abandoned], return_when=asyncio.FIRST_COMPLETED)
        if not waiter.done():
            self._slot_waiters.remove(waiter)
        return waiter.done()

    def _release_slot(self) -> None:
        if self._slot_waiters:
            self._slot_waiters.pop().set_result(None)
        else:
            self._free_slot_count += 1

    async def _run_in_worker(self, submission: _Submission) -> JobFinished:
        """Run a job in an idle worker, or else in a new one."""
        while idle_worker := self._take_idle_worker(submission.job):
            try:
                return await self._supervise_job(idle_worker, submission)
            except asyncio.IncompleteReadError:
                # A worker that died while idle may not have been reaped yet. Try the next one.
                if idle_worker.has_started_job:
                    return JobFinished(SkeletaError(_WORKER_DIED_MESSAGE))
        try:
            return await self._supervise_job(await self._spawn_worker(), submission)
        except asyncio.IncompleteReadError:
            return JobFinished(SkeletaError(_WORKER_DIED_MESSAGE))

    def _take_idle_worker(self, job: Job) -> WorkerProcess | None:
        self._workers = {worker for worker in self._workers if worker.is_alive}
        self._idle_workers = [worker for worker in self._idle_workers if worker.is_alive]
        if not self._idle_workers:
            return None
        worker = max(self._idle_workers, key=lambda idle: _score_affinity(idle.last_job, job))
        self._idle_workers.remove(worker)
        return worker

    async def _spawn_worker(self) -> WorkerProcess:
        worker = await WorkerProcess.spawn(self._niceness, self._observer)
        self._workers.add(worker)
        return worker

    async def _supervise_job(self, worker: WorkerProcess, submission: _Submission) -> JobFinished:
        """Run a job and forward its values. Afterwards `worker` is either idle or killed.

        Raises:
            asyncio.IncompleteReadError: The worker exited.
        """
        job, messages, abandoned = submission
        job_task = asyncio.create_task(worker.run_job(job, messages.put_nowait))
        timeout = job.budget_seconds + self._timeouts.overrun_seconds
        try:
            await _wait_excluding_compilation(worker, [job_task, abandoned], timeout)
            if not job_task.done():
                worker.request_cancellation()
                timeout = self._timeouts.cancellation_seconds
                await _wait_excluding_compilation(worker, [job_task], timeout)
            if not job_task.done():
                return JobFinished(OutOfBudgetError("the time budget ran out"))
            finished = job_task.result()
            self._idle_workers.append(worker)
            return finished
        finally:
            if worker not in self._idle_workers:
                job_task.cancel()
                worker.kill()


def _score_affinity(last_job: Job | None, job: Job) -> tuple[bool, bool]:
    """Return whether a worker that ran `last_job` has the file and the modules of `job` loaded."""
    if last_job is None:
        return False, False
    has_file = bool(last_job.source and job.source and last_job.source.uri == job.source.uri)
    return has_file, last_job.name == job.name


async def _wait_excluding_compilation(
    worker: WorkerProcess, futures: Sequence[asyncio.Future[Any]], timeout: float
) -> None:
    """Wait for one of `futures`, or for `timeout` seconds in which `worker` compiles nothing.

    Killing a worker during compilation would leave the kernel cache empty, so that every later
    job would compile and be killed in turn.
    """
    while True:
        compilation_count = worker.compilation_count
        done, _ = await asyncio.wait(futures, timeout=timeout, return_when=asyncio.FIRST_COMPLETED)
        has_compiled = worker.is_compiling or worker.compilation_count != compilation_count
        if done or not has_compiled:
            return
