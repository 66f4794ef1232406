"""Renaming of the nonterminal, terminal, feature, value or variable at a position."""

from typing import NamedTuple

from skeleta.editing import format_name_warning, list_significant_names
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.refactor.rename import compute_rename_edits
from skeleta.syntax import Document, Occurrence, SourceFile
from skeleta.text.edit import Edit
from skeleta.text.span import Position, Span


class RenameTarget(NamedTuple):
    """The occurrence at the cursor, and its name without quotes or brackets."""

    span: Span
    name: str


def prepare_rename(source_file: SourceFile, position: Position) -> RenameTarget:
    """Return the symbol at `position`.

    Raises:
        SkeletaError: There is no symbol at `position`, or its grammar has a syntax error.
    """
    if feature_name := _find_feature_name(source_file, position):
        _, span = feature_name
        return RenameTarget(span, source_file.lines[span.line][span.column : span.end_column])
    _, occurrence = _get_occurrence(source_file, position)
    symbol = occurrence.symbol
    return RenameTarget(occurrence.span, symbol.word if isinstance(symbol, Terminal) else symbol)


def rename_symbol(source_file: SourceFile, position: Position, new_name: str) -> list[Edit]:
    """Return the edits that rename the symbol at `position` throughout its grammar.

    Raises:
        SkeletaError: As for `prepare_rename`, or `new_name` is invalid or already in use.
    """
    if feature_name := _find_feature_name(source_file, position):
        document, _ = feature_name
        return document.compute_feature_rename_edits(position, new_name)
    document, occurrence = _get_occurrence(source_file, position)
    return compute_rename_edits(document, occurrence.symbol, new_name)


def _find_feature_name(source_file: SourceFile, position: Position) -> tuple[Document, Span] | None:
    document = source_file.find_document_at(position)
    if document is None or (span := document.find_feature_name(position)) is None:
        return None
    document.require_no_syntax_errors()
    return document, span


def find_rename_warning(source_file: SourceFile, position: Position) -> str | None:
    """Return a warning if code outside the grammar can use the name at `position`."""
    document, occurrence = _get_occurrence(source_file, position)
    names = list_significant_names(document, [occurrence.symbol])
    return format_name_warning(names) if names else None


def _get_occurrence(source_file: SourceFile, position: Position) -> tuple[Document, Occurrence]:
    if document := source_file.find_document_at(position):
        document.require_no_syntax_errors()
        if occurrence := document.find_occurrence_at(position):
            return document, occurrence
    raise SkeletaError("there is no nonterminal or terminal at the cursor to rename")
