"""A chart parser that decides whether a rule's left-hand side derives its right-hand side.

Each right-hand side is parsed as a sentential form, from right to left and without the rule itself,
over a trie of all right-hand sides.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol, cache_per_grammar
from skeleta.grammar.analysis.dependencies import build_dependency_graph
from skeleta.grammar.graph import find_sccs


@dataclass(slots=True, eq=False, repr=False)
class _TrieNode:
    """A prefix of some right-hand sides, with the rules whose right-hand side ends here."""

    children: dict[Symbol, _TrieNode] = field(default_factory=dict)
    rule_indices: list[int] = field(default_factory=list)


type _Derivation = tuple[_Derivation, _Derivation] | int | None
"""The rule indices of a derivation, as a rope: a pair is a concatenation, and None is empty."""

type _Column = dict[Symbol, dict[int, _Derivation]]
"""For one start position, the end positions of each symbol's constituents."""


def iter_derivable_rules(
    grammar: Grammar, rule_indices: Sequence[int], budget: Budget
) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Yield each of `rule_indices` that the others derive, with the rules of one derivation.

    The rules at `rule_indices` must be distinct.
    """
    trie = _TrieNode()
    nonlexical_indices: defaultdict[str, set[int]] = defaultdict(set)
    for index in rule_indices:
        budget.raise_if_expired()
        lhs, rhs, _ = grammar.rules[index]
        if not grammar.rule_indices_by_lhs.keys().isdisjoint(rhs):
            nonlexical_indices[lhs].add(index)
        node = trie
        for symbol in rhs:
            if symbol not in node.children:
                node.children[symbol] = _TrieNode()
            node = node.children[symbol]
        node.rule_indices.append(index)

    shared_parser = _SententialParser(grammar, trie, None, budget)
    for index in rule_indices:
        lhs, rhs, _ = grammar.rules[index]
        # A derivation must start with another rule of `lhs` that has a nonterminal to expand.
        if rhs == (lhs,) or nonlexical_indices[lhs] <= {index}:
            continue
        parser = shared_parser
        if index in shared_parser.epsilon_rule_indices:
            parser = _SententialParser(grammar, trie, index, budget)
        if (derivation := parser.derive_rule(index)) is not None:
            yield index, _list_rule_indices(derivation)


@cache_per_grammar
def _compute_scc_levels(grammar: Grammar) -> Mapping[Symbol, int]:
    """Number the symbols so that no derivation from a symbol contains one with a higher number."""
    components = find_sccs(build_dependency_graph(grammar))
    return {symbol: level for level, component in enumerate(components) for symbol in component}


class _SententialParser:
    """A parser whose ε-derivations are computed once, without the rule at `excluded_index`.

    Attributes:
        epsilon_rule_indices: The rules that those ε-derivations use.
    """

    def __init__(
        self, grammar: Grammar, trie: _TrieNode, excluded_index: int | None, budget: Budget
    ) -> None:
        self._rules = grammar.rules
        self._levels = _compute_scc_levels(grammar)
        self._budget = budget
        self._epsilon_derivations: dict[Symbol, _Derivation] = {}
        # For each symbol, the trie nodes that it leads to after a nullable prefix.
        self._left_corners: dict[Symbol, list[tuple[_TrieNode, _Derivation]]] = defaultdict(list)
        self.epsilon_rule_indices: set[int] = set()

        agenda: list[tuple[_TrieNode, _Derivation]] = [(trie, None)]
        for node, derivation in agenda:
            budget.raise_if_expired()
            for index in node.rule_indices:
                lhs = self._rules[index].lhs
                if index != excluded_index and lhs not in self._epsilon_derivations:
                    self.epsilon_rule_indices.add(index)
                    self._epsilon_derivations[lhs] = completed = (index, derivation)
                    for next_node, prefix in self._left_corners[lhs]:
                        agenda.append((next_node, (prefix, completed)))
            for symbol, child in node.children.items():
                self._left_corners[symbol].append((child, derivation))
                if symbol in self._epsilon_derivations:
                    agenda.append((child, (derivation, self._epsilon_derivations[symbol])))

    def derive_rule(self, rule_index: int) -> _Derivation:
        """Return a derivation of the rule at `rule_index` that does not use it, or None."""
        lhs, rhs, _ = self._rules[rule_index]
        if not rhs:
            return self._epsilon_derivations.get(lhs)
        chart: dict[int, _Column] = {len(rhs): {}}
        for start in reversed(range(len(rhs))):
            chart[start] = self._compute_column(rule_index, start, chart)
        return chart[0].get(lhs, {}).get(len(rhs))

    def _compute_column(self, rule_index: int, start: int, chart: dict[int, _Column]) -> _Column:
        """Return the constituents that begin at `start` of the rule, given all later columns."""
        rule = self._rules[rule_index]
        first_symbol = rule.rhs[start]
        max_level = self._levels[rule.lhs]
        column: _Column = {first_symbol: {start + 1: None}}
        agenda = [
            (node, start + 1, prefix) for node, prefix in self._left_corners.get(first_symbol, ())
        ]
        visited_items = set()
        for node, end, derivation in agenda:
            if (node, end) in visited_items:
                continue
            visited_items.add((node, end))
            for index in node.rule_indices:
                lhs = self._rules[index].lhs
                if (
                    self._levels[lhs] > max_level
                    or index == rule_index
                    or end in column.get(lhs, ())
                ):
                    continue
                self._budget.raise_if_expired()
                column.setdefault(lhs, {})[end] = completed = (index, derivation)
                for next_node, prefix in self._left_corners[lhs]:
                    agenda.append((next_node, end, (prefix, completed)))
            if children := node.children:
                for symbol in _iter_intersection(children, chart[end]):
                    for next_end, child in chart[end][symbol].items():
                        agenda.append((children[symbol], next_end, (derivation, child)))
                for symbol in _iter_intersection(children, self._epsilon_derivations):
                    child = self._epsilon_derivations[symbol]
                    agenda.append((children[symbol], end, (derivation, child)))
        return column


def _iter_intersection(first: Collection[Symbol], second: Collection[Symbol]) -> Iterator[Symbol]:
    """Yield the common symbols in the smaller collection's order, which hashing does not affect."""
    smaller, larger = (first, second) if len(first) < len(second) else (second, first)
    return filter(larger.__contains__, smaller)  # The inner loop of the parser: no Python frames.


def _list_rule_indices(derivation: _Derivation) -> tuple[int, ...]:
    """Return the distinct rules of `derivation`, top-down and from left to right."""
    rule_indices: dict[int, None] = {}
    visited_ids: set[int] = set()
    stack = [derivation]
    while stack:
        item = stack.pop()
        if isinstance(item, int):
            rule_indices[item] = None
        elif item and id(item) not in visited_ids:
            visited_ids.add(id(item))
            stack += reversed(item)
    return tuple(rule_indices)
