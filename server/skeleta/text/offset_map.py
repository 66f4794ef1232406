"""A text that was decoded from a source text, with the source of each of its characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple


class Segment(NamedTuple):
    """A non-empty `text` that the source spells from the offset `start` up to `end`.

    It is either copied character by character, or is one character with any other spelling.
    """

    text: str
    start: int
    end: int

    def get_source_offset(self, index: int) -> int:
        """Return the source offset of the boundary before `text[index]`."""
        return self.end if index == len(self.text) else self.start + index


class OffsetMap:
    """The concatenation of `segments`, which can be in any order in the source."""

    def __init__(self, segments: Iterable[Segment]) -> None:
        self.segments = tuple(segments)
        self.text = "".join(segment.text for segment in self.segments)
        self._offsets = list(accumulate((len(item.text) for item in self.segments), initial=0))

    def get_source_start(self, offset: int) -> int:
        """Return the source offset at which the character at `offset` starts."""
        index = bisect_right(self._offsets, offset) - 1
        return self.segments[index].get_source_offset(offset - self._offsets[index])

    def get_source_end(self, offset: int) -> int:
        """Return the source offset at which the character before `offset` ends."""
        index = bisect_left(self._offsets, offset) - 1
        return self.segments[index].get_source_offset(offset - self._offsets[index])

    def iter_segments(self, start: int, end: int) -> Iterator[Segment]:
        """Yield the segments of `text[start:end]`."""
        if start >= end:
            return
        for index in range(bisect_right(self._offsets, start) - 1, bisect_left(self._offsets, end)):
            segment, offset = self.segments[index], self._offsets[index]
            first, last = max(start - offset, 0), min(end - offset, len(segment.text))
            yield Segment(
                segment.text[first:last],
                segment.get_source_offset(first),
                segment.get_source_offset(last),
            )

    @cached_property
    def _indices_in_source_order(self) -> list[int]:
        return sorted(range(len(self.segments)), key=self._get_segment_start)

    def _get_segment_start(self, index: int) -> int:
        return self.segments[index].start

    def find_offset(self, source_offset: int) -> int:
        """Return the offset in `text` of the nearest boundary at or before `source_offset`.

        If `source_offset` precedes every segment, the result is the start of the first one.
        """
        indices = self._indices_in_source_order
        rank = bisect_right(indices, source_offset, key=self._get_segment_start) - 1
        index = indices[max(rank, 0)]
        segment = self.segments[index]
        if source_offset >= segment.end:
            return self._offsets[index + 1]
        return self._offsets[index] + min(
            max(source_offset - segment.start, 0), len(segment.text) - 1
        )
