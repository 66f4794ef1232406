"""The formatting of symbols and rules in the parser's messages."""

from typing import Protocol

from skeleta.grammar import Rule, Symbol


class MessagePrinter(Protocol):
    """Formats symbols and rules in the notation of a document. `Document.printer` is one."""

    def format_symbol(self, symbol: Symbol, /) -> str: ...

    def format_rule(self, rule: Rule, /) -> str: ...


class _DefaultPrinter:
    def format_symbol(self, symbol: Symbol, /) -> str:
        return str(symbol)

    def format_rule(self, rule: Rule, /) -> str:
        return str(rule)


DEFAULT_PRINTER: MessagePrinter = _DefaultPrinter()
"""The printer for a grammar that has no document."""
