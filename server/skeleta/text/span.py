"""Positions and ranges in a text. Lines and columns count from 0, and columns count code points."""

from typing import NamedTuple


class Position(NamedTuple):
    """A cursor position between two characters."""

    line: int
    column: int


class Span(NamedTuple):
    """A half-open range of text."""

    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def start(self) -> Position:
        return Position(self.line, self.column)

    @property
    def end(self) -> Position:
        return Position(self.end_line, self.end_column)

    def contains_position(self, position: Position) -> bool:
        """Return whether `position` is inside the span or at one of its ends."""
        return self.start <= position <= self.end

    def intersects(self, other: Span) -> bool:
        """Return whether the span overlaps `other` or is adjacent to it."""
        return self[:2] <= other[2:] and other[:2] <= self[2:]  # Faster than `start` and `end`.

    def extend_to(self, other: Span) -> Span:
        """Return the span from the start of this one to the end of `other`."""
        return Span(self.line, self.column, other.end_line, other.end_column)

    def shift_lines(self, line_count: int) -> Span:
        """Return the span moved down by `line_count` lines, which may be negative."""
        line, column, end_line, end_column = self
        return Span(line + line_count, column, end_line + line_count, end_column)
