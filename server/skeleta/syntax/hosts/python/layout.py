"""Where Python source is in a file."""

from collections.abc import Sequence
from functools import cached_property
from typing import Protocol

from skeleta.errors import UnsupportedEditError
from skeleta.text.diff import Replacement
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex
from skeleta.text.span import Span


class SourceLayout(Protocol):
    """Maps between a file and offsets in `source`, which is `cells` joined with line feeds."""

    @property
    def cells(self) -> tuple[str, ...]: ...

    @property
    def source(self) -> str: ...

    def is_in_file(self, offset: int) -> bool: ...

    def to_file_span(self, start: int, end: int) -> Span: ...

    def from_file_span(self, span: Span) -> tuple[int, int] | None:
        """Return the source offsets that `span` covers, or None if it covers none."""

    def encode_replacements(self, replacements: Sequence[Replacement]) -> list[Edit]:
        """Return the file edits for `replacements`, or raise `UnsupportedEditError`."""


class CellLayout:
    """The `SourceLayout` of a file that is `cells[cell_index]`. A Python file is the only cell.

    The source of the other cells maps to the line after the end of the file.
    """

    def __init__(self, cells: tuple[str, ...], cell_index: int) -> None:
        self.cells = cells
        self.source = "\n".join(cells)
        self._text = cells[cell_index]
        self._start = sum(len(cell) + 1 for cell in cells[:cell_index])

    @cached_property
    def _line_index(self) -> LineIndex:
        return LineIndex(self._text)

    def is_in_file(self, offset: int) -> bool:
        return 0 <= offset - self._start <= len(self._text)

    def to_file_span(self, start: int, end: int) -> Span:
        if not self.is_in_file(start):
            line_count = self._line_index.get_position(len(self._text)).line + 1
            return Span(line_count, 0, line_count, 0)
        end = min(end - self._start, len(self._text))
        return self._line_index.get_span(start - self._start, end)

    def from_file_span(self, span: Span) -> tuple[int, int]:
        start, end = (
            self._start + min(self._line_index.get_offset(position), len(self._text))
            for position in (span.start, span.end)
        )
        return start, end

    def encode_replacements(self, replacements: Sequence[Replacement]) -> list[Edit]:
        if not all(self.is_in_file(replacement.start) for replacement in replacements):
            raise UnsupportedEditError(
                "the edit would also change another cell: put the grammar's strings in one cell"
            )
        return [Edit(self.to_file_span(start, end), text) for start, end, text in replacements]
