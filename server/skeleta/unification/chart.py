"""A left-corner chart parser for feature grammars.

The backbone filters the chart: a constituent is built only if the words before it predict its name
and the next word can follow that name. Features flow bottom-up only, as in NLTK, so the label of a
constituent does not depend on its context, and constituents with equal labels and spans are packed.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import pairwise

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.features import FeatureGrammar
from skeleta.limits import MAX_CHART_MEGABYTES, MAX_FEATURE_TABLE_ENTRIES, MAX_SENTENCE_LENGTH
from skeleta.unification.automaton import FeatureAutomaton, Label, State
from skeleta.unification.builder import GraphBuilder
from skeleta.unification.forest import Edge, ForestNode, PackedForest
from skeleta.unification.graph import FrozenGraph, freeze_graph
from skeleta.unification.instantiation import Instantiation

_EDGES_PER_MEGABYTE = 5_000

type _Relation = Mapping[Symbol, Iterable[Symbol]]
type _WaitingSequences = dict[Symbol, list[tuple[ForestNode[State], int]]]
"""The sequences that end at one position, each with its origin, by the next symbol."""


def parse_words(
    grammar: FeatureGrammar, words: Sequence[str], start: str, budget: Budget, max_clashes: int = 0
) -> PackedForest:
    """Return the trees of `words` under `start` that have at most `max_clashes` clashes.

    Raises:
        OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
        LimitError: The sentence or its chart exceeds a limit.
    """
    MAX_SENTENCE_LENGTH.check_size(len(words))
    key = _ChartParser, start, max_clashes
    parser: _ChartParser | None = grammar.analysis_cache.get(key)
    # Each sentence may use at least half of the limit, whatever was parsed before it.
    if parser is None or 2 * parser.automaton.entry_count > MAX_FEATURE_TABLE_ENTRIES.maximum:
        parser = grammar.analysis_cache[key] = _ChartParser(grammar, start, max_clashes, budget)
    root_graph = build_root_graph(grammar, start)
    roots = [
        node
        for node in parser.find_spanning_constituents(words, budget)
        if parser.automaton.count_root_clashes(node.value, root_graph) <= max_clashes
    ]
    return PackedForest(roots, budget)


def build_root_graph(grammar: FeatureGrammar, start: str) -> FrozenGraph:
    """Return the graph with which the root of a tree of `start` must unify."""
    return freeze_graph(GraphBuilder().build_category(grammar.get_root_category(start)))


def _compute_closure(symbols: Iterable[Symbol], relation: _Relation) -> frozenset[Symbol]:
    queue = list(symbols)
    closure = set(queue)
    for symbol in queue:
        for successor in relation.get(symbol, ()):
            if successor not in closure:
                closure.add(successor)
                queue.append(successor)
    return frozenset(closure)


class _BackboneFilter:
    """The left-corner and follow relations of a backbone. Each method is memoized."""

    def __init__(self, backbone: Grammar, start: str) -> None:
        self._start = start
        self._nullable = nullable = compute_nullable(backbone)
        self._left_corners = defaultdict[Symbol, set[Symbol]](set)
        self._left_parents = defaultdict[Symbol, set[Symbol]](set)
        self._right_corners = defaultdict[Symbol, set[Symbol]](set)
        self._predecessors = defaultdict[Symbol, set[Symbol]](set)
        for lhs, rhs, _ in backbone.rules:
            for symbol in rhs:
                self._left_parents[symbol].add(lhs)
                if isinstance(symbol, str):
                    self._left_corners[lhs].add(symbol)
                if symbol not in nullable:
                    break
            for symbol in reversed(rhs):
                if isinstance(symbol, str):
                    self._right_corners[lhs].add(symbol)
                if symbol not in nullable:
                    break
            for predecessor, symbol in pairwise(rhs):
                if isinstance(predecessor, str):
                    self._predecessors[symbol].add(predecessor)
        self.find_predicted = cache(self._find_predicted)
        self.find_lookahead = cache(self._find_lookahead)

    def _find_predicted(self, symbols: frozenset[Symbol]) -> frozenset[Symbol]:
        """Return the nonterminals that can start one of `symbols`."""
        return _compute_closure(symbols, self._left_corners)

    def _find_lookahead(self, word: str | None) -> tuple[frozenset[Symbol], frozenset[Symbol]]:
        """Return the symbols that can start with `word`, and those that it can follow.

        A `word` of None is the end of the sentence.
        """
        if word is None:
            return frozenset(), _compute_closure([self._start], self._right_corners)
        starters = _compute_closure([Terminal(word)], self._left_parents)
        # Any nullable symbol may stand before the word, which is a safe approximation.
        followers = *starters, *self._nullable
        adjacent = {name for symbol in followers for name in self._predecessors.get(symbol, ())}
        return starters, _compute_closure(adjacent, self._right_corners)


class _ChartParser:
    """The tables for one start symbol. Empty constituents are shared by all positions."""

    def __init__(
        self, grammar: FeatureGrammar, start: str, max_clashes: int, budget: Budget
    ) -> None:
        self._start = start
        useful_rules = find_useful_rules(grammar.backbone, [start])
        self.automaton = FeatureAutomaton(grammar, useful_rules, max_clashes)
        self._terminals = frozenset(grammar.terminals)
        self._filter = _BackboneFilter(grammar.backbone, start)
        instantiation = Instantiation(self.automaton)
        instantiation.extend(budget)
        self._empty_sequences = instantiation.sequences.get(0, {})
        self._empty_constituents = instantiation.constituents.get(0, {})

    def find_spanning_constituents(
        self, words: Sequence[str], budget: Budget
    ) -> list[ForestNode[Label]]:
        """Return the constituents of the start symbol that cover all `words`."""
        if not words:
            return self._empty_constituents.get(self._start, [])
        if not self._terminals.issuperset(map(Terminal, words)):
            return []
        waiting: list[_WaitingSequences] = [{}]
        predicted = [self._filter.find_predicted(frozenset([self._start]))]
        edge_count = 0
        for end, word in enumerate(words, 1):
            column = _Column(*self._filter.find_lookahead(words[end] if end < len(words) else None))
            column.add_constituent(self.automaton.get_label(Terminal(word)), end - 1, ())
            self._fill_column(column, waiting, predicted, budget)
            waiting.append(column.waiting)
            predicted.append(self._filter.find_predicted(frozenset(column.waiting)))
            edge_count += column.edge_count
            MAX_CHART_MEGABYTES.check_size(edge_count // _EDGES_PER_MEGABYTE)
        return [
            node
            for (label, origin), node in column.constituents.items()
            if origin == 0 and label.symbol == self._start
        ]

    def _fill_column(
        self,
        column: _Column,
        waiting: Sequence[_WaitingSequences],
        predicted: Sequence[frozenset[Symbol]],
        budget: Budget,
    ) -> None:
        def combine_nodes(left: ForestNode[State], origin: int, right: ForestNode[Label]) -> None:
            """Test the lookahead first, since that is much cheaper than a unification."""
            if (symbol := left.value.second_symbol) is None:
                is_viable = left.value.rule.lhs in column.finishers
            else:
                is_viable = symbol in column.starters or symbol in self._empty_constituents
            if is_viable and (state := advance_state(left.value, right.value, budget)):
                column.add_sequence(state, origin, (left, right))

        advance_state = self.automaton.advance_state
        while column.new_constituents or column.new_sequences:
            budget.raise_if_expired()
            if column.new_sequences:
                left, origin, symbol = column.new_sequences.popleft()
                if symbol in column.starters:
                    column.waiting.setdefault(symbol, []).append((left, origin))
                for right in self._empty_constituents.get(symbol, ()):
                    combine_nodes(left, origin, right)
            else:
                right, start = column.new_constituents.popleft()
                for left, origin in waiting[start].get(right.value.symbol, ()):
                    combine_nodes(left, origin, right)
                for left in self._empty_sequences.get(right.value.symbol, ()):
                    if left.value.rule.lhs in predicted[start]:
                        combine_nodes(left, start, right)


class _Column:
    """The non-empty constituents and sequences that end at one position.

    Args:
        starters: The symbols that can start with the next word.
        finishers: The nonterminals that the next word can follow.
    """

    def __init__(self, starters: frozenset[Symbol], finishers: frozenset[Symbol]) -> None:
        self.starters = starters
        self.finishers = finishers
        self.constituents: dict[tuple[Label, int], ForestNode[Label]] = {}
        self._sequences: dict[tuple[State, int], ForestNode[State]] = {}
        self.new_constituents = deque[tuple[ForestNode[Label], int]]()
        self.new_sequences = deque[tuple[ForestNode[State], int, Symbol]]()
        self.waiting: _WaitingSequences = {}
        self.edge_count = 0

    def add_sequence(self, state: State, origin: int, edge: Edge) -> None:
        self.edge_count += 1
        if node := self._sequences.get((state, origin)):
            node.edges.append(edge)
            return
        node = self._sequences[state, origin] = ForestNode(state, [edge])
        if state.next_symbol is not None:
            self.new_sequences.append((node, origin, state.next_symbol))
        for label in state.completions:
            self.add_constituent(label, origin, (node,))

    def add_constituent(self, label: Label, origin: int, edge: Edge) -> None:
        if node := self.constituents.get((label, origin)):
            node.edges.append(edge)
        else:
            node = self.constituents[label, origin] = ForestNode(label, [edge])
            self.new_constituents.append((node, origin))
