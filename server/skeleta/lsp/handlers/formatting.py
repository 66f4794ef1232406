"""Document formatting."""

from lsprotocol import types

from skeleta.ide.formatting import format_source_file
from skeleta.lsp import to_proto
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_inline_or_in_worker


@server.register_handler(types.TEXT_DOCUMENT_FORMATTING)
async def handle_formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    version = server.get_file_version(params.text_document.uri)
    result = await run_inline_or_in_worker(version, format_source_file)
    for warning in result.warnings:
        server.show_warning(warning)
    return to_proto.convert_text_edits(version.snapshot, result.edits)
