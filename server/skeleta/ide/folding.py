"""Folding ranges."""

from typing import NamedTuple

from skeleta.ide.symbols import iter_document_symbols
from skeleta.syntax import Document
from skeleta.text.span import Span


class FoldingRange(NamedTuple):
    """A range of at least two lines. `end_line` is inclusive."""

    start_line: int
    end_line: int
    is_comment: bool


def compute_folding_ranges(document: Document) -> list[FoldingRange]:
    """Return the ranges of multi-line definitions, followed by those of comment blocks."""
    ranges = [
        FoldingRange(symbol.span.line, symbol.span.end_line, is_comment=False)
        for symbol in iter_document_symbols(document)
    ]
    ranges += [
        FoldingRange(block.line, block.end_line, is_comment=True)
        for block in _find_comment_blocks(document)
    ]
    return [range_ for range_ in ranges if range_.start_line < range_.end_line]


def _find_comment_blocks(document: Document) -> list[Span]:
    """Return each run of consecutive lines that contain only comments."""
    blocks: list[Span] = []
    for comment in document.find_comments():
        if not comment.is_own_line:
            continue
        if blocks and blocks[-1].end_line + 1 == comment.span.line:
            blocks[-1] = blocks[-1].extend_to(comment.span)
        else:
            blocks.append(comment.span)
    return blocks
