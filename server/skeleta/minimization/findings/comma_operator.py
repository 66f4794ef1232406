"""Recognize the comma operator, which has the skeletons of an argument list by coincidence."""

import re

from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.graph import find_reachable

type _SymbolGraph = dict[Symbol, list[Symbol]]

_COMMA_WORD = re.compile(r"(?i)\W?,\W?|.*comma")
_OPENING_WORD = re.compile(r"(?i)\W?\(\W?|.*(paren|lpar).*")


def is_comma_operator(grammar: Grammar, name: str) -> bool:
    """Return whether `name` has the rules of a list, but is its own operand in parentheses."""
    alternatives = index_alternatives(grammar)
    if len(alternatives[name]) != 2 or not any(
        len(rhs) == 3 and rhs[0] == name and _COMMA_WORD.fullmatch(_get_spelling(rhs[1]))
        for rhs in alternatives[name]
    ):
        return False
    children, parents = _index_unit_rules(grammar)
    operands = find_reachable([name], children)
    for expression in find_reachable([name], parents):
        for index in index_symbol_uses(grammar).get(expression, ()):
            lhs, rhs, _ = grammar.rules[index]
            is_enclosed = len(rhs) == 3 and rhs[1] == expression
            if lhs in operands and is_enclosed and _OPENING_WORD.fullmatch(_get_spelling(rhs[0])):
                return True
    return False


def _get_spelling(symbol: Symbol) -> str:
    return symbol.word if isinstance(symbol, Terminal) else symbol


@cache_per_grammar
def _index_unit_rules(grammar: Grammar) -> tuple[_SymbolGraph, _SymbolGraph]:
    """Return the edges from the left to the right side of the unit rules, and their reverse."""
    children: _SymbolGraph = {}
    parents: _SymbolGraph = {}
    for lhs, rhs, _ in grammar.rules:
        if len(rhs) == 1:
            children.setdefault(lhs, []).append(rhs[0])
            parents.setdefault(rhs[0], []).append(lhs)
    return children, parents
