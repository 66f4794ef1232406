"""The part of a `Printer` that notations with line comments and plain BNF rules share."""

from collections.abc import Sequence

from skeleta.grammar import Rule, Symbol
from skeleta.grammar.helpers import HelperKind, is_helper


class BasePrinter:
    """Formats symbols, right-hand sides and comments. A notation's printer adds the rest."""

    comment_marker: str
    alternative_separator = "|"

    def format_symbol(self, symbol: Symbol) -> str:
        return str(symbol)

    def format_rhs(self, rhs: Sequence[Symbol]) -> str:
        return " ".join(map(self.format_symbol, rhs)) or "ε"

    def format_helper_rule(self, rule: Rule) -> str:
        """Return the alternative of a group, or else the entire expression of the helper."""
        return self.format_rhs(rule.rhs) if is_helper(rule.lhs, HelperKind.GROUP) else str(rule.lhs)

    def format_comment(self, text: str) -> str:
        return f"{self.comment_marker} {text}"
