"""An admissible A* heuristic: a lower bound on the tokens outside a suffix of an LR stack."""

from collections.abc import Mapping
from heapq import heappop, heappush
from typing import NamedTuple

from skeleta.ambiguity.lr.product_parser import Stack
from skeleta.lr.lalr import LalrAutomaton


class LengthBounds(NamedTuple):
    """Lower bounds on the number of tokens that a sentence has outside a stack suffix.

    Attributes:
        context_lengths: For each kernel item of the top state, the tokens to the left of the stack
            and those after the item's rule.
        min_context_length: The minimum of `context_lengths`.
        min_completion_length: The same minimum, including the symbols after each item's dot.
    """

    context_lengths: Mapping[int, int]
    min_context_length: int
    min_completion_length: int


class LengthHeuristic:
    """Computes the `LengthBounds` of a stack from the cached bounds of its longest prefix."""

    def __init__(self, automaton: LalrAutomaton) -> None:
        self._automaton = automaton
        self._grammar = automaton.grammar
        self._bounds_cache: dict[Stack, LengthBounds] = {}
        self._left_corner_cache: dict[int, Mapping[int, int]] = {}
        self._suffix_lengths: list[int] = []
        """The minimum number of tokens after the dot of each item."""
        for rhs in self._grammar.rhs:
            suffix_length = self._grammar.compute_min_length(rhs)
            self._suffix_lengths.append(suffix_length)
            for symbol in rhs:
                suffix_length -= self._grammar.min_lengths[symbol]
                self._suffix_lengths.append(suffix_length)

    def compute_bounds(self, stack: Stack) -> LengthBounds:
        cache = self._bounds_cache
        if (bounds := cache.get(stack)) is not None:
            return bounds
        cached_size = len(stack) - 1
        while cached_size and stack[:cached_size] not in cache:
            cached_size -= 1
        for size in range(cached_size + 1, len(stack) + 1):
            kernel = self._automaton.kernels[stack[size - 1]]
            if size == 1:
                lengths = {item: self._compute_bottom_context_length(item) for item in kernel}
            else:
                lengths_below = cache[stack[: size - 1]].context_lengths
                lengths = {
                    item: self._compute_context_length(item, lengths_below) for item in kernel
                }
            completion_length = min(
                length + self._suffix_lengths[item] for item, length in lengths.items()
            )
            cache[stack[:size]] = LengthBounds(lengths, min(lengths.values()), completion_length)
        return cache[stack]

    def _compute_bottom_context_length(self, item: int) -> int:
        """Return the bound for `item` of the bottom state, whose prefix is outside the stack."""
        rule = self._automaton.item_rules[item]
        rule_length = self._suffix_lengths[self._automaton.initial_items[rule]]
        prefix_length = rule_length - self._suffix_lengths[item]
        return self._grammar.shortest_contexts[self._grammar.lhs[rule]].length + prefix_length

    def _compute_context_length(self, item: int, lengths_below: Mapping[int, int]) -> int:
        """Return the bound for `item`, given the context lengths of the state below it."""
        if item - 1 in lengths_below:
            return lengths_below[item - 1]
        # The item was predicted, so its left-hand side is a left corner of a parent's next symbol.
        lhs = self._grammar.lhs[self._automaton.item_rules[item]]
        candidates = []
        for parent_item, parent_length in lengths_below.items():
            distances = self._compute_left_corners(self._automaton.next_symbols[parent_item])
            if lhs in distances:
                suffix_length = self._suffix_lengths[parent_item + 1]
                candidates.append(parent_length + suffix_length + distances[lhs])
        return min(candidates)

    def _compute_left_corners(self, goal: int) -> Mapping[int, int]:
        """Map each nonterminal that can start `goal` to the fewest tokens that complete `goal`."""
        if goal in self._left_corner_cache:
            return self._left_corner_cache[goal]
        grammar = self._grammar
        distances: dict[int, int] = {}
        heap = [(0, goal)]
        while heap:
            distance, symbol = heappop(heap)
            if symbol < grammar.terminal_count or symbol in distances:
                continue
            distances[symbol] = distance
            for rule in grammar.rules_by_lhs[symbol]:
                if rhs := grammar.rhs[rule]:
                    suffix_length = self._suffix_lengths[self._automaton.initial_items[rule] + 1]
                    heappush(heap, (distance + suffix_length, rhs[0]))
        self._left_corner_cache[goal] = distances
        return distances
