"""Find the rules whose right-hand side matches a sequence of symbol sets."""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import Any

from skeleta.grammar import Grammar, Rhs, Symbol, cache_per_grammar

type SymbolSet = frozenset[Symbol]

type _TriesByRank = dict[int, Any]
"""For each rank k: k levels of dictionaries keyed by symbol, which end in lists of rule indices."""


class RhsTrie:
    """The right-hand sides of `grammar`, in one trie for each rank."""

    def __init__(self, grammar: Grammar) -> None:
        self._rules = grammar.rules
        self._forward_tries = _build_tries(rule.rhs for rule in grammar.rules)

    @cached_property
    def _backward_tries(self) -> _TriesByRank:
        return _build_tries(rule.rhs[::-1] for rule in self._rules)

    def find_matching_rules(self, choices: Sequence[Collection[Symbol] | None]) -> list[int]:
        """Return the indices of the rules with `rhs[i] in choices[i]` at every position i.

        A choice of `None` matches any symbol.
        """
        tries = self._forward_tries
        if choices and choices[0] is None:
            # Starting with a wildcard would visit every rule of this rank.
            tries, choices = self._backward_tries, choices[::-1]
        if len(choices) not in tries:
            return []
        nodes = [tries[len(choices)]]
        for choice in choices:
            if choice is None:
                nodes = [child for node in nodes for child in node.values()]
            else:
                # Iterate over the smaller of the two collections.
                nodes = [
                    node[symbol]
                    for node in nodes
                    for symbol in (choice if len(choice) < len(node) else node)
                    if symbol in node and symbol in choice
                ]
        return [index for rule_indices in nodes for index in rule_indices]

    def find_matching_lhs(self, choices: Sequence[Collection[Symbol]]) -> SymbolSet:
        """Return the left-hand sides of the matching rules: one subset automaton transition."""
        return frozenset([self._rules[index].lhs for index in self.find_matching_rules(choices)])


@cache_per_grammar
def build_rhs_trie(grammar: Grammar) -> RhsTrie:
    """Return the cached `RhsTrie` of `grammar`."""
    return RhsTrie(grammar)


def _build_tries(rhs_list: Iterable[Rhs]) -> _TriesByRank:
    tries: _TriesByRank = {}
    for index, rhs in enumerate(rhs_list):
        node: dict[Any, Any] = tries
        key: int | Symbol = len(rhs)
        for symbol in rhs:
            node = node.setdefault(key, {})
            key = symbol
        node.setdefault(key, []).append(index)
    return tries
