"""Rename."""

from lsprotocol import types

from skeleta.ide.rename import find_rename_warning, prepare_rename, rename_symbol
from skeleta.lsp import from_proto, to_proto
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_inline_or_in_worker


@server.register_handler(types.TEXT_DOCUMENT_PREPARE_RENAME)
def handle_prepare_rename(params: types.PrepareRenameParams) -> types.PrepareRenamePlaceholder:
    snapshot = server.get_file_version(params.text_document.uri).snapshot
    position = from_proto.convert_position(snapshot, params.position)
    target = prepare_rename(snapshot.source_file, position)
    return types.PrepareRenamePlaceholder(to_proto.convert_span(snapshot, target.span), target.name)


@server.register_handler(types.TEXT_DOCUMENT_RENAME)
async def handle_rename(params: types.RenameParams) -> types.WorkspaceEdit:
    version = server.get_file_version(params.text_document.uri)
    position = from_proto.convert_position(version.snapshot, params.position)
    edits = await run_inline_or_in_worker(version, rename_symbol, position, params.new_name)
    if edits and (warning := find_rename_warning(version.snapshot.source_file, position)):
        server.show_warning(warning)
    is_versioned = server.client.supports_versioned_edits
    return to_proto.convert_workspace_edit(version.snapshot, edits, is_versioned=is_versioned)
