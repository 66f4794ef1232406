"""Conversion from skeleta's values to the types of LSP. Workers import this module too."""

from collections.abc import Iterable
from functools import cache

from lsprotocol import types

from skeleta import lint
from skeleta.diagnostics import Diagnostic, Severity
from skeleta.ide.folding import FoldingRange
from skeleta.ide.semantic_tokens import SemanticToken, SemanticTokenKind
from skeleta.ide.symbols import DocumentSymbol
from skeleta.lsp.snapshot import FileSnapshot
from skeleta.syntax import Document
from skeleta.text.edit import Edit
from skeleta.text.lines import detect_line_end
from skeleta.text.messages import format_count
from skeleta.text.span import Position, Span

_SEVERITIES = {
    Severity.ERROR: types.DiagnosticSeverity.Error,
    Severity.WARNING: types.DiagnosticSeverity.Warning,
    Severity.INFORMATION: types.DiagnosticSeverity.Information,
}
_UNNECESSARY_CODES = ("unreachable", "duplicate-rule")
"""The diagnostic codes whose text an editor fades out."""

_TOKEN_TYPES = {
    SemanticTokenKind.NONTERMINAL: "function",
    SemanticTokenKind.PRETERMINAL: "type",
    SemanticTokenKind.UNDEFINED: "variable",
    SemanticTokenKind.TERMINAL: "string",
    SemanticTokenKind.WEIGHT: "number",
    SemanticTokenKind.COMMENT: "comment",
}
_TOKEN_TYPE_INDICES = {kind: index for index, kind in enumerate(_TOKEN_TYPES)}
SEMANTIC_TOKENS_LEGEND = types.SemanticTokensLegend(list(_TOKEN_TYPES.values()), ["declaration"])


def convert_position(snapshot: FileSnapshot, position: Position) -> types.Position:
    lines = snapshot.source_file.lines
    line = lines[position.line] if position.line < len(lines) else ""
    return types.Position(position.line, snapshot.encoder.encode_column(line, position.column))


def convert_span(snapshot: FileSnapshot, span: Span) -> types.Range:
    return types.Range(convert_position(snapshot, span.start), convert_position(snapshot, span.end))


def convert_location(snapshot: FileSnapshot, span: Span) -> types.Location:
    return types.Location(snapshot.uri, convert_span(snapshot, span))


def convert_rule_span(snapshot: FileSnapshot, document: Document, rule_index: int) -> types.Range:
    """Return the range of the right-hand side of a rule, with its weight."""
    return convert_span(snapshot, document.get_rule_origin(rule_index).body)


def convert_text_edits(snapshot: FileSnapshot, edits: Iterable[Edit]) -> list[types.TextEdit]:
    line_end = detect_line_end(snapshot.source_file.text)
    return [
        types.TextEdit(convert_span(snapshot, span), text.replace("\n", line_end))
        for span, text in edits
    ]


def convert_workspace_edit(
    snapshot: FileSnapshot, edits: Iterable[Edit], *, is_versioned: bool
) -> types.WorkspaceEdit:
    """Return `edits` as one edit. If `is_versioned`, a client rejects it for any other version."""
    text_edits = convert_text_edits(snapshot, edits)
    if not is_versioned:
        return types.WorkspaceEdit(changes={snapshot.uri: text_edits})
    target = types.OptionalVersionedTextDocumentIdentifier(snapshot.uri, snapshot.version)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(target, text_edits)])


def convert_diagnostic(snapshot: FileSnapshot, diagnostic: Diagnostic) -> types.Diagnostic:
    related_information = [
        types.DiagnosticRelatedInformation(convert_location(snapshot, span), message)
        for span, message in diagnostic.related
    ]
    return types.Diagnostic(
        range=convert_span(snapshot, diagnostic.span),
        message=diagnostic.message,
        severity=_SEVERITIES[diagnostic.severity],
        code=diagnostic.code,
        code_description=_get_code_description(diagnostic.code),
        source="skeleta",
        tags=[types.DiagnosticTag.Unnecessary] if diagnostic.code in _UNNECESSARY_CODES else None,
        related_information=related_information or None,
    )


@cache
def _get_code_description(code: str) -> types.CodeDescription:
    return types.CodeDescription(lint.get_documentation_path(code).as_uri())


def convert_document_symbol(snapshot: FileSnapshot, symbol: DocumentSymbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        name=symbol.name,
        detail=format_count(symbol.rule_count, "terminal" if symbol.is_preterminal else "rule"),
        kind=_get_symbol_kind(symbol),
        range=convert_span(snapshot, symbol.span),
        selection_range=convert_span(snapshot, symbol.name_span),
    )


def convert_symbol_information(
    snapshot: FileSnapshot, symbol: DocumentSymbol, span: Span
) -> types.SymbolInformation:
    """Return `symbol` located at `span`, which is its definition or only its name."""
    location = convert_location(snapshot, span)
    return types.SymbolInformation(location, symbol.name, _get_symbol_kind(symbol))


def convert_call_hierarchy_item(
    snapshot: FileSnapshot, symbol: DocumentSymbol
) -> types.CallHierarchyItem:
    return types.CallHierarchyItem(
        name=symbol.name,
        kind=_get_symbol_kind(symbol),
        uri=snapshot.uri,
        range=convert_span(snapshot, symbol.span),
        selection_range=convert_span(snapshot, symbol.name_span),
    )


def _get_symbol_kind(symbol: DocumentSymbol) -> types.SymbolKind:
    return types.SymbolKind.Enum if symbol.is_preterminal else types.SymbolKind.Function


def convert_folding_range(range_: FoldingRange) -> types.FoldingRange:
    kind = types.FoldingRangeKind.Comment if range_.is_comment else None
    return types.FoldingRange(range_.start_line, range_.end_line, kind=kind)


def encode_semantic_tokens(snapshot: FileSnapshot, tokens: Iterable[SemanticToken]) -> list[int]:
    """Return LSP's relative encoding of `tokens`: five integers for each."""
    lines, encoder = snapshot.source_file.lines, snapshot.encoder
    data: list[int] = []
    previous_line = previous_start = 0
    for (line, start, _, end), kind, is_definition in tokens:
        if not (text := lines[line]).isascii():
            start, end = encoder.encode_column(text, start), encoder.encode_column(text, end)
        start_delta = start - previous_start if line == previous_line else start
        line_delta, modifiers = line - previous_line, int(is_definition)
        data += (line_delta, start_delta, end - start, _TOKEN_TYPE_INDICES[kind], modifiers)
        previous_line, previous_start = line, start
    return data
