"""Normalizing the layout of a document."""

from collections.abc import Iterator
from contextlib import suppress

from skeleta.errors import UnsupportedEditError
from skeleta.grammar.edit import EditCapability
from skeleta.syntax.document import Document
from skeleta.text.diff import compute_minimal_edits
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import split_lines


def format_document(document: Document) -> str:
    """Return the file's text with the layout of `document` normalized.

    A document with a syntax error is unchanged, because its layout may be the only evidence of
    its meaning.
    """
    if document.region.is_entire_file:
        return _format_region(document)
    return apply_edits(document.text, compute_format_edits(document))


def compute_format_edits(document: Document) -> list[Edit]:
    """Return small edits that format `document`. Unchanged lines keep their line ends."""
    region = document.region
    if region.is_entire_file:
        return compute_minimal_edits(region.text, _format_region(document))
    edits_by_line = list(_iter_embedded_line_edits(document))
    with suppress(UnsupportedEditError):
        return region.encode_edits([edit for edits in edits_by_line for edit in edits])
    file_edits = []
    for edits in edits_by_line:  # The lines that the host cannot change keep their layout.
        with suppress(UnsupportedEditError):
            file_edits += region.encode_edits(edits)
    return file_edits


def _iter_embedded_line_edits(document: Document) -> Iterator[list[Edit]]:
    """Yield the edits within each line. Blank lines and line breaks belong to the host's layout."""
    old_lines = [(index, line) for index, line in enumerate(document.parsed.lines) if line.strip()]
    new_lines = [line for line in split_lines(_format_region(document)) if line.strip()]
    if len(old_lines) != len(new_lines):
        return
    for (index, old_line), new_line in zip(old_lines, new_lines, strict=True):
        edits = compute_minimal_edits(old_line, new_line) if old_line != new_line else []
        edits = [Edit(span.shift_lines(index), text) for span, text in edits]
        file_spans = (document.region.to_file_span(edit.span) for edit in edits)
        if edits and all(span.line == span.end_line for span in file_spans):
            yield edits


def _format_region(document: Document) -> str:
    if document.errors or EditCapability.FORMAT not in document.capabilities:
        return document.region.text
    return document.parsed.editor.format_text()
