"""The positions of a notebook's Python source in its JSON text."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from skeleta.text.diff import Replacement
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex
from skeleta.text.offset_map import OffsetMap, Segment
from skeleta.text.span import Span

_DECODER = json.JSONDecoder(parse_int=str)  # `int` rejects very long numbers.
_SEPARATOR = re.compile(r"[\s,:]*")
_STRING = re.compile(r'"((?:[^"\\]++|\\.)*+)"')
_SURROGATE_PAIR = r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w"
_ESCAPE_OR_RUN = re.compile(rf"{_SURROGATE_PAIR}|\\u\w{{4}}|\\.|[^\\]+")
_LIST_START = re.compile(r"\[(\s*)")
_NON_PYTHON_CELL = re.compile(r"\s*%%(?!time|capture|prun|debug)")


class _Cell(NamedTuple):
    """A code cell, whose `source` member is between the file offsets `start` and `end`."""

    segments: list[Segment]
    start: int
    end: int


class NotebookLayout:
    """The `SourceLayout` of a notebook. Edits change only the strings of its code cells."""

    def __init__(self, text: str) -> None:
        """Raise `json.JSONDecodeError` if `text` is not a notebook."""
        self._text = text
        self._cell_starts = []
        cells, segments = [], []
        for cell in _iter_code_cells(text):
            code = "".join(segment.text for segment in cell.segments)
            if not _NON_PYTHON_CELL.match(code):
                cells.append(code)
                segments += [*cell.segments, Segment("\n", cell.end, cell.end)]
                self._cell_starts.append(cell.start)
        self.cells = tuple(cells)
        self._offset_map = OffsetMap(segments)
        self.source = self._offset_map.text[:-1]

    @cached_property
    def _line_index(self) -> LineIndex:
        return LineIndex(self._text)

    def is_in_file(self, offset: int) -> bool:
        return True

    def to_file_span(self, start: int, end: int) -> Span:
        file_start = self._offset_map.get_source_start(start)
        file_end = self._offset_map.get_source_end(end) if start < end else file_start
        return self._line_index.get_span(file_start, file_end)

    def from_file_span(self, span: Span) -> tuple[int, int] | None:
        start, end = map(self._line_index.get_offset, (span.start, span.end))
        if end < self._cell_starts[0]:
            return None
        return self._offset_map.find_offset(start), self._offset_map.find_offset(end)

    def encode_replacements(self, replacements: Sequence[Replacement]) -> list[Edit]:
        """Return edits after which each source line is still one item of its cell's list."""
        ensure_ascii = self._text.isascii() and "\\u" in self._text
        edits = []
        for start, end, text in replacements:
            file_start, file_end = map(self._offset_map.get_source_start, (start, end))
            cell_start = self._cell_starts[bisect_right(self._cell_starts, file_start) - 1]
            line_end = "\\n"
            if list_start := _LIST_START.match(self._text, cell_start):
                spacing = list_start[1].replace("\r\n", "\n").replace("\r", "\n")
                line_end += f'",{spacing}"'
            lines = [json.dumps(line, ensure_ascii=ensure_ascii)[1:-1] for line in text.split("\n")]
            edits.append(
                Edit(self._line_index.get_span(file_start, file_end), line_end.join(lines))
            )
        return edits


def _iter_code_cells(text: str) -> Iterator[_Cell]:
    try:
        notebook = _DECODER.decode(text)
    except RecursionError:
        raise json.JSONDecodeError("Its values are nested too deeply", text, 0) from None
    if not (isinstance(notebook, dict) and isinstance(notebook.get("cells"), list)):
        raise json.JSONDecodeError("It has no list `cells`, as version 4 requires", text, 0)
    cells_start, _ = _find_members(text, text.index("{"))["cells"]
    for (cell_start, _), cell in zip(
        _iter_values(text, cells_start), notebook["cells"], strict=True
    ):
        match cell:
            case {"cell_type": "code", "source": str() | list()}:
                start, end = _find_members(text, cell_start)["source"]
                yield _Cell(list(_iter_string_segments(text, start, end)), start, end)


def _iter_values(text: str, start: int) -> Iterator[tuple[int, int]]:
    """Yield the offsets of the items, or keys and values, of the valid container at `start`."""
    end = start + 1
    while True:
        separator = _SEPARATOR.match(text, end)
        assert separator
        start = separator.end()
        if text[start] in "]}":
            return
        _, end = _DECODER.raw_decode(text, start)
        yield start, end


def _find_members(text: str, start: int) -> dict[str, tuple[int, int]]:
    """Return the offsets of each value of the valid object at `start`."""
    offsets = list(_iter_values(text, start))
    keys = (json.loads(text[key_start:key_end]) for key_start, key_end in offsets[::2])
    return dict(zip(keys, offsets[1::2], strict=True))


def _iter_string_segments(text: str, start: int, end: int) -> Iterator[Segment]:
    for string in _STRING.finditer(text, start, end):
        for match in _ESCAPE_OR_RUN.finditer(text, *string.span(1)):
            part = match[0]
            yield Segment(json.loads(f'"{part}"') if part[0] == "\\" else part, *match.span())
