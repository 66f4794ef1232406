"""The declarations with which a parser generator resolves LALR(1) conflicts."""

from __future__ import annotations

from collections.abc import Callable
from enum import StrEnum
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from skeleta.grammar.model import Grammar


class Associativity(StrEnum):
    """What a parser does if a rule and a token have the same level. The values are Bison's."""

    LEFT = "left"
    RIGHT = "right"
    NONASSOCIATIVE = "nonassoc"
    """The token is a syntax error."""
    UNSPECIFIED = "precedence"
    """The conflict remains."""


class PrecedenceLevel(NamedTuple):
    """The terminals of one precedence declaration, by their words."""

    associativity: Associativity
    words: tuple[str, ...]


class ParserDeclarations(NamedTuple):
    """What selects among the parse trees of a grammar.

    Attributes:
        levels: The precedence levels, from loosest to tightest.
        rule_words: For each rule, the word of the terminal whose level it has, or None. It can be
            empty if `levels` is.
        rule_priorities: The priority of each rule, or nothing. A reduce/reduce conflict is resolved
            if one rule's priority is higher than all others.
        error_word: The terminal that only error recovery produces. Examples avoid it.
        prefers_shift: Whether each shift/reduce conflict is resolved by shifting.
        build_parser_grammar: Returns the rules and declarations of the deterministic parser that
            decides which sentences are accepted. It is picklable, and may raise `LimitError`.
    """

    levels: tuple[PrecedenceLevel, ...] = ()
    rule_words: tuple[str | None, ...] = ()
    rule_priorities: tuple[int, ...] = ()
    error_word: str | None = None
    prefers_shift: bool = False
    build_parser_grammar: Callable[[], Grammar] | None = None
