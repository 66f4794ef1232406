"""The `Printer` of a feature grammar."""

from functools import cached_property

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.grammar.features import FeatureGrammar, FeatureRule
from skeleta.syntax.notations.fcfg.reader import NAME
from skeleta.syntax.notations.fcfg.statements import COMMENT_MARKER
from skeleta.syntax.printer import BasePrinter
from skeleta.text.messages import format_source_text


class FeaturePrinter(BasePrinter):
    """Prints a rule of `grammar` with its features, and any other rule without features."""

    comment_marker = COMMENT_MARKER

    def __init__(self, grammar: FeatureGrammar) -> None:
        self._grammar = grammar

    @cached_property
    def _feature_rules_by_id(self) -> dict[int, FeatureRule]:
        """Rules that differ only in their features are equal, so the key is the identity."""
        return dict(zip(map(id, self._grammar.rules), self._grammar.feature_rules, strict=True))

    def format_rule(self, rule: Rule, weighted: bool = False) -> str:
        text = str(self._feature_rules_by_id.get(id(rule), rule))
        return f"{text} ε" if text.endswith("->") else text

    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        if isinstance(symbol, str):
            if not NAME.fullmatch(symbol):
                raise UnsupportedEditError(
                    f"{format_source_text(symbol)} is not a name: use letters, digits, `_` and `-`"
                )
            return symbol
        quotes = [mark for mark in (quote or "'", "'", '"') if mark not in symbol.word]
        if not quotes or "\n" in symbol.word or "\r" in symbol.word:
            raise UnsupportedEditError(
                "a terminal cannot contain a line end or both kinds of quote"
            )
        return f"{quotes[0]}{symbol.word}{quotes[0]}"

    def format_start_declaration(self, name: str) -> str:
        return f"% start {name}"

    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        text = text.strip()
        is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
        symbol = text if isinstance(like, str) else Terminal(text[1:-1] if is_quoted else text)
        if symbol == Terminal(""):
            raise UnsupportedEditError("a terminal cannot be empty")
        self.format_source_symbol(symbol)
        return symbol
