"""The `SourceMap` of a feature grammar. A statement is tokenized on demand."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter

from skeleta.grammar import Symbol, Terminal
from skeleta.syntax.notations.fcfg.reader import FeatureTokenKind
from skeleta.syntax.notations.fcfg.statements import LocatedStatement
from skeleta.syntax.source_map import (
    Comment,
    Highlight,
    Occurrence,
    OccurrenceRole,
    RuleOrigin,
    Statement,
    StatementRole,
    SymbolInfo,
    SymbolKind,
)
from skeleta.text.span import Position, Span


class FeatureSourceMap:
    """The span of a nonterminal is that of its name. A name inside a category is a use of it."""

    def __init__(
        self,
        lines: Sequence[str],
        statements: Sequence[LocatedStatement],
        comments: Sequence[Comment],
    ) -> None:
        self.lines = lines
        self.statements = statements
        self._comments = comments
        declarations = (item for item in reversed(statements) if item.parsed.start_category)
        self.start_declaration = next(declarations, None)

    @property
    def start_declaration_span(self) -> Span | None:
        return self._describe(self.start_declaration).name_span if self.start_declaration else None

    def get_statement(self, rule_index: int) -> LocatedStatement:
        key = attrgetter("first_rule_index")
        return self.statements[bisect_right(self.statements, rule_index, key=key) - 1]

    def find_statements_in(self, span: Span) -> Sequence[LocatedStatement]:
        """Return the statements that share a line with `span`."""
        start = bisect_left(self.statements, span.line, key=attrgetter("end_line"))
        end = bisect_right(self.statements, span.end_line, key=attrgetter("line"))
        return self.statements[start:end]

    def get_rule_origins(self, rule_index: int) -> Sequence[RuleOrigin]:
        statement = self.get_statement(rule_index)
        return [self._list_origins(statement)[rule_index - statement.first_rule_index]]

    def _list_origins(self, statement: LocatedStatement) -> list[RuleOrigin]:
        description = self._describe(statement)
        return [
            RuleOrigin(
                description.span,
                description.name_span,
                statement.get_span(alternative.start, alternative.end),
                tuple(statement.get_span(*offsets) for offsets in alternative.symbols),
            )
            for alternative in statement.parsed.alternatives
        ]

    def get_statement_start(self, rule_index: int) -> Position:
        return Position(self.get_statement(rule_index).line, 0)

    def find_statement(self, position: Position) -> Statement | None:
        statements = self.find_statements_in(Span(*position, *position))
        return self._describe(statements[0]) if statements else None

    def iter_statements(self, start: Position) -> Iterator[Statement]:
        first_line = start.line + (start.column > 0)
        first_index = bisect_left(self.statements, first_line, key=attrgetter("line"))
        return map(self._describe, self.statements[first_index:])

    def _describe(self, statement: LocatedStatement) -> Statement:
        parsed = statement.parsed
        span = statement.get_span(0, len(parsed.text))
        extent = Span(statement.line, 0, statement.end_line, len(self.lines[statement.end_line]))
        if category := parsed.lhs or parsed.start_category:
            role = StatementRole.DEFINITION if parsed.lhs else StatementRole.DECLARATION
            name, name_span = category.name, statement.get_span(*parsed.name_offsets)
        else:
            role, name, name_span = StatementRole.INVALID, "", span
        return Statement(span, extent, name, name_span, statement.rule_indices, role)

    def find_rules_in(self, span: Span) -> Sequence[int]:
        return [
            rule_index
            for statement in self.find_statements_in(span)
            for rule_index, origin in zip(
                statement.rule_indices, self._list_origins(statement), strict=True
            )
            if origin.body.intersects(span) or origin.lhs.intersects(span)
        ]

    def find_occurrences(self, symbol: Symbol) -> Sequence[Occurrence]:
        text = symbol.word.partition(" ")[0] if isinstance(symbol, Terminal) else symbol
        return [
            occurrence
            for statement in self.statements
            if text in statement.parsed.text
            for occurrence in _iter_occurrences(statement)
            if occurrence.symbol == symbol
        ]

    def find_occurrences_in(self, span: Span) -> Sequence[Occurrence]:
        return [
            occurrence
            for statement in self.find_statements_in(span)
            for occurrence in _iter_occurrences(statement)
            if occurrence.span.intersects(span)
        ]

    def get_symbol_info(self, symbol: Symbol) -> SymbolInfo:
        kind = SymbolKind.TERMINAL if isinstance(symbol, Terminal) else SymbolKind.NONTERMINAL
        return SymbolInfo(kind, str(symbol))

    def find_comments_in(self, span: Span) -> Sequence[Comment]:
        key = attrgetter("span.line")
        start = bisect_left(self._comments, span.line, key=key)
        end = bisect_right(self._comments, span.end_line, key=key)
        return [comment for comment in self._comments[start:end] if comment.span.intersects(span)]

    def search_comments(self, substring: str) -> Sequence[Comment]:
        return [comment for comment in self._comments if substring in comment.text]

    def find_highlights_in(self, span: Span) -> Sequence[Highlight]:
        return ()


def _iter_occurrences(statement: LocatedStatement) -> Iterator[Occurrence]:
    rule_index = statement.first_rule_index if statement.parsed.rules else None
    is_lhs = True
    for kind, start, end, value, _, path in statement.parsed.tokens:
        if kind is FeatureTokenKind.SEPARATOR and rule_index is not None:
            rule_index += not is_lhs
            is_lhs = False
        elif kind in (FeatureTokenKind.NAME, FeatureTokenKind.TERMINAL):
            role = OccurrenceRole.USE
            if is_lhs and not path:
                role = OccurrenceRole.START if rule_index is None else OccurrenceRole.DEFINITION
            symbol = value if kind is FeatureTokenKind.NAME else Terminal(value)
            yield Occurrence(symbol, statement.get_span(start, end), role, rule_index)
