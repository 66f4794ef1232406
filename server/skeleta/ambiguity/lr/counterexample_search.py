"""Best-first search of the product parser for a unifying counterexample, from all conflicts."""

from collections import Counter
from typing import override

from skeleta.ambiguity.lr.length_heuristic import LengthHeuristic
from skeleta.ambiguity.lr.product_parser import Configuration, ProductParser
from skeleta.ambiguity.lr.product_search import (
    ConflictRules,
    NoveltyPriority,
    ProductSearch,
    SearchNode,
)
from skeleta.ambiguity.scheduler import CostIterator
from skeleta.ambiguity.search_state import SearchState

_MAX_ACCEPTED_AMBIGUITIES = 10
"""How many accepted ambiguities of one conflict are skipped in search of another cause."""


class _CounterexampleSearch(ProductSearch):
    """A conflict with a known cause is explored only for a shorter witness."""

    def __init__(self, parser: ProductParser, state: SearchState) -> None:
        super().__init__(parser, LengthHeuristic(parser.automaton))
        self._state = state
        self._ambiguity_counts: Counter[tuple[ConflictRules, int]] = Counter()

    def run(self) -> CostIterator:
        """Record ambiguities in the search state, or a proof if the search ends without one."""
        yield from self._explore_conflicts(self._parser.automaton.conflicts)
        self._state.record_exhausted_search("following each LALR(1) conflict to a dead end")

    @override
    def _record_ambiguity(self, node: SearchNode, lookahead: int) -> CostIterator:
        is_accepted = yield from self._state.record_ambiguity(*self._build_trees(node))
        key = node.conflict_rules, lookahead
        self._ambiguity_counts[key] += 1
        if not is_accepted or self._ambiguity_counts[key] > _MAX_ACCEPTED_AMBIGUITIES:
            self._explained_lookaheads[node.conflict_rules] |= lookahead

    @override
    def _can_shorten_witness(self, node: SearchNode) -> bool:
        best_cause = self._state.best_cause
        if best_cause is None or self._state.has_shortest_witness:
            return False
        min_length = self._estimate_witness_length(node.configuration, node.token_count)
        return min_length < len(best_cause.witness)


class ShortestWitnessSearch(_CounterexampleSearch):
    """A* search on the length of the sentence. The first witness is a shortest one."""

    @override
    def _compute_priority(self, configuration: Configuration, token_count: int) -> float:
        return self._estimate_witness_length(configuration, token_count)

    @override
    def _record_progress(self, priority: float) -> None:
        self._state.record_checked_length(int(priority) - 1)


class NoveltySearch(_CounterexampleSearch):
    """Search in the order of `NoveltyPriority`, for witnesses that are too long for A*."""

    def __init__(self, parser: ProductParser, state: SearchState, seed: int) -> None:
        super().__init__(parser, state)
        self._novelty = NoveltyPriority(parser, self._heuristic, seed)

    @override
    def _compute_priority(self, configuration: Configuration, token_count: int) -> float:
        return self._novelty.compute_priority(configuration, token_count)
