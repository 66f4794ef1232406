"""The `SourceMap` of NLTK's notation.

The parse state identifies a statement by its first line, and its spans count lines from there. A
statement on the fast path is located only when one of its spans is requested.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, compress, count, repeat
from operator import attrgetter, contains

from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import StatementKind, TokenKind
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedAlternative, ResolvedStatement
from skeleta.syntax.notations.nltk.parser.statement import NO_STATEMENT, is_comment_line
from skeleta.syntax.notations.nltk.word_origins import locate_rules
from skeleta.syntax.source_map import (
    Comment,
    Highlight,
    HighlightKind,
    Occurrence,
    OccurrenceRole,
    RuleOrigin,
    Statement,
    StatementRole,
    SymbolInfo,
    SymbolKind,
)
from skeleta.text.span import Position, Span

_COMMENT_MARKER = re.compile(r"#|//|--")

type _LocatedStatement = tuple[int, ResolvedStatement]
"""A statement and its first line."""


def find_start_symbol(parse_state: NltkParse) -> str:
    """Return the last declared start symbol, as NLTK does, or else the first left-hand side."""
    for _, declaration in reversed(_find_start_declarations(parse_state)):
        return declaration.name
    for line in parse_state.iter_rule_lines():
        scanned = parse_state.statements[line]
        if (
            name := scanned.lhs_text
            if scanned.is_strict
            else parse_state.resolve_statement(line).name
        ):
            return name
    return ""


def _find_start_declarations(parse_state: NltkParse) -> list[_LocatedStatement]:
    return [
        (line, statement)
        for line, statement in parse_state.tokenized_statements
        if not statement.alternatives and statement.kind is StatementKind.DIRECTIVE
    ]


class NltkSourceMap:
    """See `SourceMap` for the contract of each method."""

    def __init__(self, parse_state: NltkParse, grammar: Grammar) -> None:
        self._parse_state = parse_state
        self._grammar = grammar
        self._lines = parse_state.lines
        self._origins_by_line: dict[int, list[RuleOrigin]] = {}

    @cached_property
    def _start_occurrences(self) -> list[Occurrence]:
        return [
            Occurrence(statement.name, _get_name_span(line, statement), OccurrenceRole.START)
            for line, statement in _find_start_declarations(self._parse_state)
        ]

    @property
    def start_declaration_span(self) -> Span | None:
        return self._start_occurrences[-1].span if self._start_occurrences else None

    # Statements and rules

    @cached_property
    def _first_rule_indices(self) -> list[int]:
        """For each line, and for the end of the text, the number of rules that start above it."""
        return list(accumulate(map(len, self._parse_state.rules), initial=0))

    def get_rule_indices(self, line: int) -> range:
        """Return the indices of the rules of the statement that starts at `line`."""
        return range(self._first_rule_indices[line], self._first_rule_indices[line + 1])

    def get_statement_line(self, rule_index: int) -> int:
        """Return the first line of the statement of a rule."""
        return bisect_right(self._first_rule_indices, rule_index) - 1

    def get_alternative(self, rule_index: int) -> tuple[int, ResolvedAlternative]:
        """Return the first line of the statement of a rule, and the rule's alternative."""
        line = self.get_statement_line(rule_index)
        alternatives = self._parse_state.resolve_statement(line).valid_alternatives
        return line, alternatives[rule_index - self._first_rule_indices[line]]

    def get_statement_start(self, rule_index: int) -> Position:
        return Position(self.get_statement_line(rule_index), 0)

    def get_rule_origins(self, rule_index: int) -> tuple[RuleOrigin]:
        line = self.get_statement_line(rule_index)
        return (self._get_origins(line)[rule_index - self._first_rule_indices[line]],)

    def _get_origins(self, line: int) -> list[RuleOrigin]:
        """Return the origins of the rules of the statement that starts at `line`."""
        if (origins := self._origins_by_line.get(line)) is None:
            parse_state = self._parse_state
            if parse_state.is_plain_line(line):
                origins = locate_rules(self._lines[line], line, parse_state.rules[line])
            else:
                origins = _build_origins(line, parse_state.resolve_statement(line))
            self._origins_by_line[line] = origins
        return origins

    def find_statement(self, position: Position) -> Statement | None:
        for line in self._iter_statement_lines(position.line, position.line):
            return self._build_statement(line)
        return None

    def iter_statements(self, start: Position) -> Iterator[Statement]:
        for line in self._iter_statement_lines(start.line, len(self._lines)):
            if Position(line, 0) >= start:
                yield self._build_statement(line)

    def _iter_statement_lines(self, first_line: int, last_line: int) -> Iterator[int]:
        """Yield the first line of each statement that is on one of the given lines, inclusive."""
        statements = self._parse_state.statements
        start_line = self._parse_state.find_statement_line(first_line)
        lines = range(start_line, min(last_line + 1, len(statements)))
        return (line for line in lines if statements[line] is not NO_STATEMENT)

    def _is_inside(self, line: int, span: Span) -> bool:
        """Return whether the statement at `line` is between the first and last line of `span`."""
        end_line = line + self._parse_state.statements[line].line_count
        return span.line < line and end_line <= span.end_line

    def _build_statement(self, line: int) -> Statement:
        statement = self._parse_state.resolve_statement(line)
        if self._parse_state.statements[line].lhs_text:
            role = StatementRole.DEFINITION
        elif statement.kind is StatementKind.DIRECTIVE:
            role = StatementRole.DECLARATION
        else:
            role = StatementRole.INVALID
        name_span = _get_name_span(line, statement)
        last_line = line + statement.syntax.line_count - 1
        return Statement(
            span=statement.syntax.span.shift_lines(line) if statement.syntax.tokens else name_span,
            extent=Span(line, 0, last_line, len(self._lines[last_line])),
            name=statement.name,
            name_span=name_span,
            rule_indices=self.get_rule_indices(line),
            role=role,
        )

    def find_rules_in(self, span: Span) -> list[int]:
        rule_indices: list[int] = []
        for line in self._iter_statement_lines(span.line, span.end_line):
            indices = self.get_rule_indices(line)
            if indices and not self._is_inside(line, span):
                origins = self._get_origins(line)
                if not origins[0].lhs.intersects(span):
                    indices = indices[_find_origins_in(origins, span)]
            rule_indices += indices
        return rule_indices

    # Symbols

    def get_symbol_info(self, symbol: Symbol) -> SymbolInfo:
        kind = SymbolKind.TERMINAL if isinstance(symbol, Terminal) else SymbolKind.NONTERMINAL
        return SymbolInfo(kind, str(symbol))

    def find_occurrences(self, symbol: Symbol) -> list[Occurrence]:
        occurrences = [item for item in self._start_occurrences if item.symbol == symbol]
        # This scan of every rule runs on each cursor movement, so it stays in C iterators.
        rhs_list = map(attrgetter("rhs"), self._grammar.rules)
        for rule_index in compress(count(), map(contains, rhs_list, repeat(symbol))):
            uses = self._list_uses(rule_index, *self.get_rule_origins(rule_index))
            occurrences += [use for use in uses if use.symbol == symbol]
        if isinstance(symbol, str):
            occurrences += self._iter_definitions(symbol)
        return sorted(occurrences, key=attrgetter("span"))

    def _iter_definitions(self, name: str) -> Iterator[Occurrence]:
        for rule_index in self._grammar.rule_indices_by_lhs.get(name, ()):
            line = self.get_statement_line(rule_index)
            if rule_index == self._first_rule_indices[line]:
                span = self._get_origins(line)[0].lhs
                yield Occurrence(name, span, OccurrenceRole.DEFINITION, rule_index)

    def _list_uses(self, rule_index: int, origin: RuleOrigin) -> list[Occurrence]:
        symbols = zip(self._grammar.rules[rule_index].rhs, origin.symbols, strict=True)
        return [Occurrence(item, span, OccurrenceRole.USE, rule_index) for item, span in symbols]

    def find_occurrences_in(self, span: Span) -> list[Occurrence]:
        occurrences = [item for item in self._start_occurrences if item.span.intersects(span)]
        for line in self._iter_statement_lines(span.line, span.end_line):
            indices, origins = self.get_rule_indices(line), self._get_origins(line)
            line_occurrences = self._list_definitions(line, indices, origins)
            if not (is_inside := self._is_inside(line, span)):
                selection = _find_origins_in(origins, span)
                indices, origins = indices[selection], origins[selection]
            for rule_index, origin in zip(indices, origins, strict=True):
                line_occurrences += self._list_uses(rule_index, origin)
            if not is_inside:
                line_occurrences = [item for item in line_occurrences if item.span.intersects(span)]
            occurrences += line_occurrences
        return sorted(occurrences, key=attrgetter("span"))

    def _list_definitions(
        self, line: int, rule_indices: range, origins: Sequence[RuleOrigin]
    ) -> list[Occurrence]:
        """Return the left-hand side at `line`, even if errors leave its statement without rules."""
        if origins:
            name = self._grammar.rules[rule_indices[0]].lhs
            return [Occurrence(name, origins[0].lhs, OccurrenceRole.DEFINITION, rule_indices[0])]
        statement = self._parse_state.resolve_statement(line)
        if not statement.alternatives:
            return []
        return [
            Occurrence(statement.name, _get_name_span(line, statement), OccurrenceRole.DEFINITION)
        ]

    def find_highlights_in(self, span: Span) -> list[Highlight]:
        highlights = []
        for rule_index in self.find_rules_in(span):
            if self._grammar.rules[rule_index].weight is not None:
                [origin] = self.get_rule_origins(rule_index)
                if origin.weight:
                    highlights.append(Highlight(origin.weight, HighlightKind.WEIGHT))
        return [highlight for highlight in highlights if highlight.span.intersects(span)]

    # Comments

    def find_comments_in(self, span: Span) -> list[Comment]:
        parse_state = self._parse_state
        lines, statements = parse_state.trivia_lines, parse_state.tokenized_statements
        first_line = parse_state.find_statement_line(span.line)
        start = bisect_left(statements, first_line, key=_get_first_line)
        end = bisect_right(statements, span.end_line, key=_get_first_line)
        comments = self._collect_comments(
            lines[bisect_left(lines, span.line) : bisect_right(lines, span.end_line)],
            statements[start:end],
        )
        return [comment for comment in comments if comment.span.intersects(span)]

    def search_comments(self, substring: str) -> list[Comment]:
        parse_state, lines = self._parse_state, self._lines
        comments = self._collect_comments(
            [line for line in parse_state.trivia_lines if substring in lines[line]],
            [item for item in parse_state.tokenized_statements if item[1].syntax.trivia],
        )
        return [comment for comment in comments if substring in comment.text]

    def _collect_comments(
        self, trivia_lines: Iterable[int], statements: Sequence[_LocatedStatement]
    ) -> list[Comment]:
        """Return the comments among `trivia_lines` and the trailing comments of `statements`."""
        comments = [
            self._read_comment(line, 0, is_own_line=True)
            for line in trivia_lines
            if is_comment_line(self._lines[line])
        ]
        for line, statement in statements:
            for kind, _, span in statement.syntax.trivia:
                if kind is TokenKind.COMMENT:
                    comment = self._read_comment(line + span.line, span.column, is_own_line=False)
                    comments.append(comment)
        return sorted(comments)

    def _read_comment(self, line: int, column: int, *, is_own_line: bool) -> Comment:
        """Return the comment whose marker is the first one at or after `column`."""
        text = self._lines[line]
        marker = _COMMENT_MARKER.search(text, column)
        assert marker is not None
        span = Span(line, marker.start(), line, len(text))
        return Comment(span, text[marker.end() :], marker[0], is_own_line)


def _get_first_line(located_statement: _LocatedStatement) -> int:
    line, _ = located_statement
    return line


def _get_name_span(line: int, statement: ResolvedStatement) -> Span:
    return statement.name_token.span.shift_lines(line)


def _build_origins(line: int, statement: ResolvedStatement) -> list[RuleOrigin]:
    if not statement.valid_alternatives:
        return []
    statement_span, lhs = statement.syntax.span.shift_lines(line), _get_name_span(line, statement)
    return [
        RuleOrigin(
            statement_span,
            lhs,
            alternative.body.shift_lines(line),
            tuple([token.span.shift_lines(line) for token in alternative.symbols]),
            alternative.weight.span.shift_lines(line) if alternative.weight else None,
        )
        for alternative in statement.valid_alternatives
    ]


def _find_origins_in(origins: Sequence[RuleOrigin], span: Span) -> slice:
    """Return those `origins` of one statement whose bodies intersect `span`."""
    return slice(
        bisect_left(origins, span.start, key=attrgetter("body.end")),
        bisect_right(origins, span.end, key=attrgetter("body.start")),
    )
