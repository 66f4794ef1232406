"""The `SourceMap` of a syntax tree. Each table is built on first use."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

from skeleta.grammar import Symbol, Terminal
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.lowering import Lowering
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.source_map import (
    Comment,
    Highlight,
    Occurrence,
    OccurrenceRole,
    OriginKind,
    RuleOrigin,
    Statement,
    StatementRole,
    SymbolInfo,
    SymbolKind,
)
from skeleta.text.span import Position, Span


class EbnfSourceMap:
    """A statement owns the rules of its alternatives, and not the shared rules of their helpers.

    The `rule_index` of an occurrence inside a group is that of the enclosing alternative.
    """

    def __init__(
        self, lines: Sequence[str], tree: ast.SyntaxTree, lowering: Lowering, printer: EbnfPrinter
    ) -> None:
        self._lines = lines
        self._tree = tree
        self._lowering = lowering
        self._printer = printer
        self.start_declaration_span = tree.start_span

    # Rules

    def get_rule_origins(self, rule_index: int) -> Sequence[RuleOrigin]:
        lowering = self._lowering
        if rule_index >= len(lowering.definitions):
            return list_helper_origins(lowering, rule_index)
        definition, alternative = (
            lowering.definitions[rule_index],
            lowering.alternatives[rule_index],
        )
        assert alternative is not None
        spans = [item.span for item in alternative.items]
        marker_count = len(lowering.grammar.rules[rule_index].rhs) - len(spans)
        return [
            RuleOrigin(
                definition.span,
                definition.name_span,
                alternative.span,
                (*spans, *[alternative.span] * marker_count),
                kind=definition.kind,
                attachments=tuple(item.span for item in alternative.attachments),
            )
        ]

    def get_statement_start(self, rule_index: int) -> Position:
        lowering = self._lowering
        if rule_index < len(lowering.definitions):
            definition = lowering.definitions[rule_index]
        else:
            definition = lowering.uses[lowering.grammar.rules[rule_index].lhs][0].definition
        return self._get_extent_start(definition.span)

    def find_rules_in(self, span: Span) -> Sequence[int]:
        rule_indices = []
        for node in _find_intersecting(self._nodes, span):
            for index in self._rule_indices_by_span.get(node.span, ()):
                origin = self.get_rule_origins(index)[0]
                if origin.body.intersects(span) or origin.lhs.intersects(span):
                    rule_indices.append(index)
        return rule_indices

    # Statements

    @cached_property
    def _nodes(self) -> Sequence[ast.StatementNode]:
        return [
            node
            for node in self._tree.statements
            if type(node) is not ast.Definition or node.kind is OriginKind.WRITTEN
        ]

    @cached_property
    def _rule_indices_by_span(self) -> Mapping[Span, Sequence[int]]:
        """The rules of each written definition."""
        rule_indices_by_span = defaultdict[Span, list[int]](list)
        for index, definition in enumerate(self._lowering.definitions):
            if definition.kind is OriginKind.WRITTEN:
                rule_indices_by_span[definition.span].append(index)
        return rule_indices_by_span

    @cached_property
    def _statements(self) -> Sequence[Statement]:
        """The statement of each of `_nodes`."""
        trailing_comments = {item.span.line: item for item in reversed(self._tree.comments)}
        statements = []
        for node in self._nodes:
            end = node.span.end
            comment = trailing_comments.get(end.line)
            if (
                comment
                and comment.span.start >= end
                and not self._lines[end.line][end.column : comment.span.column].strip()
            ):
                end = comment.span.end
            statements.append(
                Statement(
                    node.span,
                    Span(*self._get_extent_start(node.span), *end),
                    node.name,
                    node.name_span or node.span,
                    self._rule_indices_by_span.get(node.span, ()),
                    _get_role(node),
                )
            )
        return statements

    def _get_extent_start(self, span: Span) -> Position:
        is_first_on_line = not self._lines[span.line][: span.column].strip()
        return Position(span.line, 0) if is_first_on_line else span.start

    def find_statement(self, position: Position) -> Statement | None:
        index = bisect_right(self._statements, position, key=_get_extent_start)
        if index and self._statements[index - 1].extent.contains_position(position):
            return self._statements[index - 1]
        return None

    def iter_statements(self, start: Position) -> Iterator[Statement]:
        first_index = bisect_left(self._statements, start, key=_get_extent_start)
        return (self._statements[index] for index in range(first_index, len(self._statements)))

    # Symbols

    def _list_occurrences(self, nodes: Iterable[ast.StatementNode]) -> Sequence[Occurrence]:
        occurrences: list[Occurrence] = []
        for node in nodes:
            rule_indices = self._rule_indices_by_span.get(node.span, ())
            if type(node) is ast.Declaration:
                occurrences += node.occurrences
            elif node.name and node.name_span:
                first_index = next(iter(rule_indices), None)
                role = OccurrenceRole.DEFINITION
                occurrences.append(Occurrence(node.name, node.name_span, role, first_index))
            for index in rule_indices:
                if alternative := self._lowering.alternatives[index]:
                    occurrences += _iter_uses(alternative, index)
        return sorted(occurrences, key=lambda occurrence: occurrence.span)

    @cached_property
    def _occurrences_by_symbol(self) -> Mapping[Symbol, Sequence[Occurrence]]:
        occurrences_by_symbol = defaultdict[Symbol, list[Occurrence]](list)
        for occurrence in self._list_occurrences(self._nodes):
            occurrences_by_symbol[occurrence.symbol].append(occurrence)
        return occurrences_by_symbol

    def find_occurrences(self, symbol: Symbol) -> Sequence[Occurrence]:
        return self._occurrences_by_symbol.get(symbol, ())

    def find_occurrences_in(self, span: Span) -> Sequence[Occurrence]:
        nodes = _find_intersecting(self._nodes, span)
        return _find_intersecting(self._list_occurrences(nodes), span)

    @cached_property
    def _external_names(self) -> frozenset[str]:
        definitions = self._lowering.definitions
        imported = {item.name for item in definitions if item.kind is OriginKind.IMPORTED}
        written = {item.name for item in definitions if item.kind is OriginKind.WRITTEN}
        return self._tree.external_names | (imported - written)

    def get_symbol_info(self, symbol: Symbol) -> SymbolInfo:
        if isinstance(symbol, Terminal):
            kind = SymbolKind.TERMINAL
        elif symbol in self._lowering.uses:
            kind = SymbolKind.HELPER
        else:
            kind = SymbolKind.EXTERNAL if symbol in self._external_names else SymbolKind.NONTERMINAL
        return SymbolInfo(kind, self._printer.format_symbol(symbol))

    # Comments

    def find_comments_in(self, span: Span) -> Sequence[Comment]:
        return _find_intersecting(self._tree.comments, span)

    def search_comments(self, substring: str) -> Sequence[Comment]:
        return [comment for comment in self._tree.comments if substring in comment.text]

    def find_highlights_in(self, span: Span) -> Sequence[Highlight]:
        return ()


def list_helper_origins(lowering: Lowering, rule_index: int) -> list[RuleOrigin]:
    """Return one origin of a helper's rule for each expression that shares the helper."""
    lhs, rhs, _ = lowering.grammar.rules[rule_index]
    alternative_index = rule_index - lowering.grammar.rule_indices_by_lhs[lhs][0]
    origins = []
    for expression, definition in lowering.uses[lhs]:
        body = expression.span
        if type(expression) is ast.Group:
            alternative = expression.alternatives[alternative_index]
            body, spans = alternative.span, tuple(item.span for item in alternative.items)
        elif type(expression) is ast.Repeat:
            spans = tuple(body if symbol == lhs else expression.item.span for symbol in rhs)
        else:
            spans = (body,) * len(rhs)
        kind = OriginKind.DESUGARED if definition.kind is OriginKind.WRITTEN else definition.kind
        origins.append(RuleOrigin(definition.span, expression.span, body, spans, kind=kind))
    return origins


def _iter_uses(alternative: ast.Alternative, rule_index: int) -> Iterator[Occurrence]:
    for node in ast.iter_nodes([alternative]):
        match node:
            case ast.Reference(symbol, span, None) | ast.Token(symbol, span, None):
                yield Occurrence(symbol, span, OccurrenceRole.USE, rule_index)
            case ast.Reference(_, _, tuple(occurrences)) | ast.Token(_, _, tuple(occurrences)):
                yield from (item._replace(rule_index=rule_index) for item in occurrences)
            case ast.Alternative(attachments=attachments):
                for attachment in attachments:
                    yield from attachment.occurrences


def _get_role(node: ast.StatementNode) -> StatementRole:
    if type(node) is ast.Declaration:
        return node.role
    return StatementRole.DEFINITION if node.name else StatementRole.INVALID


def _get_extent_start(statement: Statement) -> Position:
    return statement.extent.start


def _find_intersecting[T: ast.StatementNode | Occurrence | Comment](
    items: Sequence[T], span: Span
) -> Sequence[T]:
    """Return those of `items` that intersect `span`. They are in text order and do not overlap."""
    start = bisect_left(items, span.start, key=lambda item: item.span.end)
    return items[start : bisect_right(items, span.end, key=lambda item: item.span.start)]
