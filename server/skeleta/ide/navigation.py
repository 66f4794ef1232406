"""Definitions, references and highlights of the symbol at a position."""

from skeleta.grammar import Terminal
from skeleta.syntax import Document, Occurrence, OccurrenceRole
from skeleta.text.span import Position, Span

_MAX_HIGHLIGHTS = 500


def find_definitions(document: Document, position: Position) -> list[Span]:
    """Return the left-hand sides of the nonterminal at `position`, or a symbol's declaration.

    A terminal that is not declared gives its uses.
    """
    target = document.find_occurrence_at(position)
    if target is None:
        return []
    symbol = target.symbol
    if isinstance(symbol, str) and (indices := document.grammar.rule_indices_by_lhs.get(symbol)):
        return list(dict.fromkeys(document.get_rule_origin(index).lhs for index in indices))
    occurrences = document.find_occurrences(symbol)
    declarations = [item.span for item in occurrences if item.role is OccurrenceRole.DEFINITION]
    if declarations or not isinstance(symbol, Terminal):
        return declarations
    return [use.span for use in occurrences if use.role is OccurrenceRole.USE]


def find_references(
    document: Document, position: Position, *, includes_definitions: bool = True
) -> list[Occurrence]:
    """Return the occurrences of the symbol at `position`, in file order."""
    target = document.find_occurrence_at(position)
    if target is None:
        return []
    return [
        occurrence
        for occurrence in document.find_occurrences(target.symbol)
        if includes_definitions or occurrence.role is not OccurrenceRole.DEFINITION
    ]


def find_highlighted_occurrences(
    document: Document, position: Position, max_count: int = _MAX_HIGHLIGHTS
) -> list[Occurrence]:
    """Return the `max_count` references nearest to `position`, in file order.

    The limit keeps the result small: an editor requests highlights at every cursor move, and
    displays one screen of them.
    """
    occurrences = find_references(document, position)
    occurrences.sort(key=lambda occurrence: abs(occurrence.span.line - position.line))
    return sorted(occurrences[:max_count], key=lambda occurrence: occurrence.span)
