"""Formats expressions and statements. A notation sets the punctuation and spells its terminals."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence

from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.syntax.ebnf import ast
from skeleta.syntax.printer import BasePrinter
from skeleta.text.messages import format_source_text


class EbnfPrinter(BasePrinter, ABC):
    """A `Printer` for a notation on the shared syntax tree.

    Attributes:
        definition_operator: The text between a name and its alternatives.
        terminator: The text that ends a definition.
        empty_rhs: The text of an alternative without items.
        allows_repeated_definitions: Whether a name can have two statements of the same form.
        name_pattern: Matches the name of a nonterminal.
        name_description: What `name_pattern` allows, for an error message.
    """

    definition_operator: str
    terminator = ""
    empty_rhs = ""
    allows_repeated_definitions = True
    name_pattern: re.Pattern[str]
    name_description = ""

    @abstractmethod
    def format_terminal(self, terminal: Terminal) -> str:
        """Return `terminal` as it is typed in a rule."""

    def format_symbol(self, symbol: Symbol) -> str:
        return self.format_terminal(symbol) if isinstance(symbol, Terminal) else str(symbol)

    def format_rhs(self, rhs: Sequence[Symbol]) -> str:
        return super().format_rhs([item for item in rhs if not is_helper(item, HelperKind.MARKER)])

    def format_rule(self, rule: Rule, weighted: bool = False) -> str:
        """Return `rule`. For a helper, return the text that the rule comes from."""
        if is_helper(rule.lhs):
            return self.format_helper_rule(rule)
        return f"{self.format_head(rule.lhs)} {self.format_rhs(rule.rhs)}"

    def format_head(self, name: str) -> str:
        """Return the start of a definition of `name`, up to its operator."""
        space = "" if self.definition_operator == ":" else " "
        return f"{name}{space}{self.definition_operator}"

    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        if type(symbol) is str and not self.name_pattern.fullmatch(symbol):
            hint = f": use {self.name_description}" if self.name_description else ""
            raise UnsupportedEditError(f"{format_source_text(symbol)} is not a valid name{hint}")
        return self.format_symbol(symbol)

    def format_start_declaration(self, name: str) -> str | None:
        return None

    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        if isinstance(like, Terminal):
            raise UnsupportedEditError("skeleta cannot rename a terminal in this notation")
        return self.format_source_symbol(text.strip())

    def format_definition(self, name: str, alternatives: Sequence[str]) -> str:
        """Return a statement that defines `name` by the texts of `alternatives`."""
        head = self.format_head(self.format_source_symbol(name))
        return f"{head} {self.join_alternatives(alternatives)}".rstrip() + self.terminator

    def join_alternatives(self, alternatives: Sequence[str]) -> str:
        texts = (text or self.empty_rhs for text in alternatives)
        return f" {self.alternative_separator} ".join(texts).strip(" ")

    def format_expression(self, expression: ast.Expression) -> str:
        """Return `expression` on one line. Its depth must be within `MAX_NESTING_DEPTH`."""
        match expression:
            case ast.Reference(symbol) | ast.Token(symbol):
                return self.format_symbol(symbol)
            case ast.Literal(source=text) | ast.CharacterClass(source=text) | ast.Action(text):
                return text
            case ast.Group():
                return self._format_group(expression).join(expression.brackets)
            case ast.Repeat(ast.Group() as group, prefix=prefix, suffix=suffix) if (
                prefix and suffix
            ):
                return f"{prefix}{self._format_group(group)}{suffix}"
            case ast.Repeat(item, prefix=prefix, suffix=suffix):
                return f"{prefix}{self.format_expression(item)}{suffix}"

    def _format_group(self, group: ast.Group) -> str:
        return self.join_alternatives(
            [
                " ".join([self.format_expression(item) for item in alternative.items])
                for alternative in group.alternatives
            ]
        )
