"""Decides for each LALR(1) conflict whether two parse trees of a sentence first differ at it."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import NamedTuple, override

from skeleta.ambiguity.lr.length_heuristic import LengthHeuristic
from skeleta.ambiguity.lr.noncanonical_test import run_noncanonical_test
from skeleta.ambiguity.lr.product_parser import SECOND, Configuration, Move, ProductParser
from skeleta.ambiguity.lr.product_search import NoveltyPriority, ProductSearch, SearchNode
from skeleta.ambiguity.scheduler import CostIterator
from skeleta.automata.bitsets import iter_bits
from skeleta.errors import LimitError
from skeleta.grammar import Tree
from skeleta.limits import MAX_WITNESS_NODES
from skeleta.lr.examples import ANY_TERMINAL, Example, ExampleBuilder
from skeleta.lr.lalr import SHIFT, Conflict
from skeleta.lr.tables import LalrTables

_INITIAL_COST_LIMIT = 3_000
_COST_LIMIT_GROWTH = 4
_ROUND_COUNT = 8
"""Each round restarts the methods on the open conflicts, with a higher limit and stack depth."""

_MAX_CONTEXTS = 8
"""How many contexts of two subtrees are tried, if precedence excludes the sentence's trees."""

type _ActionPair = tuple[int, int, int]
"""The `state`, `rule` and `conflicting_rule` of a `Conflict`."""


class ConflictWitness(NamedTuple):
    """A sentence with two `trees`, which take the conflict's `rule` and `conflicting_rule`."""

    example: Example
    trees: tuple[Tree, Tree]


class ConflictClassifier:
    """Searches the product parser from each conflict of `tables`, on each of its lookaheads.

    Attributes:
        witnesses: The witness of a pair of actions and a terminal.
        open_lookaheads: For each pair of actions, the terminals with neither witness nor proof.
    """

    def __init__(self, tables: LalrTables, examples: ExampleBuilder) -> None:
        self.tables = tables
        self.examples = examples
        self.parser = ProductParser(tables.automaton)
        self.heuristic = LengthHeuristic(tables.automaton)
        self.witnesses: dict[tuple[_ActionPair, int], ConflictWitness] = {}
        self.open_lookaheads = {
            (state, rule, conflicting_rule): (
                0 if tables.are_copies(rule, conflicting_rule) else lookahead
            )
            for state, rule, conflicting_rule, lookahead in tables.automaton.conflicts
        }

    @property
    def is_complete(self) -> bool:
        return not any(self.open_lookaheads.values())

    def run(self) -> CostIterator:
        """Classify conflicts until none is open, or the methods have reached their limits."""
        yield from self.parser.build_tables()
        # The first state of each pair of rules comes first, so that each pair gets a result early.
        counts: Counter[tuple[int, int]] = Counter()
        ranks = {}
        for pair in sorted(
            self.open_lookaheads, key=lambda pair: self.examples.get_distance(pair[0])
        ):
            ranks[pair] = counts[pair[1:]]
            counts[pair[1:]] += 1
        pairs = sorted(ranks, key=ranks.__getitem__)
        for round_index in range(_ROUND_COUNT):
            cost_limit = _INITIAL_COST_LIMIT * _COST_LIMIT_GROWTH**round_index
            for pair in pairs:
                for method in self._iter_methods(pair, round_index):
                    yield from _limit_cost(method, cost_limit)

    def _iter_methods(self, pair: _ActionPair, round_index: int) -> Iterator[CostIterator]:
        if self.open_lookaheads[pair]:
            yield _ConflictSearch(self, pair, None).run()
        if self.open_lookaheads[pair]:
            novelty = NoveltyPriority(self.parser, self.heuristic, seed=round_index)
            yield _ConflictSearch(self, pair, novelty).run()
        if self.open_lookaheads[pair]:
            yield self._prove_unambiguous(pair, max_depth=round_index + 2)

    def _prove_unambiguous(self, pair: _ActionPair, max_depth: int) -> CostIterator:
        for depth in range(1, max_depth + 1):
            for terminal in iter_bits(self.open_lookaheads[pair]):
                conflict = Conflict(*pair, 1 << terminal)
                if (yield from run_noncanonical_test(self.parser, depth, [conflict])):
                    self.open_lookaheads[pair] &= ~conflict.lookahead


class _ConflictSearch(ProductSearch):
    """A search from one pair of actions: A* on the sentence length, or in the order `novelty`."""

    def __init__(
        self, classifier: ConflictClassifier, pair: _ActionPair, novelty: NoveltyPriority | None
    ) -> None:
        super().__init__(classifier.parser, classifier.heuristic)
        self._classifier = classifier
        self._pair = pair
        self._novelty = novelty
        self._goal_lookaheads = 0
        """The terminals that led to a goal. Without a witness, they are not proved unambiguous."""

    def run(self) -> CostIterator:
        open_lookaheads = self._classifier.open_lookaheads
        for cost in self._explore_conflicts([Conflict(*self._pair, open_lookaheads[self._pair])]):
            if not open_lookaheads[self._pair]:
                return
            yield cost
        open_lookaheads[self._pair] &= self._goal_lookaheads

    @override
    def _compute_priority(self, configuration: Configuration, token_count: int) -> float:
        if self._novelty:
            return self._novelty.compute_priority(configuration, token_count)
        return self._estimate_witness_length(configuration, token_count)

    @override
    def _iter_moves(self, node: SearchNode) -> Iterable[tuple[Move, Configuration]]:
        moves = super()._iter_moves(node)
        if self._pair[2] != SHIFT or node.conflict_lookahead:
            return moves
        # The second parser must shift. Its reductions belong to other conflicts.
        return ((move, configuration) for move, configuration in moves if move[0] != SECOND)

    @override
    def _record_ambiguity(self, node: SearchNode, lookahead: int) -> CostIterator:
        self._goal_lookaheads |= lookahead
        MAX_WITNESS_NODES.check_size(node.token_count)
        for terminal in iter_bits(lookahead):
            if witness := self._build_witness(node, terminal):
                self._classifier.witnesses[self._pair, terminal] = witness
                self._classifier.open_lookaheads[self._pair] &= ~(1 << terminal)
                self._explained_lookaheads[node.conflict_rules] |= 1 << terminal
            # A witness is free, so that the cost limit does not stop halfway through `lookahead`.
            yield 0 if witness else 300

    def _build_witness(self, goal: SearchNode, terminal: int) -> ConflictWitness | None:
        """Complete the subtrees of `goal` to sentences, and verify them on the resolved tables."""
        tables, examples = self._classifier.tables, self._classifier.examples
        subtrees = self._build_trees(goal, partial(examples.build_starting_tree, terminal=terminal))
        (origin, top), _, next_terminals, _, _ = goal.configuration
        symbol = tables.automaton.next_symbols[tables.automaton.kernels[top][0] - 1]
        has_read = bool(goal.conflict_lookahead)
        followers = chain([ANY_TERMINAL], iter_bits(next_terminals)) if has_read else [terminal]
        contexts = (
            context
            for follower in followers
            for context in examples.iter_contexts(origin, symbol, follower)
        )
        state, rule, conflicting_rule = self._pair
        for context in islice(contexts, _MAX_CONTEXTS):
            if not examples.is_buildable(context, ()):
                return None
            first, second = (examples.build_tree(context, subtree) for subtree in subtrees)
            traces = tables.trace_tree(first) or (), tables.trace_tree(second) or ()
            for action, other_action in zip(*traces, strict=False):
                if action == other_action:
                    continue
                divergence = action.state, action.lookahead, action.rule, other_action.rule
                if divergence != (state, terminal, rule, conflicting_rule):
                    return None
                example = Example(tuple(first.words()), action.position)
                return ConflictWitness(example, (first, second))
        return None


def _limit_cost(method: CostIterator, cost_limit: int) -> CostIterator:
    """Advance `method` until it ends, exceeds a memory limit, or has cost `cost_limit`."""
    with suppress(LimitError):
        for cost in method:
            yield cost
            if (cost_limit := cost_limit - cost) <= 0:
                return
