"""The messages between the server and a worker. Each is a pickle preceded by its length."""

import struct
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.syntax import SourceFile, SourceInfo

FRAME_HEADER = struct.Struct("!Q")
CANCEL_PAYLOAD = b""
"""Sent in place of a job, to cancel the previous job."""


class JobSource(NamedTuple):
    """What a worker needs to read a file exactly as the server did."""

    uri: str
    text: str
    info: SourceInfo


class Job(NamedTuple):
    """A call whose values a worker streams back.

    Attributes:
        name: Jobs with equal names use the same modules and caches, so they prefer one worker.
        function: Called as `function(source_file, budget)`, or as `function(budget)` if there is
            no `source`. It must be picklable: a module-level function or a `partial` of one.
    """

    name: str
    function: Callable[..., Iterable[Any]]
    budget_seconds: float
    source: JobSource | None = None


class JobStarted(NamedTuple):
    """The first message of a job."""


class JobFinished(NamedTuple):
    """The last message of a job."""

    error: SkeletaError | None = None


class CompilationEvent(NamedTuple):
    """Sent before and after the worker compiles a parser kernel, which cannot be interrupted."""

    is_compiling: bool


class FallbackEvent(NamedTuple):
    """Sent once if the worker must interpret the kernels, because Numba is unavailable."""

    message: str


def encode_frame(payload: bytes) -> bytes:
    return FRAME_HEADER.pack(len(payload)) + payload


def iter_file_result(
    function: Callable[..., Any], arguments: tuple[Any, ...], source_file: SourceFile, _: Budget
) -> Iterator[Any]:
    """Yield the result of `function(source_file, *arguments)`."""
    yield function(source_file, *arguments)


def iter_document_result(
    function: Callable[..., Any],
    region_key: str,
    arguments: tuple[Any, ...],
    source_file: SourceFile,
    budget: Budget,
) -> Iterator[Any]:
    """Yield the result of `function(document, budget, *arguments)` for one region of the file."""
    yield function(source_file.get_document(region_key), budget, *arguments)
