"""Text edits together with the document that they produce."""

from collections.abc import Iterable
from typing import NamedTuple

from skeleta.syntax import Document
from skeleta.text.diff import compute_minimal_edits
from skeleta.text.edit import Edit, apply_edits


class EditResult(NamedTuple):
    """`edits` refer to the original text, and `document` is the result of applying them."""

    edits: list[Edit]
    document: Document


def apply_text_edits(document: Document, edits: Iterable[Edit]) -> EditResult:
    """Apply `edits` to `document` and read the new text, without verifying it."""
    edits = list(edits)
    return EditResult(edits, document.reparse(edits) if edits else document)


def chain_results(document: Document, first: EditResult, second: EditResult) -> EditResult:
    """Return one result for `first`, computed on `document`, and `second`, computed after it."""
    if not first.edits:
        return second
    if not second.edits:
        return first
    edits = compute_minimal_edits(document.text, second.document.text)
    # In a file with mixed line ends, the combined edits may choose other ones for new lines.
    return EditResult(edits, second.document.reparse_text(apply_edits(document.text, edits)))
