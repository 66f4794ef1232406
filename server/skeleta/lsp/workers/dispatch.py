"""Calls from request handlers into the foreground workers."""

from collections.abc import Callable, Iterable
from contextlib import aclosing
from functools import partial
from typing import Any

from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.lsp.errors import await_version_task, make_content_modified_error
from skeleta.lsp.open_file import FileVersion
from skeleta.lsp.server import server
from skeleta.lsp.workers.job import Job, JobSource, iter_document_result, iter_file_result
from skeleta.syntax import Document, SourceFile


def get_budget_seconds(version: FileVersion) -> float:
    return version.settings.budget or DEFAULT_BUDGET_SECONDS


def build_job(version: FileVersion, name: str, function: Callable[..., Iterable[Any]]) -> Job:
    """Return a job that calls `function(source_file, budget)` on `version`."""
    source_file = version.snapshot.source_file
    source = JobSource(version.snapshot.uri, source_file.text, source_file.info)
    return Job(name, function, get_budget_seconds(version), source)


async def collect_job_values(job: Job) -> list[Any]:
    async with aclosing(server.foreground_pool.stream_job(job)) as values:
        return [value async for value in values]


async def run_on_document[*Arguments, T](
    version: FileVersion,
    document: Document,
    function: Callable[[Document, Budget, *Arguments], T],
    *arguments: *Arguments,
) -> T:
    """Return `function(document, budget, *arguments)`, computed in a worker.

    Raises:
        SkeletaError: `function` raised it, or the job failed.
        JsonRpcException: The file changed before the result arrived.
    """
    job_function = partial(iter_document_result, function, document.key, arguments)
    result: T = await _run_job(version, function.__name__, job_function)
    return result


async def run_on_file[*Arguments, T](
    version: FileVersion, function: Callable[[SourceFile, *Arguments], T], *arguments: *Arguments
) -> T:
    """Like `run_on_document`, for `function(source_file, *arguments)`."""
    job_function = partial(iter_file_result, function, arguments)
    result: T = await _run_job(version, function.__name__, job_function)
    return result


async def run_inline_or_in_worker[*Arguments, T](
    version: FileVersion, function: Callable[[SourceFile, *Arguments], T], *arguments: *Arguments
) -> T:
    """Like `run_on_file`, for a linear-time `function`. A small file needs no worker."""
    if version.is_small:
        return function(version.snapshot.source_file, *arguments)
    return await run_on_file(version, function, *arguments)


async def _run_job(version: FileVersion, name: str, function: Callable[..., Iterable[Any]]) -> Any:
    if not version.is_current:
        raise make_content_modified_error()
    task = version.tasks.start_task(collect_job_values(build_job(version, name, function)))
    return (await await_version_task(task))[-1]
