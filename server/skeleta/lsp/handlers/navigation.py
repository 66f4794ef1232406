"""Definitions, references and document highlights."""

from lsprotocol import types

from skeleta.ide import navigation
from skeleta.lsp import to_proto
from skeleta.lsp.server import server
from skeleta.syntax import OccurrenceRole


@server.register_handler(types.TEXT_DOCUMENT_DEFINITION)
def handle_definition(params: types.DefinitionParams) -> list[types.Location]:
    version = server.get_file_version(params.text_document.uri)
    if not (cursor := version.find_cursor(params.position)):
        return []
    spans = filter(version.snapshot.source_file.contains_span, navigation.find_definitions(*cursor))
    return [to_proto.convert_location(version.snapshot, span) for span in spans]


@server.register_handler(types.TEXT_DOCUMENT_REFERENCES)
def handle_references(params: types.ReferenceParams) -> list[types.Location]:
    version = server.get_file_version(params.text_document.uri)
    if not (cursor := version.find_cursor(params.position)):
        return []
    references = navigation.find_references(
        *cursor, includes_definitions=params.context.include_declaration
    )
    spans = filter(version.snapshot.source_file.contains_span, (item.span for item in references))
    return [to_proto.convert_location(version.snapshot, span) for span in spans]


@server.register_handler(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)
def handle_document_highlight(
    params: types.DocumentHighlightParams,
) -> list[types.DocumentHighlight]:
    version = server.get_file_version(params.text_document.uri)
    if not (cursor := version.find_cursor(params.position)):
        return []
    highlights = []
    for occurrence in navigation.find_highlighted_occurrences(*cursor):
        is_write = occurrence.role is OccurrenceRole.DEFINITION
        kind = types.DocumentHighlightKind.Write if is_write else types.DocumentHighlightKind.Read
        range_ = to_proto.convert_span(version.snapshot, occurrence.span)
        highlights.append(types.DocumentHighlight(range_, kind))
    return highlights
