"""The spelling of names and characters in ABNF."""

import re

from skeleta.grammar import Terminal
from skeleta.grammar.characters import CharacterSet, Ranges, count_characters
from skeleta.syntax.ebnf.printer import EbnfPrinter

_QUOTABLE_TEXT = re.compile(r"[ !#-~]*")


class AbnfPrinter(EbnfPrinter):
    comment_marker = ";"
    definition_operator = "="
    alternative_separator = "/"
    empty_rhs = '""'
    allows_repeated_definitions = False
    name_pattern = re.compile(r"[A-Za-z][A-Za-z0-9-]*")
    name_description = "a letter, followed by letters, digits and hyphens"

    def format_terminal(self, terminal: Terminal) -> str:
        word = terminal.word
        if isinstance(word, CharacterSet) and count_characters(word.ranges) > 1:
            return format_numeric_ranges(word.ranges)
        if not _QUOTABLE_TEXT.fullmatch(word):
            return "%x" + ".".join(f"{ord(character):02X}" for character in word)
        return f'"{word}"' if word.lower() == word.upper() else f'%s"{word}"'


def format_numeric_ranges(ranges: Ranges) -> str:
    """Return an element that matches one character of `ranges`, such as `(%x09 / %x20-7E)`."""
    texts = [f"%x{first:02X}" + (f"-{last:02X}" if last > first else "") for first, last in ranges]
    return texts[0] if len(texts) == 1 else f"({' / '.join(texts)})"
