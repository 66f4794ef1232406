"""Work-done progress for operations that turn out to be slow."""

import asyncio
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.progress import Progress

_DELAY_SECONDS = 0.4


@contextmanager
def show_delayed_progress(
    progress: Progress,
    title: str,
    message: str | None = None,
    on_cancel: Callable[[], object] | None = None,
) -> Iterator[None]:
    """Show progress from `_DELAY_SECONDS` after the start of the block until its end.

    With `on_cancel`, the client shows a button that calls it.
    """
    token = uuid.uuid4().hex

    async def start_progress() -> None:
        await asyncio.sleep(_DELAY_SECONDS)
        with suppress(JsonRpcException):  # The client may refuse to show progress.
            await progress.create_async(token)
            is_cancellable = on_cancel is not None
            progress.begin(
                token,
                types.WorkDoneProgressBegin(title, message=message, cancellable=is_cancellable),
            )
            if on_cancel:
                progress.tokens[token].add_done_callback(lambda _: on_cancel())

    start_task = asyncio.create_task(start_progress())
    try:
        yield
    finally:
        start_task.cancel()
        if token in progress.tokens:
            progress.end(token, types.WorkDoneProgressEnd())
