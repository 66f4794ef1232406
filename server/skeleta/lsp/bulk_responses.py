"""Responses whose size is proportional to a file or a directory.

For large inputs these functions run in a worker. They return JSON values, so that the conversion
from LSP types does not block the event loop either.
"""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from lsprotocol.converters import get_converter

from skeleta.budget import Budget
from skeleta.ide.folding import compute_folding_ranges
from skeleta.ide.semantic_tokens import compute_semantic_tokens
from skeleta.ide.symbols import DocumentSymbol, iter_document_symbols
from skeleta.ide.workspace_symbols import search_directories
from skeleta.lsp import to_proto
from skeleta.lsp.position_encoding import PositionEncoder
from skeleta.lsp.snapshot import FileSnapshot
from skeleta.syntax import SourceFile

type JsonObject = dict[str, Any]

_convert_to_json = get_converter().unstructure


def build_document_symbols(
    source_file: SourceFile, uri: str, encoder: PositionEncoder, is_hierarchical: bool
) -> list[JsonObject]:
    """Return the outline as `DocumentSymbol`s if `is_hierarchical`, else `SymbolInformation`s."""
    snapshot = FileSnapshot(uri, None, source_file, encoder)
    return [
        _convert_to_json(
            to_proto.convert_document_symbol(snapshot, symbol)
            if is_hierarchical
            else to_proto.convert_symbol_information(snapshot, symbol, symbol.span)
        )
        for document in source_file.documents
        for symbol in iter_document_symbols(document)
    ]


def build_folding_ranges(source_file: SourceFile) -> list[JsonObject]:
    return [
        _convert_to_json(to_proto.convert_folding_range(range_))
        for document in source_file.documents
        for range_ in compute_folding_ranges(document)
    ]


def build_semantic_tokens(
    source_file: SourceFile, uri: str, encoder: PositionEncoder, first_line: int, last_line: int
) -> JsonObject:
    documents = source_file.documents
    tokens = [
        token
        for document in documents
        for token in compute_semantic_tokens(document, first_line, last_line)
    ]
    if len(documents) > 1:  # Their strings can be interleaved or shared.
        tokens = sorted({token.span: token for token in tokens}.values())
    snapshot = FileSnapshot(uri, None, source_file, encoder)
    return {"data": to_proto.encode_semantic_tokens(snapshot, tokens)}


def build_workspace_symbols(
    snapshot: FileSnapshot, symbols: Iterable[DocumentSymbol]
) -> list[JsonObject]:
    return [
        _convert_to_json(to_proto.convert_symbol_information(snapshot, symbol, symbol.name_span))
        for symbol in symbols
    ]


def iter_saved_workspace_symbols(
    directories: list[Path],
    open_paths: set[Path],
    query: str,
    encoder: PositionEncoder,
    budget: Budget,
) -> Iterator[list[JsonObject]]:
    """Yield the matches for `query` in each grammar file that is not in `open_paths`."""
    for path, source_file, symbols in search_directories(directories, open_paths, query, budget):
        snapshot = FileSnapshot(path.as_uri(), None, source_file, encoder)
        yield build_workspace_symbols(snapshot, symbols)
