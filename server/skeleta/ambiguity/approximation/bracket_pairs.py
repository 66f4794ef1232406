"""Detect terminals that act as brackets, and move what each pair encloses into a separate rule."""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from skeleta.ambiguity.scheduler import CostGenerator
from skeleta.lr.indexed_grammar import IndexedGrammar


class BracketedGrammar(NamedTuple):
    """An indexed grammar in which each bracket pair encloses exactly one of `interior_symbols`.

    A sentence determines which brackets match, so the transformation preserves ambiguity and
    unambiguity. The other fields are those of `IndexedGrammar`.
    """

    terminal_count: int
    lhs: list[int]
    rhs: list[tuple[int, ...]]
    rules_by_lhs: list[list[int]]
    interior_symbols: frozenset[int]


def build_bracketed_grammar(grammar: IndexedGrammar) -> CostGenerator[BracketedGrammar]:
    closing_brackets = yield from _find_bracket_pairs(grammar)
    lhs, rhs, rules_by_lhs = list(grammar.lhs), list(grammar.rhs), list(grammar.rules_by_lhs)
    for rule, symbols in enumerate(grammar.rhs):
        # The symbols read so far at each nesting level. All but the last end in an opening bracket.
        levels: list[list[int]] = [[]]
        for symbol in symbols:
            if len(levels) > 1 and symbol == closing_brackets[levels[-2][-1]]:
                interior_symbol = len(rules_by_lhs)
                rules_by_lhs.append([len(rhs)])
                lhs.append(interior_symbol)
                rhs.append(tuple(levels.pop()))
                levels[-1].append(interior_symbol)
            levels[-1].append(symbol)
            if symbol in closing_brackets:
                levels.append([])
        rhs[rule] = tuple(levels[0])
        yield 1 + len(symbols) // 2
    interior_symbols = frozenset(lhs[len(grammar.lhs) :])
    return BracketedGrammar(grammar.terminal_count, lhs, rhs, rules_by_lhs, interior_symbols)


def _find_bracket_pairs(grammar: IndexedGrammar) -> CostGenerator[dict[int, int]]:
    """Map opening brackets to closing brackets, such that the pairs are balanced in every rule."""
    occurrences = defaultdict(list)
    for rule, rhs in enumerate(grammar.rhs):
        for symbol in rhs:
            if symbol < grammar.terminal_count:
                occurrences[symbol].append(rule)
    # The two terminals of a pair occur equally often in each rule.
    terminals_by_occurrences = defaultdict(list)
    for terminal, rules in occurrences.items():
        terminals_by_occurrences[tuple(rules)].append(terminal)

    pairs: dict[int, int] = {}
    closing_terminals: set[int] = set()
    for common_rules, terminals in terminals_by_occurrences.items():
        if len(terminals) < 2:
            continue
        opening, closing = terminals[0], terminals[-1]
        pairs[opening] = closing
        closing_terminals.add(closing)
        rhs_list = [grammar.rhs[rule] for rule in set(common_rules)]
        if not all(_is_balanced(rhs, pairs, closing_terminals) for rhs in rhs_list):
            del pairs[opening]
            closing_terminals.remove(closing)
        yield sum(len(rhs) for rhs in rhs_list)
    return pairs


def _is_balanced(
    symbols: Sequence[int], pairs: Mapping[int, int], closing_terminals: Set[int]
) -> bool:
    expected_terminals = []
    for symbol in symbols:
        if symbol in pairs:
            expected_terminals.append(pairs[symbol])
        elif symbol in closing_terminals:
            if not expected_terminals or expected_terminals[-1] != symbol:
                return False
            expected_terminals.pop()
    return not expected_terminals
