"""The errors with which the server answers requests."""

import asyncio
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from skeleta.errors import SkeletaError


def make_content_modified_error() -> JsonRpcException:
    """Return the error for a request about a version that is not the current one."""
    message = "the grammar changed while the request was pending; repeat the request"
    return JsonRpcException(message, types.LSPErrorCodes.ContentModified.value)


@contextmanager
def convert_user_errors() -> Iterator[None]:
    """Raise a `SkeletaError` from the block as a `RequestFailed` error with the same message."""
    try:
        yield
    except SkeletaError as error:
        raise JsonRpcException(str(error), types.LSPErrorCodes.RequestFailed.value) from None


def is_internal_error(error: Exception) -> bool:
    """Return whether `error` is a bug in the server, and not invalid input or a failed request."""
    code = getattr(error, "code", types.ErrorCodes.InternalError)
    return code == types.ErrorCodes.InternalError and not isinstance(error, SkeletaError)


async def await_version_task[T](task: Awaitable[T]) -> T:
    """Return the result of `task`. If an edit cancels it, raise a `ContentModified` error."""
    try:
        return await task
    except asyncio.CancelledError:
        request_task = asyncio.current_task()
        if request_task and request_task.cancelling():
            raise
        raise make_content_modified_error() from None


async def await_shared_task[T](task: asyncio.Task[T]) -> T:
    """Like `await_version_task`, but `task` keeps running if the request is cancelled."""
    return await await_version_task(asyncio.shield(task))
