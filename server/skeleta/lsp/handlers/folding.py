"""Folding ranges."""

from lsprotocol import types

from skeleta.lsp.bulk_responses import JsonObject, build_folding_ranges
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_inline_or_in_worker


@server.register_handler(types.TEXT_DOCUMENT_FOLDING_RANGE)
async def handle_folding_range(params: types.FoldingRangeParams) -> list[JsonObject]:
    version = server.get_file_version(params.text_document.uri)
    return await run_inline_or_in_worker(version, build_folding_ranges)
