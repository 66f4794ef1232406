"""Conversion between columns, which count code points, and the client's code units."""

from array import array
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

_WIDTH_THRESHOLDS = {"utf-8": "\x80\u0800\U00010000", "utf-16": "\U00010000", "utf-32": ""}
"""For each encoding, the characters from which a code point needs one more code unit."""


class PositionEncoder(NamedTuple):
    """Converts columns for one of the position encodings of LSP."""

    encoding: str = "utf-16"

    def encode_column(self, line: str, column: int) -> int:
        """Return the number of code units in `line` before `column`."""
        if line.isascii():
            return column
        return _compute_unit_offsets(line, self.encoding)[min(column, len(line))]

    def decode_column(self, line: str, unit_offset: int) -> int:
        """Return the column at `unit_offset`, rounded down to a character and clamped to `line`."""
        if line.isascii():
            return min(unit_offset, len(line))
        return bisect_right(_compute_unit_offsets(line, self.encoding), unit_offset) - 1


@lru_cache(maxsize=8)
def _compute_unit_offsets(line: str, encoding: str) -> Sequence[int]:
    """Return the code unit offset of each column. Cached: a line may have 100,000 symbols."""
    thresholds = _WIDTH_THRESHOLDS[encoding]
    widths = {character: 1 + bisect_right(thresholds, character) for character in set(line)}
    return array("I", accumulate((widths[character] for character in line), initial=0))
