"""Semantic highlighting. An editor's lexer cannot tell an unquoted terminal from a nonterminal."""

from enum import IntEnum, auto
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from skeleta.grammar import Symbol, Terminal
from skeleta.ide.symbols import is_preterminal
from skeleta.syntax import Document, HighlightKind, OccurrenceRole, SymbolKind
from skeleta.text.span import Span


class SemanticTokenKind(IntEnum):
    NONTERMINAL = auto()
    PRETERMINAL = auto()
    UNDEFINED = auto()
    TERMINAL = auto()
    WEIGHT = auto()
    COMMENT = auto()


class SemanticToken(NamedTuple):
    span: Span
    kind: SemanticTokenKind
    is_definition: bool = False


_KINDS_BY_HIGHLIGHT = {
    HighlightKind.WEIGHT: SemanticTokenKind.WEIGHT,
    HighlightKind.COMMENT: SemanticTokenKind.COMMENT,
}


def compute_semantic_tokens(
    document: Document, first_line: int, last_line: int
) -> list[SemanticToken]:
    """Return the tokens from `first_line` to `last_line` inclusive, in order.

    No token overlaps another or spans several lines.
    """
    grammar = document.grammar

    @cache
    def classify_symbol(symbol: Symbol) -> SemanticTokenKind:
        if isinstance(symbol, Terminal):
            return SemanticTokenKind.TERMINAL
        if symbol in grammar.rule_indices_by_lhs:
            if is_preterminal(grammar, symbol):
                return SemanticTokenKind.PRETERMINAL
        elif document.get_symbol_info(symbol).kind is not SymbolKind.EXTERNAL:
            return SemanticTokenKind.UNDEFINED
        return SemanticTokenKind.NONTERMINAL

    lines_span = Span(first_line, 0, last_line, len(document.lines[last_line]))
    tokens: dict[Span, SemanticToken] = {}
    for symbol, span, role, _ in document.find_occurrences_in(lines_span):
        is_definition = role is OccurrenceRole.DEFINITION
        tokens[span] = SemanticToken(span, classify_symbol(symbol), is_definition)
    for span, kind in document.find_highlights(lines_span):
        tokens[span] = SemanticToken(span, _KINDS_BY_HIGHLIGHT[kind])
    return [
        token
        for token in sorted(tokens.values(), key=attrgetter("span"))
        if first_line <= token.span.line == token.span.end_line <= last_line
    ]
