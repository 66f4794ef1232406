"""Semantic tokens."""

from lsprotocol import types

from skeleta.lsp import from_proto
from skeleta.lsp.bulk_responses import JsonObject, build_semantic_tokens
from skeleta.lsp.open_file import MAX_INLINE_CHARACTERS, FileVersion
from skeleta.lsp.server import server
from skeleta.lsp.to_proto import SEMANTIC_TOKENS_LEGEND
from skeleta.lsp.workers.dispatch import run_on_file


@server.register_handler(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, SEMANTIC_TOKENS_LEGEND)
async def handle_semantic_tokens_full(params: types.SemanticTokensParams) -> JsonObject:
    version = server.get_file_version(params.text_document.uri)
    return await _compute_tokens(version, 0, len(version.snapshot.source_file.lines) - 1)


@server.register_handler(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, SEMANTIC_TOKENS_LEGEND)
async def handle_semantic_tokens_range(params: types.SemanticTokensRangeParams) -> JsonObject:
    version = server.get_file_version(params.text_document.uri)
    span = from_proto.convert_range(version.snapshot, params.range)
    return await _compute_tokens(version, span.line, span.end_line)


async def _compute_tokens(version: FileVersion, first_line: int, last_line: int) -> JsonObject:
    """Return the tokens of a range of lines. A short range needs no worker, in any file."""
    snapshot = version.snapshot
    arguments = snapshot.uri, snapshot.encoder, first_line, last_line
    character_count = sum(map(len, snapshot.source_file.lines[first_line : last_line + 1]))
    if character_count < MAX_INLINE_CHARACTERS:
        return build_semantic_tokens(snapshot.source_file, *arguments)
    return await run_on_file(version, build_semantic_tokens, *arguments)
