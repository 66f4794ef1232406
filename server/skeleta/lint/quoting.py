"""Symbols and rules for messages: in backticks, and in the notation of their document."""

from collections.abc import Iterable

from skeleta.grammar import Symbol
from skeleta.syntax import Document
from skeleta.text.messages import format_symbol_list


def quote_symbol(document: Document, symbol: Symbol) -> str:
    return f"`{document.printer.format_symbol(symbol)}`"


def quote_symbols(document: Document, symbols: Iterable[Symbol]) -> str:
    """Return a list such as "`A`, `B` and `C`"."""
    return format_symbol_list(document.printer.format_symbol(symbol) for symbol in symbols)


def quote_rule(document: Document, rule_index: int) -> str:
    """Return the rule at `rule_index` without its weight."""
    return f"`{document.printer.format_rule(document.grammar.rules[rule_index])}`"
