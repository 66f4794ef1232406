"""Text edits."""

from collections.abc import Iterable
from typing import NamedTuple

from skeleta.text.lines import LineIndex, detect_line_end
from skeleta.text.span import Span


class Edit(NamedTuple):
    """A replacement of `span` by `text`. An LF in `text` stands for the file's line end."""

    span: Span
    text: str


def join_edit_lists(edit_lists: Iterable[Iterable[Edit]]) -> list[Edit]:
    """Concatenate the edits of a file's grammars. Grammars with the same source have equal edits.

    Such a repeated list is included once.
    """
    return [edit for edits in dict.fromkeys(map(tuple, edit_lists)) for edit in edits]


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Return `text` with `edits` applied.

    Args:
        text: The original text, to which every span refers.
        edits: The edits, in any order. Insertions at the same position keep their order.

    Raises:
        ValueError: Two edits overlap.
    """
    line_index = LineIndex(text)
    line_end = detect_line_end(text)
    parts = []
    copied_offset = 0
    for span, replacement in sorted(edits, key=lambda edit: edit.span):
        start_offset = line_index.get_offset(span.start)
        if start_offset < copied_offset:
            raise ValueError(f"edits overlap at {span}")
        parts += [text[copied_offset:start_offset], replacement.replace("\n", line_end)]
        copied_offset = line_index.get_offset(span.end)
    parts.append(text[copied_offset:])
    return "".join(parts)
