"""The augmented, integer-coded form of a grammar."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from functools import cached_property
from heapq import heapify, heappop, heappush
from typing import NamedTuple, Self

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Symbol, Terminal, Tree
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields

END_MARKER = 0
"""The terminal that follows every sentence. Its length is 0."""

START_RULE = 0
"""The rule of the augmented start symbol, which derives the start symbol and `END_MARKER`."""

_NO_POSITION = -1

_ERROR_TOKEN_LENGTH = 50
"""The length that the token of error recovery counts as, so that shortest yields avoid it."""


class ShortestContext(NamedTuple):
    """The shortest context of a nonterminal in a sentence.

    `length` counts the tokens outside the nonterminal. In that context the nonterminal is the
    child at `position` of a node for `rule`.
    """

    length: int
    rule: int
    position: int


class NonemptyYield(NamedTuple):
    """The length and the parse tree of the shortest nonempty string that a symbol derives."""

    length: int
    tree: Tree | str


class IndexedGrammar:
    """The rules of `grammar` with `rule_indices`, which must all be useful.

    Symbols and rules are integers. A `rule` is an index into `lhs` and `rhs`, whereas a
    `rule_index` refers to the source grammar.

    Attributes:
        grammar: The source grammar.
        symbols: The source symbol of each integer: terminals, `augmented_start`, nonterminals.
        terminal_count: The symbols below this number are terminals, including `END_MARKER`.
        source_rule_indices: The index of each rule in `grammar`, and -1 for `START_RULE`.
        min_lengths: The length of the shortest string that each symbol derives.
        shortest_trees: A parse tree of that string. Subtrees are shared, so a tree can have
            exponentially many nodes and must not be traversed without a limit.

    Raises:
        OutOfBudgetError: `budget` expired during construction.
    """

    def __init__(
        self, grammar: Grammar, rule_indices: Sequence[int], budget: Budget = UNLIMITED
    ) -> None:
        budget.raise_if_expired()
        self.grammar = grammar
        self.source_rule_indices = [-1, *rule_indices]
        reduced = Grammar(grammar.start, tuple(grammar.rules[index] for index in rule_indices))
        self.symbols: list[Symbol] = [Terminal(""), *reduced.terminals, "", *reduced.nonterminals]
        self.terminal_count = len(reduced.terminals) + 1
        self.augmented_start = self.terminal_count
        symbol_ids = {symbol: symbol_id for symbol_id, symbol in enumerate(self.symbols)}
        start_rhs = (symbol_ids[grammar.start], END_MARKER) if reduced.rules else (END_MARKER,)
        budget.raise_if_expired()
        self.lhs = [self.augmented_start]
        self.rhs: list[tuple[int, ...]] = [start_rhs]
        for source_rule in reduced.rules:
            self.lhs.append(symbol_ids[source_rule.lhs])
            self.rhs.append(tuple([symbol_ids[symbol] for symbol in source_rule.rhs]))
        self.rules_by_lhs: list[list[int]] = [[] for _ in self.symbols]
        for rule, lhs in enumerate(self.lhs):
            self.rules_by_lhs[lhs].append(rule)
        budget.raise_if_expired()

        self.min_lengths = [1] * len(self.symbols)
        self.min_lengths[END_MARKER] = 0
        self.shortest_trees: list[Tree | str] = [""] * len(self.symbols)
        for terminal in reduced.terminals:
            self.shortest_trees[symbol_ids[terminal]] = terminal.word
        measured = reduced
        if grammar.declarations and grammar.declarations.error_word:
            error_token = Terminal(grammar.declarations.error_word)
            if error_token in symbol_ids:
                self.min_lengths[symbol_ids[error_token]] = _ERROR_TOKEN_LENGTH
                measured = _lengthen_error_rules(reduced, error_token)
        # Children precede their parents in the order of `compute_shortest_yields`.
        for name, shortest in compute_shortest_yields(measured).items():
            budget.raise_if_expired()
            symbol = symbol_ids[name]
            self.min_lengths[symbol] = shortest.length
            self.shortest_trees[symbol] = self.build_shortest_node(shortest.rule_index + 1, {})
        nonterminals = range(self.augmented_start + 1, len(self.symbols))
        self.nullable = {symbol for symbol in nonterminals if self.min_lengths[symbol] == 0}
        budget.raise_if_expired()

    def build_reversed(self) -> Self:
        """Return a copy with reversed right-hand sides, for proofs. Its trees are not reversed."""
        reversed_grammar = copy(self)
        reversed_grammar.rhs = [self.rhs[START_RULE], *(rhs[::-1] for rhs in self.rhs[1:])]
        return reversed_grammar

    def compute_min_length(self, symbols: Sequence[int]) -> int:
        """Return the length of the shortest string that `symbols` derives."""
        length = 0
        for symbol in symbols:
            length += self.min_lengths[symbol]
        return length

    def build_node(self, rule: int, children: Sequence[Tree | str]) -> Tree:
        """Return a node for `rule`, with the label and rule index of the source grammar."""
        rule_index = self.source_rule_indices[rule]
        return Tree(self.grammar.rules[rule_index].lhs, children, rule_index)

    def build_shortest_node(self, rule: int, fixed_children: Mapping[int, Tree | str]) -> Tree:
        """Return a node with `fixed_children` at their positions, and shortest trees elsewhere."""
        children = [
            fixed_children.get(position, self.shortest_trees[symbol])
            for position, symbol in enumerate(self.rhs[rule])
        ]
        return self.build_node(rule, children)

    def build_sentence_tree(self, subtree: Tree) -> Tree:
        """Return the parse tree of a shortest sentence that contains `subtree`."""
        tree = subtree
        while (context := self._shortest_contexts_by_name[tree.label]).rule != START_RULE:
            tree = self.build_shortest_node(context.rule, {context.position: tree})
        return tree

    @cached_property
    def shortest_contexts(self) -> Mapping[int, ShortestContext]:
        """The shortest context of each nonterminal, computed with Dijkstra's algorithm."""
        contexts: dict[int, ShortestContext] = {}
        heap = [(0, START_RULE, 0, self.augmented_start)]
        while heap:
            length, parent_rule, position, symbol = heappop(heap)
            if symbol in contexts:
                continue
            contexts[symbol] = ShortestContext(length, parent_rule, position)
            for rule in self.rules_by_lhs[symbol]:
                sentence_length = length + self.compute_min_length(self.rhs[rule])
                for position, child in enumerate(self.rhs[rule]):
                    if child >= self.terminal_count and child not in contexts:
                        context_length = sentence_length - self.min_lengths[child]
                        heappush(heap, (context_length, rule, position, child))
        return contexts

    @cached_property
    def _shortest_contexts_by_name(self) -> Mapping[Symbol, ShortestContext]:
        return {self.symbols[symbol]: context for symbol, context in self.shortest_contexts.items()}

    @cached_property
    def nonempty_yields(self) -> Mapping[int, NonemptyYield]:
        """The shortest nonempty yield of each symbol that has one."""
        yields = {
            symbol: NonemptyYield(length, self.shortest_trees[symbol])
            for symbol, length in enumerate(self.min_lengths)
            if symbol not in self.nullable
        }
        # A rule with only nullable symbols has a nonempty yield as soon as one of them has one.
        uses_in_nullable_rules: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        heap = []
        for lhs in self.nullable:
            for rule in self.rules_by_lhs[lhs]:
                if length := self.compute_min_length(self.rhs[rule]):
                    heap.append((length, rule, _NO_POSITION))
                else:
                    for position, symbol in enumerate(self.rhs[rule]):
                        uses_in_nullable_rules[symbol].append((rule, position))
        heapify(heap)
        while heap:
            length, rule, position = heappop(heap)
            lhs = self.lhs[rule]
            if lhs in yields:
                continue
            fixed_children = {}
            if position != _NO_POSITION:
                fixed_children[position] = yields[self.rhs[rule][position]].tree
            yields[lhs] = NonemptyYield(length, self.build_shortest_node(rule, fixed_children))
            for parent_rule, parent_position in uses_in_nullable_rules[lhs]:
                heappush(heap, (length, parent_rule, parent_position))
        return yields


def _lengthen_error_rules(grammar: Grammar, error_token: Terminal) -> Grammar:
    """Return `grammar` with `_ERROR_TOKEN_LENGTH` copies of each occurrence of `error_token`."""
    rules = []
    for rule in grammar.rules:
        padding = (error_token,) * (rule.rhs.count(error_token) * (_ERROR_TOKEN_LENGTH - 1))
        rules.append(rule._replace(rhs=rule.rhs + padding) if padding else rule)
    return Grammar(grammar.start, tuple(rules))
