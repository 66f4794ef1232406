"""Differences between two versions of a text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

lazy from rapidfuzz.distance import Levenshtein

from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex, split_lines

_DIFF_TOKEN = re.compile(r"\w+|.", re.DOTALL)
_MAX_TOKEN_DIFF_CHARACTERS = 20_000
"""A larger block of changed lines is replaced as a unit, because alignment is quadratic."""


class LineChange(NamedTuple):
    """A replacement of the old lines from index `start` up to `end` by `lines`."""

    start: int
    end: int
    lines: list[str]


def find_changed_lines(old: str, new: str) -> LineChange:
    """Return one range of lines that covers every difference between `old` and `new`.

    This runs on each keystroke, so it compares substrings by bisection and splits only the changed
    range into lines.
    """

    def is_prefix_equal(start: int, end: int) -> bool:
        return old.startswith(new[start:end], start)

    def is_suffix_equal(start: int, end: int) -> bool:
        return old.startswith(new[len(new) - end : len(new) - start], len(old) - end)

    max_length = min(len(old), len(new))
    prefix_length = _find_common_length(max_length, is_prefix_equal)
    suffix_length = _find_common_length(max_length - prefix_length, is_suffix_equal)
    start_offset = new.rfind("\n", 0, prefix_length) + 1
    start_line = _count_line_ends(new, 0, start_offset)
    if end_offset := new.find("\n", len(new) - suffix_length) + 1:
        removed_count = _count_line_ends(old, start_offset, end_offset + len(old) - len(new))
        new_lines = split_lines(new[start_offset:end_offset])[:-1]
    else:
        removed_count = _count_line_ends(old, start_offset, len(old)) + 1
        new_lines = split_lines(new[start_offset:])
    return LineChange(start_line, start_line + removed_count, new_lines)


def _find_common_length(max_length: int, is_equal: Callable[[int, int], bool]) -> int:
    """Return the greatest length up to `max_length` for which `is_equal(0, length)` holds."""
    length = 0
    while length < max_length:
        middle = (length + max_length + 1) // 2
        if is_equal(length, middle):
            length = middle
        else:
            max_length = middle - 1
    return length


def _count_line_ends(text: str, start: int, end: int) -> int:
    line_feed_count = text.count("\n", start, end)
    if text.find("\r", start, end) < 0:
        return line_feed_count
    return line_feed_count + text.count("\r", start, end) - text.count("\r\n", start, end)


class Replacement(NamedTuple):
    """A replacement of `old[start:end]` by `text`."""

    start: int
    end: int
    text: str


def apply_replacements(old: str, replacements: Iterable[Replacement]) -> str:
    """Return `old` after the ordered `replacements`. Raise `ValueError` if two overlap."""
    parts = []
    copied_offset = 0
    for start, end, text in replacements:
        if start < copied_offset:
            raise ValueError(f"replacements overlap at offset {start}")
        parts += [old[copied_offset:start], text]
        copied_offset = end
    return "".join([*parts, old[copied_offset:]])


def compute_minimal_edits(old: str, new: str) -> list[Edit]:
    """Return small, ordered, non-overlapping edits that turn `old` into `new`.

    Lines are aligned first, then the words within each block of changed lines. Kinds of line end
    are not compared, so every unchanged line keeps its line end.
    """
    old_lines, new_lines = _split_after_line_ends(old), _split_after_line_ends(new)
    normalized_old = "".join(old_lines)
    line_index = LineIndex(normalized_old)
    edits = []
    for block in _iter_replacements(old_lines, new_lines):
        old_block = normalized_old[block.start : block.end]
        for start, end, text in _iter_block_replacements(old_block, block.text):
            edits.append(Edit(line_index.get_span(block.start + start, block.start + end), text))
    return edits


def _split_after_line_ends(text: str) -> list[str]:
    """Return the lines of `text`, each but the last followed by LF."""
    *terminated_lines, last_line = split_lines(text)
    return [*(f"{line}\n" for line in terminated_lines), last_line]


def _iter_block_replacements(old_block: str, new_block: str) -> Iterator[Replacement]:
    """Yield the word-level replacements within one block of changed lines."""
    old_lines, new_lines = _split_after_line_ends(old_block), _split_after_line_ends(new_block)
    if len(old_lines) != len(new_lines):
        old_lines, new_lines = [old_block], [new_block]
    offset = 0
    for old, new in zip(old_lines, new_lines, strict=True):
        if len(old) + len(new) > _MAX_TOKEN_DIFF_CHARACTERS:
            yield Replacement(offset, offset + len(old), new)
        else:
            old_tokens, new_tokens = _DIFF_TOKEN.findall(old), _DIFF_TOKEN.findall(new)
            for start, end, text in _iter_replacements(old_tokens, new_tokens):
                yield Replacement(offset + start, offset + end, text)
        offset += len(old)


def _iter_replacements(old_parts: Sequence[str], new_parts: Sequence[str]) -> Iterator[Replacement]:
    """Yield a replacement for each maximal run of differing parts, with character offsets."""
    # RapidFuzz compares items by hash. Integer ids rule out collisions.
    part_ids: dict[str, int] = {}
    old_ids = [part_ids.setdefault(part, len(part_ids)) for part in old_parts]
    new_ids = [part_ids.setdefault(part, len(part_ids)) for part in new_parts]
    offsets = list(accumulate(map(len, old_parts), initial=0))
    old_index = new_index = 0
    for block in Levenshtein.editops(old_ids, new_ids, score_hint=1).as_matching_blocks():
        if (old_index, new_index) != (block.a, block.b):
            text = "".join(new_parts[new_index : block.b])
            yield Replacement(offsets[old_index], offsets[block.a], text)
        old_index, new_index = block.a + block.size, block.b + block.size
