"""Raw-text sentences on one line, as in example lines and sentence files.

Such a sentence is written as it is. If it cannot be, as when it contains a line end, it is written
as in a shell: `$'a\\nb'`. Ordinary quotes cannot serve, because many sentences have them.
"""

import re
import sys
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.text.characters import escape_character

_QUOTED_TEXT = re.compile(r"\$'((?:\\.|[^'\\])*)'")
_QUOTED_CHARACTER = re.compile(
    r"""\\(?:x([0-9A-Fa-f]{2})|u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|([nrt\\'"]))|.""", re.DOTALL
)
_CHARACTER_BY_ESCAPE = {"n": "\n", "r": "\r", "t": "\t"}


class DecodedText(NamedTuple):
    """A sentence. `offsets` has the source offset of each character, and then of the end."""

    text: str
    offsets: Sequence[int]


def decode_raw_text(source: str) -> DecodedText:
    """Return the sentence that `source` denotes. An unknown escape denotes its own characters."""
    if (quoted := _QUOTED_TEXT.fullmatch(source)) is None:
        return DecodedText(source, range(len(source) + 1))
    characters, offsets = [], []
    for match in _QUOTED_CHARACTER.finditer(source, *quoted.span(1)):
        if match[4]:
            characters.append(_CHARACTER_BY_ESCAPE.get(match[4], match[4]))
        elif match.lastindex:
            code = int(match[match.lastindex], 16)
            characters.append(chr(code) if code <= sys.maxunicode else "\N{REPLACEMENT CHARACTER}")
        else:
            characters.append(match[0])
        offsets.append(match.start())
    return DecodedText("".join(characters), [*offsets, quoted.end(1)])


def encode_raw_text(text: str, *, force_quotes: bool = False) -> str:
    """Return one line, without whitespace at its ends, that `decode_raw_text` reads as `text`."""
    is_plain = text.isprintable() and text == text.strip() and not _QUOTED_TEXT.fullmatch(text)
    if is_plain and not force_quotes:
        return text
    return "$'" + "".join(escape_character(character, "\\'") for character in text) + "'"
