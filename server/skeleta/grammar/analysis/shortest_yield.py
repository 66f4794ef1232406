"""Compute the shortest yield of each nonterminal, by Knuth's (1977) variant of Dijkstra."""

import heapq
from collections.abc import Mapping
from typing import NamedTuple

from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar


class ShortestYield(NamedTuple):
    """The shortest string of terminals that a nonterminal derives.

    Attributes:
        length: The number of terminals. It can be exponential in the size of the grammar, so
            check it before building the string.
        rule_index: The first rule of a derivation. Expanding by these rules always terminates.
    """

    length: int
    rule_index: int


@cache_per_grammar
def compute_shortest_yields(grammar: Grammar) -> Mapping[str, ShortestYield]:
    """Return the shortest yield of each productive nonterminal, in order of increasing length."""
    rules, symbol_uses = grammar.rules, index_symbol_uses(grammar)
    # For each rule: the occurrences of nonterminals without a result, and the length of the rest.
    pending_counts = [0] * len(rules)
    for symbol, rule_indices in symbol_uses.items():
        if isinstance(symbol, str):
            for index in rule_indices:
                pending_counts[index] += 1
    lengths = [len(rule.rhs) - count for rule, count in zip(rules, pending_counts, strict=True)]
    # Only a rule that improves on the best one of its nonterminal so far enters the heap.
    best_entries: dict[str, tuple[int, int]] = {}
    for index, count in enumerate(pending_counts):
        if not count:
            entry, lhs = (lengths[index], index), rules[index].lhs
            if lhs not in best_entries or entry < best_entries[lhs]:
                best_entries[lhs] = entry
    heap = sorted(best_entries.values())
    shortest_yields: dict[str, ShortestYield] = {}
    while heap:
        length, rule_index = heapq.heappop(heap)
        lhs = rules[rule_index].lhs
        if lhs in shortest_yields:
            continue
        shortest_yields[lhs] = ShortestYield(length, rule_index)
        for index in symbol_uses.get(lhs, ()):
            lengths[index] += length
            pending_counts[index] -= 1
            if not pending_counts[index]:
                entry, parent = (lengths[index], index), rules[index].lhs
                if parent not in best_entries or entry < best_entries[parent]:
                    best_entries[parent] = entry
                    heapq.heappush(heap, entry)
    return shortest_yields
