"""Notebook synchronization.

Each Python cell is an `OpenFile`. Its `SourceInfo` has the text of the other cells, in which its
variables and imports are resolved.
"""

from collections.abc import Collection

from lsprotocol import types

from skeleta.lsp import from_proto
from skeleta.lsp.handlers.configuration import reload_file_settings
from skeleta.lsp.handlers.synchronization import close_file
from skeleta.lsp.open_file import OpenFile
from skeleta.lsp.server import server
from skeleta.lsp.workers.scheduler import schedule_checks_after_edit, start_all_checks


@server.register_handler(types.NOTEBOOK_DOCUMENT_DID_OPEN)
def handle_did_open_notebook(params: types.DidOpenNotebookDocumentParams) -> None:
    notebook = params.notebook_document
    server.notebook_cells[notebook.uri] = [cell.document for cell in notebook.cells]
    for item in params.cell_text_documents:
        _open_cell(notebook.uri, item)
    _update_cells(notebook.uri, ())
    _check_cells(notebook.uri)


@server.register_handler(types.NOTEBOOK_DOCUMENT_DID_CHANGE)
def handle_did_change_notebook(params: types.DidChangeNotebookDocumentParams) -> None:
    notebook_uri, changes = params.notebook_document.uri, params.change.cells
    if changes is None or notebook_uri not in server.notebook_cells:
        return
    changed_uris = set()
    if structure := changes.structure:
        start, end = structure.array.start, structure.array.start + structure.array.delete_count
        new_cells = structure.array.cells or ()
        server.notebook_cells[notebook_uri][start:end] = [cell.document for cell in new_cells]
        for identifier in structure.did_close or ():
            close_file(identifier.uri)
        for item in structure.did_open or ():
            _open_cell(notebook_uri, item)
            changed_uris.add(item.uri)
    for content in changes.text_content or ():
        if file := server.open_files.get(content.document.uri):
            file.apply_changes(types.DidChangeTextDocumentParams(content.document, content.changes))
            changed_uris.add(file.uri)
    if structure or changed_uris:  # Running a cell changes only its execution summary.
        for file in _update_cells(notebook_uri, changed_uris):
            schedule_checks_after_edit(file)


@server.register_handler(types.NOTEBOOK_DOCUMENT_DID_SAVE)
def handle_did_save_notebook(params: types.DidSaveNotebookDocumentParams) -> None:
    _check_cells(params.notebook_document.uri)


@server.register_handler(types.NOTEBOOK_DOCUMENT_DID_CLOSE)
def handle_did_close_notebook(params: types.DidCloseNotebookDocumentParams) -> None:
    for uri in server.notebook_cells.pop(params.notebook_document.uri, ()):
        close_file(uri)


def _open_cell(notebook_uri: str, item: types.TextDocumentItem) -> None:
    if previous_file := server.open_files.get(item.uri):
        previous_file.invalidate_version()
    file = OpenFile(item, server.position_encoder, is_known_grammar=True)
    file.settings_path = from_proto.convert_uri(notebook_uri)
    server.open_files[item.uri] = file
    reload_file_settings(file)


def _get_cell_files(notebook_uri: str) -> list[OpenFile]:
    uris = server.notebook_cells.get(notebook_uri, ())
    return [server.open_files[uri] for uri in uris if uri in server.open_files]


def _update_cells(notebook_uri: str, changed_uris: Collection[str]) -> list[OpenFile]:
    """Give each cell the text of the others, and return the cells that need new checks."""
    files = _get_cell_files(notebook_uri)
    texts = tuple(file.text for file in files)
    return [
        file
        for index, file in enumerate(files)
        if file.set_other_cells(texts[:index], texts[index + 1 :]) or file.uri in changed_uris
    ]


def _check_cells(notebook_uri: str) -> None:
    for file in _get_cell_files(notebook_uri):
        reload_file_settings(file)
        start_all_checks(file)
