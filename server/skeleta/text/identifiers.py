"""The words in a name, whatever its naming style."""

import re

_SEGMENT = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][a-z]*|\d+")
_MIN_DESCRIPTIVE_LENGTH = 3
_COPY_WORD = re.compile(
    r"again|alt(ernat(e|ive))?|(an)?other|bis|cloned?|cop(y|ied)|dup(licated?)?|extra|new|old|prime"
    r"|second|te?mp|twin|variant"
)
"""A word that tells a copy from its original without stating a difference."""
_STRUCTURE_WORD = re.compile(r"list|multi|opt(ional)?|seq(uence)?|star|plus|tail|rest")


def split_segments(name: str) -> list[str]:
    """Return the lowercase words and numbers of `name`."""
    return [segment.lower() for segment in _SEGMENT.findall(name)]


def find_descriptive_words(name: str) -> set[str]:
    """Return the words of `name` that are long enough to describe it."""
    segments = split_segments(name)
    return {word for word in segments if len(word) >= _MIN_DESCRIPTIVE_LENGTH and word.isalpha()}


def is_structure_word(word: str) -> bool:
    """Return whether the lowercase `word` states only a repetition or an option, as `list` does."""
    return bool(_STRUCTURE_WORD.fullmatch(word))


def has_copy_marker(name: str, original: str) -> bool:
    """Return whether `name` has a word like `copy`, or a last number or letter, of its own."""
    segments = split_segments(name)
    added_segments = set(segments).difference(split_segments(original))
    if (
        segments
        and segments[-1] in added_segments
        and (segments[-1].isdigit() or len(segments[-1]) == 1)
    ):
        return True
    return any(map(_COPY_WORD.fullmatch, added_segments))
