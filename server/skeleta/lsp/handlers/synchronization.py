"""Text document synchronization."""

from lsprotocol import types

from skeleta.lsp.handlers.configuration import reload_file_settings
from skeleta.lsp.open_file import OpenFile
from skeleta.lsp.server import server
from skeleta.lsp.workers.scheduler import schedule_checks_after_edit, start_all_checks


@server.register_handler(types.TEXT_DOCUMENT_DID_OPEN)
def handle_did_open(params: types.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    if previous_file := server.open_files.get(item.uri):
        previous_file.invalidate_version()
    file = OpenFile(item, server.position_encoder, is_known_grammar=server.client.has_commands)
    server.open_files[item.uri] = file
    reload_file_settings(file)
    start_all_checks(file)


@server.register_handler(types.TEXT_DOCUMENT_DID_CHANGE)
def handle_did_change(params: types.DidChangeTextDocumentParams) -> None:
    if file := server.open_files.get(params.text_document.uri):
        file.apply_changes(params)
        schedule_checks_after_edit(file)


@server.register_handler(types.TEXT_DOCUMENT_DID_SAVE)
def handle_did_save(params: types.DidSaveTextDocumentParams) -> None:
    if file := server.open_files.get(params.text_document.uri):
        reload_file_settings(file)
        start_all_checks(file)
        for other_file in server.open_files.values():
            if file.path and other_file.invalidate_import(file.path):
                start_all_checks(other_file)


@server.register_handler(types.TEXT_DOCUMENT_DID_CLOSE)
def handle_did_close(params: types.DidCloseTextDocumentParams) -> None:
    close_file(params.text_document.uri)


def close_file(uri: str) -> None:
    if file := server.open_files.pop(uri, None):
        file.invalidate_version()
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(file.uri, []))
