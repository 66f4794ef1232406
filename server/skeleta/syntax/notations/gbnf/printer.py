"""The spelling of names and characters in GBNF."""

import re
from typing import override

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.characters import (
    ALL_CHARACTERS,
    CharacterSet,
    Ranges,
    count_characters,
    format_ranges,
)
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.text.characters import format_string_literal


class GbnfPrinter(EbnfPrinter):
    comment_marker = "#"
    definition_operator = "::="
    empty_rhs = '""'
    allows_repeated_definitions = False
    name_pattern = re.compile(r"[A-Za-z0-9_-]+")
    name_description = "letters, digits and hyphens"

    def __init__(self, *, allows_underscores: bool) -> None:
        """llama.cpp refuses underscores, so a new name has one only in a text that has others."""
        self._allows_underscores = allows_underscores

    @override
    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        if type(symbol) is str and "_" in symbol and not self._allows_underscores:
            raise UnsupportedEditError(f"llama.cpp refuses the underscore in `{symbol}`: use `-`")
        return super().format_source_symbol(symbol, quote)

    def format_terminal(self, terminal: Terminal) -> str:
        word = terminal.word
        if isinstance(word, CharacterSet) and count_characters(word.ranges) > 1:
            return format_class(word.ranges)
        return format_string_literal(word)


def format_class(ranges: Ranges) -> str:
    return "." if ranges == ALL_CHARACTERS else format_ranges(ranges)
