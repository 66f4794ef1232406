"""Document symbols and workspace symbols."""

from functools import partial
from pathlib import Path

from lsprotocol import types

from skeleta.budget import DEFAULT_BUDGET_SECONDS
from skeleta.ide.workspace_symbols import search_file
from skeleta.lsp import from_proto
from skeleta.lsp.bulk_responses import (
    JsonObject,
    build_document_symbols,
    build_workspace_symbols,
    iter_saved_workspace_symbols,
)
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import collect_job_values, run_inline_or_in_worker
from skeleta.lsp.workers.job import Job

_HIERARCHY_CAPABILITY = "text_document.document_symbol.hierarchical_document_symbol_support"


@server.register_handler(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
async def handle_document_symbol(params: types.DocumentSymbolParams) -> list[JsonObject]:
    version = server.get_file_version(params.text_document.uri)
    snapshot = version.snapshot
    is_hierarchical = bool(server.client.get_capability(_HIERARCHY_CAPABILITY))
    return await run_inline_or_in_worker(
        version, build_document_symbols, snapshot.uri, snapshot.encoder, is_hierarchical
    )


@server.register_handler(types.WORKSPACE_SYMBOL)
async def handle_workspace_symbol(params: types.WorkspaceSymbolParams) -> list[JsonObject]:
    symbols = []
    for file in server.open_files.values():
        snapshot = file.get_current_version().snapshot
        symbols += build_workspace_symbols(
            snapshot, search_file(snapshot.source_file, params.query)
        )
    if directories := _list_workspace_directories():
        open_paths = {file.path for file in server.open_files.values() if file.path}
        search = partial(
            iter_saved_workspace_symbols,
            directories,
            open_paths,
            params.query,
            server.position_encoder,
        )
        job = Job(types.WORKSPACE_SYMBOL, search, DEFAULT_BUDGET_SECONDS)
        for file_symbols in await collect_job_values(job):
            symbols += file_symbols
    return symbols


def _list_workspace_directories() -> list[Path]:
    uris = [workspace_folder.uri for workspace_folder in server.workspace.folders.values()]
    if not uris and server.workspace.root_uri:
        uris = [server.workspace.root_uri]
    return [path for uri in uris if (path := from_proto.convert_uri(uri))]
