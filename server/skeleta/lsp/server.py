"""The server object: its open files, its worker pools and the registration of handlers."""

import asyncio
import inspect
import sys
import traceback
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import wraps
from typing import Any

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from skeleta.errors import SkeletaError
from skeleta.lsp.client_capabilities import ClientProfile
from skeleta.lsp.errors import convert_user_errors, is_internal_error
from skeleta.lsp.messages import Message
from skeleta.lsp.open_file import FileVersion, OpenFile
from skeleta.lsp.position_encoding import PositionEncoder
from skeleta.lsp.progress import show_delayed_progress
from skeleta.lsp.protocol import SkeletaProtocol
from skeleta.lsp.workers.pool import WorkerPool
from skeleta.version import VERSION

_NOTEBOOK_SYNC = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithCells([types.NotebookCellLanguage("python")])], save=True
)


class SkeletaServer(LanguageServer):
    protocol: SkeletaProtocol

    def __init__(self) -> None:
        super().__init__(
            "skeleta",
            VERSION,
            protocol_cls=SkeletaProtocol,
            notebook_document_sync=_NOTEBOOK_SYNC,
        )
        self.client = ClientProfile()
        self.open_files: dict[str, OpenFile] = {}
        self.notebook_cells: dict[str, list[str]] = {}
        """The URIs of the Python cells of each open notebook, in order."""
        # There are two pools, so that a request never queues behind a long analysis.
        self.foreground_pool = WorkerPool(max_workers=3, niceness=2, observer=self)
        self.background_pool = WorkerPool(max_workers=4, niceness=8, observer=self)
        self._has_reported_fallback = False

    @property
    def position_encoder(self) -> PositionEncoder:
        return PositionEncoder(types.PositionEncodingKind(self.workspace.position_encoding).value)

    def register_handler[Handler: Callable[..., Any]](
        self, method: str, options: object = None, *, params_type: type[Message] | None = None
    ) -> Callable[[Handler], Handler]:
        """Return a decorator that registers the handler of `method`.

        A `SkeletaError` from the handler becomes the error response, with the same message.

        Args:
            method: The name of the request or notification.
            options: The options for the server's capabilities.
            params_type: The type of the parameters, for a `skeleta/*` method.
        """
        if params_type:
            self.protocol.register_custom_method(method, params_type)

        def register_handler(handler: Handler) -> Handler:
            @wraps(handler)
            def call_handler(params: object) -> object:
                with convert_user_errors():
                    return handler(params)

            @wraps(handler)
            async def await_handler(params: object) -> object:
                with convert_user_errors():
                    return await handler(params)

            is_async = inspect.iscoroutinefunction(handler)
            self.feature(method, options)(await_handler if is_async else call_handler)
            return handler

        return register_handler

    def get_file_version(self, uri: str) -> FileVersion:
        """Return the current version of `uri`. Raise `SkeletaError` if it is not open."""
        if uri not in self.open_files:
            raise SkeletaError(f"{uri} is not open")
        return self.open_files[uri].get_current_version()

    def show_warning(self, message: str) -> None:
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, message))

    def show_progress(
        self, title: str, message: str | None = None, on_cancel: Callable[[], object] | None = None
    ) -> AbstractContextManager[None]:
        """Return `show_delayed_progress`, or an empty context if the client shows no progress."""
        if not self.client.get_capability("window.work_done_progress"):
            return nullcontext()
        return show_delayed_progress(self.work_done_progress, title, message, on_cancel)

    def observe_compilation(self) -> AbstractContextManager[None]:
        return self.show_progress("Compiling the parser (once per installation)")

    def observe_interpreter_fallback(self, message: str) -> None:
        if not self._has_reported_fallback:  # Every worker reports it.
            self._has_reported_fallback = True
            self.window_show_message(types.ShowMessageParams(types.MessageType.Info, message))

    def report_server_error(self, error: Exception, source: object) -> None:
        """Log an internal error. The client reports failed requests and malformed messages."""
        if is_internal_error(error):
            self._log_error(traceback.format_exc() if sys.exception() else str(error))

    def report_task_error(self, _: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        """Log an internal error in a task that no request awaits."""
        error = context.get("exception")
        if isinstance(error, Exception) and is_internal_error(error):
            self._log_error("".join(traceback.format_exception(error)))

    def _log_error(self, message: str) -> None:
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))


server = SkeletaServer()
