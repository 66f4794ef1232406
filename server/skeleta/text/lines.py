"""Line boundaries. Only LF, CRLF and CR end a line, as in the Language Server Protocol."""

import re
from bisect import bisect_right
from itertools import accumulate

from skeleta.text.span import Position, Span

_LINE_END = re.compile(r"\r\n|\r|\n")


def split_lines(text: str) -> list[str]:
    """Return the lines of `text` without line ends. A final line end gives an empty last line."""
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def detect_line_end(text: str) -> str:
    """Return the first line end in `text`, or LF if there is none."""
    match = _LINE_END.search(text)
    return match.group() if match else "\n"


class LineIndex:
    """Converts between positions and character offsets in one text."""

    def __init__(self, text: str) -> None:
        self._text_length = len(text)
        # The replacements preserve every offset, and splitting is faster than a pattern.
        lines = text.replace("\r\n", " \n").replace("\r", "\n").split("\n")
        self._line_offsets = [0, *accumulate([len(line) + 1 for line in lines[:-1]])]

    def get_offset(self, position: Position) -> int:
        """Return the offset of `position`. A line past the last one maps to the end of the text."""
        if position.line >= len(self._line_offsets):
            return self._text_length
        return self._line_offsets[position.line] + position.column

    def get_position(self, offset: int) -> Position:
        """Return the position of the character at `offset`."""
        line = bisect_right(self._line_offsets, offset) - 1
        return Position(line, offset - self._line_offsets[line])

    def get_span(self, start_offset: int, end_offset: int) -> Span:
        """Return the span of the characters from `start_offset` up to `end_offset`."""
        return Span(*self.get_position(start_offset), *self.get_position(end_offset))
