"""Character sets that the readers share, and tokens that are single characters."""

from collections.abc import Sequence

INVISIBLE_CHARACTERS = (
    "\u200b\ufeff\u2060\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
"""Zero-width and bidirectional format characters. They separate tokens, like whitespace."""

_ESCAPE_BY_CHARACTER = {"\n": "\\n", "\r": "\\r", "\t": "\\t"}


class Character(str):
    """A token that is one character of a raw text. Such tokens are joined without spaces."""

    __slots__ = ()


def join_words(words: Sequence[str]) -> str:
    """Return `words` separated by spaces, unless they are characters."""
    return ("" if is_character_sequence(words) else " ").join(words)


def is_character_sequence(words: Sequence[object]) -> bool:
    return bool(words) and isinstance(words[0], Character)


def escape_character(character: str, special_characters: str = "") -> str:
    """Return a backslash escape if `character` is unprintable or one of `special_characters`."""
    if character in special_characters:
        return f"\\{character}"
    if character.isprintable():
        return character
    if (code := ord(character)) > 0xFFFF:
        return f"\\U{code:08X}"
    return _ESCAPE_BY_CHARACTER.get(character) or (
        f"\\u{code:04X}" if code > 0xFF else f"\\x{code:02X}"
    )


def format_string_literal(text: str) -> str:
    """Return `text` in double quotes, with backslash escapes."""
    return '"' + "".join(escape_character(character, '"\\') for character in text) + '"'
