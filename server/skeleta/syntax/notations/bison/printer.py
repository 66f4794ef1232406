"""Formats symbols and statements in Bison's notation."""

from collections.abc import Sequence
from typing import override

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Symbol, Terminal
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.notations.bison.lexer import NAME_PATTERN
from skeleta.syntax.notations.bison.symbols import SymbolTable


class BisonPrinter(EbnfPrinter):
    """Prints a token by its alias if it has one, as Bison's reports do."""

    comment_marker = "//"
    definition_operator = ":"
    terminator = ";"
    empty_rhs = "%empty"
    name_pattern = NAME_PATTERN
    name_description = "letters, digits, `_`, `.` and `-`, starting with a letter, `_` or `.`"

    def __init__(self, symbols: SymbolTable) -> None:
        self._symbols = symbols

    @override
    def format_terminal(self, terminal: Terminal) -> str:
        return self._symbols.spellings.get(terminal.word, terminal.word)

    @override
    def format_rhs(self, rhs: Sequence[Symbol]) -> str:
        return super().format_rhs(rhs) if rhs else self.empty_rhs

    @override
    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        if isinstance(symbol, str) and symbol in self._symbols.names:
            raise UnsupportedEditError(f"`{symbol}` is the name of a token")
        if isinstance(symbol, Terminal) and symbol.word not in self._symbols.names:
            escaped_word = symbol.word.replace("\\", "\\\\").replace('"', '\\"')
            return self._symbols.spellings.get(symbol.word, f'"{escaped_word}"')
        return super().format_source_symbol(symbol, quote)

    @override
    def format_start_declaration(self, name: str) -> str:
        return f"%start {name};"

    @override
    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        if isinstance(like, Terminal):
            raise UnsupportedEditError("the scanner and the actions refer to tokens by their names")
        return super().parse_symbol(text, like)
