"""Runs the server on standard input and output."""

import asyncio
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import BinaryIO, NoReturn

from pygls.io_ import StdoutWriter, run_async

from skeleta.lsp.handlers import register_handlers
from skeleta.lsp.server import server
from skeleta.lsp.workers.worker import reserve_standard_streams

_READ_SIZE = 1 << 20


class _ThreadedStreamReader(asyncio.StreamReader):
    """A reader that one thread feeds with whatever input is available.

    The reader of pygls wakes a thread for each header line and each body, and on busy cores every
    wake-up takes milliseconds.
    """

    def __init__(self, input_stream: BinaryIO) -> None:
        super().__init__(limit=sys.maxsize)
        loop = asyncio.get_running_loop()

        def forward_input() -> None:
            with suppress(OSError):  # A broken connection ends the input too.
                while chunk := os.read(input_stream.fileno(), _READ_SIZE):
                    loop.call_soon_threadsafe(self.feed_data, chunk)
            loop.call_soon_threadsafe(self.feed_eof)

        threading.Thread(target=forward_input, daemon=True).start()

    async def readexactly(self, n: int) -> bytes:
        # Let the handler of the previous message start, before this message can edit the text.
        await asyncio.sleep(0)
        return await super().readexactly(n)


async def _serve_until_exit(input_stream: BinaryIO) -> NoReturn:
    reader = _ThreadedStreamReader(input_stream)
    with suppress(ConnectionError, EOFError, SystemExit, asyncio.CancelledError):
        await run_async(
            threading.Event(), reader, server.protocol, error_handler=server.report_server_error
        )
    # On return, asyncio would cancel every task, and hang on one that is spawning a process.
    os._exit(0 if server.protocol.is_shut_down else 1)


def run_server() -> None:
    """Serve until the client disconnects, then exit. The status is 0 only after `shutdown`."""
    # Errors go to the client's log. Some clients never read stderr, and a full pipe would block.
    logging.getLogger("pygls").setLevel(logging.CRITICAL)
    register_handlers()
    input_stream, output_stream = reserve_standard_streams()
    server.protocol.set_writer(StdoutWriter(output_stream))
    asyncio.run(_serve_until_exit(input_stream))
