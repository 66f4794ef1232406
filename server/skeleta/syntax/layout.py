"""Helpers with which edits and formatters preserve the text that they do not change."""

from collections.abc import Sequence

LAYOUT_WHITESPACE = " \t"
"""Other Unicode whitespace is content: in a file that was decoded with the wrong code page, U+0085
and U+00A0 stand for bytes of letters and punctuation."""


def count_common_ends[T](old: Sequence[T], new: Sequence[T], max_total: int) -> tuple[int, int]:
    """Return the lengths of the common prefix and suffix, which sum to at most `max_total`."""
    prefix = suffix = 0
    while prefix < max_total and old[prefix] == new[prefix]:
        prefix += 1
    while prefix + suffix < max_total and old[-1 - suffix] == new[-1 - suffix]:
        suffix += 1
    return prefix, suffix
