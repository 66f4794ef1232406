"""The nonterminals of a document, for the outline, symbol search and the call hierarchy."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from skeleta.grammar import Grammar, Terminal
from skeleta.syntax import Document, SymbolKind
from skeleta.text.span import Span


class DocumentSymbol(NamedTuple):
    """A definition of a nonterminal.

    Attributes:
        rule_count: The number of the nonterminal's rules in `span`.
        span: The statements of the definition.
        name_span: The first left-hand side in `span`.
    """

    name: str
    is_preterminal: bool
    rule_count: int
    span: Span
    name_span: Span


def is_preterminal(grammar: Grammar, name: str) -> bool:
    """Return whether the right-hand side of every rule of `name` is a single terminal."""
    for rule_index in grammar.rule_indices_by_lhs[name]:
        rhs = grammar.rules[rule_index].rhs
        if len(rhs) != 1 or not isinstance(rhs[0], Terminal):
            return False
    return True


def is_helper(document: Document, name: str) -> bool:
    """Return whether the notation generated the nonterminal `name`. Editors never show those."""
    return document.get_symbol_info(name).kind is SymbolKind.HELPER


def iter_document_symbols(document: Document) -> Iterator[DocumentSymbol]:
    """Yield one symbol for each run of consecutive rules of a nonterminal."""
    grammar = document.grammar
    is_preterminal_by_name = {
        name: is_preterminal(grammar, name)
        for name in grammar.rule_indices_by_lhs
        if not is_helper(document, name)
    }
    visible_indices = (
        index for index, rule in enumerate(grammar.rules) if rule.lhs in is_preterminal_by_name
    )
    for name, group in groupby(visible_indices, key=lambda index: grammar.rules[index].lhs):
        rule_indices = list(group)
        first_origin = document.get_rule_origin(rule_indices[0])
        last_origin = document.get_rule_origin(rule_indices[-1])
        span = first_origin.statement.extend_to(last_origin.statement)
        yield DocumentSymbol(
            name, is_preterminal_by_name[name], len(rule_indices), span, first_origin.lhs
        )


def find_first_definition(document: Document, name: str) -> DocumentSymbol | None:
    """Return the first statement that defines `name`, or None if it has no rules."""
    grammar = document.grammar
    rule_indices = grammar.rule_indices_by_lhs.get(name)
    if not rule_indices:
        return None
    origin = document.get_rule_origin(rule_indices[0])
    statement_start = document.get_statement_start(rule_indices[0])
    rule_count = sum(document.get_statement_start(i) == statement_start for i in rule_indices)
    return DocumentSymbol(
        name, is_preterminal(grammar, name), rule_count, origin.statement, origin.lhs
    )
