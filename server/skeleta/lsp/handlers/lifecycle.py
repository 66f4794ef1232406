"""Initialization and shutdown."""

import asyncio

from lsprotocol import types

from skeleta.ide.hover_rendering import HoverStyle
from skeleta.lsp import from_proto
from skeleta.lsp.client_capabilities import ClientProfile
from skeleta.lsp.handlers.code_actions import register_apply_command
from skeleta.lsp.handlers.configuration import update_user_settings
from skeleta.lsp.server import server
from skeleta.render import Theme


@server.register_handler(types.INITIALIZE)
def handle_initialize(params: types.InitializeParams) -> None:
    asyncio.get_running_loop().set_exception_handler(server.report_task_error)
    options = params.initialization_options
    if not isinstance(options, dict):
        options = {}
    hover_style = HoverStyle(
        uses_images=options.get("pictures") is True,
        theme=from_proto.convert_theme(options.get("theme"), Theme.LIGHT),
    )
    server.client = ClientProfile(
        params.capabilities, hover_style, has_commands=options.get("commands") is True
    )
    register_apply_command()
    update_user_settings(options.get("settings"))


@server.register_handler(types.INITIALIZED)
async def handle_initialized(_: types.InitializedParams) -> None:
    await asyncio.gather(
        server.foreground_pool.start_first_worker(), server.background_pool.start_first_worker()
    )


@server.register_handler(types.SHUTDOWN)
def handle_shutdown(_: None) -> None:
    for file in server.open_files.values():
        file.invalidate_version()
    server.foreground_pool.kill_workers()
    server.background_pool.kill_workers()
