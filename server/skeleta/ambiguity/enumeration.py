"""Exhaustive enumeration of the strings that each nonterminal derives.

Strings are generated in order of the length of the shortest sentence that contains them. A string
with two derivations is an ambiguity, and the first one gives a shortest witness. No LR automaton
is needed, which makes this the method for large natural-language grammars with short witnesses.

Rules are binarized. A *node* is a symbol or a prefix of a right-hand side, and a *concatenation*
derives the strings of one node from those of two others. A string is stored as a `str` with one
code point for each terminal, so that concatenation and hashing run in C.
"""

import sys
from collections import defaultdict
from collections.abc import Collection, Iterator
from heapq import heappop, heappush
from itertools import groupby, islice, product
from typing import NamedTuple

from skeleta.ambiguity.scheduler import CostIterator, MemoryLimitError
from skeleta.ambiguity.search_state import SearchState
from skeleta.grammar import Tree
from skeleta.grammar.graph import find_sccs
from skeleta.limits import MAX_WITNESS_NODES

_MAX_BYTES = 150_000_000
_BATCH_SIZE = 4_000

_EPSILON_NODE = -1
"""The node that derives only the empty string."""


class _Concatenation(NamedTuple):
    """The first `dot` symbols of `rule`: node `left` derives all but the last, `right` the last."""

    rule: int
    dot: int
    left: int
    right: int


class _Backpointer(NamedTuple):
    """The derivation of a string: `concatenation`, with `split` tokens from its left node."""

    concatenation: _Concatenation
    split: int


def run_enumeration(state: SearchState) -> CostIterator:
    """Record ambiguities in `state` in order of length, or a proof if the enumeration ends."""
    yield from _Enumerator(state).run()


class _Enumerator:
    def __init__(self, state: SearchState) -> None:
        self._state = state
        self._grammar = state.grammar
        self._concatenations: list[list[_Concatenation]] = [[] for _ in self._grammar.symbols]
        """The concatenations that derive each node. Prefix nodes are numbered after the symbols."""
        self._context_lengths = [0] * len(self._grammar.symbols)
        """The minimum number of tokens outside each node in a sentence."""
        self._strings: defaultdict[int, dict[int, dict[str, _Backpointer]]] = defaultdict(dict)
        """The first derivation of each string, by node and then by length."""
        self._reported_pairs: set[tuple[_Concatenation, _Concatenation]] = set()
        self._max_string_length = 1
        self._byte_count = 0

    def run(self) -> CostIterator:
        grammar = self._grammar
        leaf_backpointer = _Backpointer(_Concatenation(0, 0, _EPSILON_NODE, _EPSILON_NODE), 0)
        self._strings[_EPSILON_NODE][0] = {"": leaf_backpointer}
        for terminal in range(1, grammar.terminal_count):
            self._strings[terminal][1] = {chr(terminal): leaf_backpointer}

        # A rule is binarized when the enumeration reaches the shortest sentence that uses it.
        pending_rules: list[tuple[int, int]] = []
        for rule in range(1, len(grammar.rhs)):
            rule_length = grammar.compute_min_length(grammar.rhs[rule])
            heappush(pending_rules, (self._get_context_length(rule) + rule_length, rule))
            yield 2
        if not pending_rules or grammar.terminal_count > sys.maxunicode:
            return

        active_nodes: dict[int, None] = {}
        for sentence_length in range(pending_rules[0][0], MAX_WITNESS_NODES.maximum):
            self._state.record_checked_length(sentence_length - 1)
            while pending_rules and pending_rules[0][0] == sentence_length:
                _, rule = heappop(pending_rules)
                nodes = self._binarize_rule(rule)
                active_nodes.update(dict.fromkeys(nodes))
                yield 3 * len(nodes)
            if not pending_rules and self._is_exhausted(sentence_length):
                self._state.record_exhausted_search("listing every sentence")
                return
            for component in self._iter_components(active_nodes):
                length = sentence_length - self._context_lengths[component[0]]
                yield from self._derive_strings(component, length)

    def _get_context_length(self, rule: int) -> int:
        return self._grammar.shortest_contexts[self._grammar.lhs[rule]].length

    def _is_exhausted(self, sentence_length: int) -> bool:
        """Return whether no two stored strings are long enough to form a new one at any node."""
        return sentence_length - max(self._context_lengths) > 2 * self._max_string_length

    def _binarize_rule(self, rule: int) -> list[int]:
        """Add the concatenations of `rule`, and return the nodes that they derive."""
        grammar = self._grammar
        lhs, rhs = grammar.lhs[rule], grammar.rhs[rule]
        self._context_lengths[lhs] = self._get_context_length(rule)
        context_length = self._context_lengths[lhs] + grammar.compute_min_length(rhs[1:])
        left = rhs[0] if len(rhs) > 1 else _EPSILON_NODE
        nodes = [lhs]
        for dot in range(2, len(rhs)):
            context_length -= grammar.min_lengths[rhs[dot - 1]]
            self._concatenations.append([_Concatenation(rule, dot, left, rhs[dot - 1])])
            self._context_lengths.append(context_length)
            left = len(self._concatenations) - 1
            nodes.append(left)
        right = rhs[-1] if rhs else _EPSILON_NODE
        self._concatenations[lhs].append(_Concatenation(rule, len(rhs), left, right))
        return nodes

    def _iter_components(self, nodes: Collection[int]) -> Iterator[list[int]]:
        """Yield the strongly connected components of `nodes`, each after its operands."""

        def get_context_length(node: int) -> int:
            return self._context_lengths[node]

        ordered_nodes = sorted(nodes, key=get_context_length, reverse=True)
        for _, group in groupby(ordered_nodes, get_context_length):
            operands: dict[int, list[int]] = {node: [] for node in group}
            for node, node_operands in operands.items():
                for _, _, left, right in self._concatenations[node]:
                    if left in operands:
                        node_operands.append(left)
                    if right in operands:
                        node_operands.append(right)
            yield from find_sccs(operands)

    def _derive_strings(self, component: list[int], length: int) -> CostIterator:
        """Derive the strings of `length` tokens for `component`, to a fixpoint if it is cyclic."""
        first_node = component[0]
        is_cyclic = len(component) > 1 or any(
            first_node in (left, right) for _, _, left, right in self._concatenations[first_node]
        )
        pair_counts: dict[tuple[int, _Concatenation, int], int] = {}
        needs_pass = True
        while needs_pass:
            needs_pass = False
            for node in component:
                for concatenation in self._concatenations[node]:
                    right_strings = self._strings[concatenation.right]
                    yield 3 + len(right_strings) // 4
                    for right_length in list(right_strings):
                        split = length - right_length
                        left_strings = self._strings[concatenation.left].get(split, ())
                        pair_count = len(left_strings) * len(right_strings[right_length])
                        if pair_count > pair_counts.get((node, concatenation, split), 0):
                            pair_counts[node, concatenation, split] = pair_count
                            needs_pass = is_cyclic
                            backpointer = _Backpointer(concatenation, split)
                            yield from self._concatenate_strings(node, length, backpointer)

    def _concatenate_strings(
        self, node: int, length: int, backpointer: _Backpointer
    ) -> CostIterator:
        """Add the strings that `backpointer` derives to `node`, and record each collision."""
        concatenation, split = backpointer
        pairs = product(
            self._strings[concatenation.left][split],
            self._strings[concatenation.right][length - split],
        )
        strings = self._strings[node].setdefault(length, {})
        # Hot path: a batch is concatenated and inserted without a Python-level loop.
        while batch := dict.fromkeys(map("".join, islice(pairs, _BATCH_SIZE)), backpointer):
            for string in sorted(batch.keys() & strings.keys()):
                previous = batch[string] = strings[string]
                competing_pair = previous.concatenation, concatenation
                if previous != backpointer and competing_pair not in self._reported_pairs:
                    self._reported_pairs.add(competing_pair)
                    yield from self._state.record_ambiguity(
                        self._build_tree(string, previous), self._build_tree(string, backpointer)
                    )
            strings.update(batch)
            self._max_string_length = max(self._max_string_length, length)
            self._byte_count += 300 + len(batch) * (110 + 2 * length)
            if self._byte_count > _MAX_BYTES:
                raise MemoryLimitError
            yield 5 + len(batch) // 2

    def _build_tree(self, string: str, backpointer: _Backpointer) -> Tree:
        """Return the tree of `string`. A prefix node is completed with shortest subtrees."""
        grammar = self._grammar
        subtrees: dict[tuple[int, str], Tree | str] = {}
        stack = [(_EPSILON_NODE, string, backpointer)]
        while stack:
            node, node_string, node_backpointer = stack[-1]
            children = self._split_string(node_string, node_backpointer)
            has_pending_children = False
            for symbol, substring in children:
                if symbol < grammar.terminal_count or not substring:
                    subtrees[symbol, substring] = grammar.shortest_trees[symbol]
                elif (symbol, substring) not in subtrees:
                    child_backpointer = self._strings[symbol][len(substring)][substring]
                    stack.append((symbol, substring, child_backpointer))
                    has_pending_children = True
            if not has_pending_children:
                child_trees = {position: subtrees[child] for position, child in enumerate(children)}
                tree = grammar.build_shortest_node(node_backpointer.concatenation.rule, child_trees)
                subtrees[node, node_string] = tree
                stack.pop()
        return tree

    def _split_string(self, string: str, backpointer: _Backpointer) -> list[tuple[int, str]]:
        """Return the symbols that `backpointer` covers, each with its substring of `string`."""
        children = []
        concatenation, split = backpointer
        while concatenation.dot:
            children.append((concatenation.right, string[split:]))
            string = string[:split]
            if concatenation.dot == 2:
                children.append((concatenation.left, string))
            if concatenation.dot <= 2:
                break
            concatenation, split = self._strings[concatenation.left][split][string]
        return children[::-1]
