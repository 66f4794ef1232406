"""The call hierarchy, in which a nonterminal calls the nonterminals that its rules use."""

from collections import defaultdict
from typing import NamedTuple

from skeleta.ide.symbols import DocumentSymbol, find_first_definition
from skeleta.syntax import Document, OccurrenceRole
from skeleta.text.span import Position, Span


class Call(NamedTuple):
    """The caller or callee, and the span of each use."""

    symbol: DocumentSymbol
    spans: list[Span]


def find_hierarchy_root(document: Document, position: Position) -> DocumentSymbol | None:
    """Return the first definition of the nonterminal at `position`, if it has one."""
    occurrence = document.find_occurrence_at(position)
    if occurrence is None or not isinstance(occurrence.symbol, str):
        return None
    return find_first_definition(document, occurrence.symbol)


def find_incoming_calls(document: Document, name: str) -> list[Call]:
    """Return the nonterminals whose rules use `name`."""
    spans_by_caller: defaultdict[str, list[Span]] = defaultdict(list)
    for occurrence in document.find_occurrences(name):
        if occurrence.role is OccurrenceRole.USE:
            statement = document.find_statement(occurrence.span.start)
            if statement is not None:
                spans_by_caller[statement.name].append(occurrence.span)
    return _build_calls(document, spans_by_caller)


def find_outgoing_calls(document: Document, name: str) -> list[Call]:
    """Return the defined nonterminals that the rules of `name` use."""
    rule_indices = document.grammar.rule_indices_by_lhs.get(name, ())
    statements = dict.fromkeys(document.get_rule_origin(index).statement for index in rule_indices)
    spans_by_callee: defaultdict[str, list[Span]] = defaultdict(list)
    for statement in statements:
        for occurrence in document.find_occurrences_in(statement):
            is_inside = statement.start <= occurrence.span.start < statement.end
            is_use = occurrence.role is OccurrenceRole.USE
            if is_inside and is_use and isinstance(occurrence.symbol, str):
                spans_by_callee[occurrence.symbol].append(occurrence.span)
    return _build_calls(document, spans_by_callee)


def _build_calls(document: Document, spans_by_name: dict[str, list[Span]]) -> list[Call]:
    return [
        Call(symbol, spans)
        for name, spans in spans_by_name.items()
        if (symbol := find_first_definition(document, name))
    ]
