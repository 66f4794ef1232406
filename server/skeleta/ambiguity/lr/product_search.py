"""Best-first search of the product parser for two trees of one string."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from heapq import heappop, heappush
from itertools import count
from math import log2
from random import Random
from typing import NamedTuple

from skeleta.ambiguity.lr.length_heuristic import LengthHeuristic
from skeleta.ambiguity.lr.product_parser import (
    BOTH,
    FIRST,
    READ,
    READ_EMPTY,
    SECOND,
    Configuration,
    Move,
    ProductParser,
)
from skeleta.ambiguity.scheduler import CostIterator, MemoryLimitError
from skeleta.grammar import Tree
from skeleta.lr.lalr import SHIFT, Conflict

_MAX_BYTES = 130_000_000

_MAX_STACK_SIZE = 1_000
"""The limit on the total number of states on the two stacks of a configuration."""


_REVISIT_PENALTY = 5
"""Added to a priority each time that the visit count of a pair of top states doubles."""

_SYNCHRONIZATION_PENALTY = 10
"""Added to the priority of a configuration that needs another conflict to make progress."""

type ConflictRules = tuple[int, int]
"""The `rule` and the `conflicting_rule` of a conflict."""


class SearchNode(NamedTuple):
    """A configuration and the path to it from a conflict.

    Attributes:
        token_count: The length of the yield of each stack.
        move: The move from `parent` to `configuration`.
        conflict_lookahead: The terminals that can directly follow the conflict on this path, or 0
            before the first read.
    """

    configuration: Configuration
    token_count: int
    move: Move
    parent: SearchNode | None
    conflict_rules: ConflictRules
    conflict_lookahead: int


class ProductSearch(ABC):
    """Expands configurations in the order of their priorities, and reports those that are goals."""

    def __init__(self, parser: ProductParser, heuristic: LengthHeuristic) -> None:
        self._parser = parser
        self._heuristic = heuristic
        self._heap: list[tuple[float, int, int, SearchNode]] = []
        """Ordered by priority, then stack size, then insertion order."""
        self._insertion_counter = count()
        self._min_token_counts: dict[tuple[Configuration, ConflictRules, int], int] = {}
        """Paths from different conflicts have different keys, since their causes can differ."""
        self._explained_lookaheads: defaultdict[ConflictRules, int] = defaultdict(int)
        """The lookaheads on which a conflict is explored only if `_can_shorten_witness`."""
        self._byte_count = 0

    @abstractmethod
    def _compute_priority(self, configuration: Configuration, token_count: int) -> float:
        """Return the priority of a node. Lower values are expanded first."""

    @abstractmethod
    def _record_ambiguity(self, node: SearchNode, lookahead: int) -> CostIterator:
        """Handle a goal that is reached if the token after the conflict is in `lookahead`."""

    def _record_progress(self, priority: float) -> None:  # noqa: B027
        """Record what follows from the fact that no queued node has a lower `priority`."""

    def _can_shorten_witness(self, node: SearchNode) -> bool:
        return False

    def _iter_moves(self, node: SearchNode) -> Iterable[tuple[Move, Configuration]]:
        return self._parser.iter_moves(node.configuration)

    def _explore_conflicts(self, conflicts: Iterable[Conflict]) -> CostIterator:
        """Search from `conflicts` until no configuration is left."""
        for conflict in conflicts:
            yield from self._enqueue_conflict(conflict)
        while self._heap:
            priority, _, _, node = heappop(self._heap)
            self._record_progress(priority)
            configuration, token_count, _, _, conflict_rules, conflict_lookahead = node
            first_stack, second_stack, lookahead, _, _ = configuration
            explained_lookahead = self._explained_lookaheads[conflict_rules]
            unexplained_lookahead = (conflict_lookahead or lookahead) & ~explained_lookahead
            min_count = self._min_token_counts[configuration, conflict_rules, conflict_lookahead]
            is_stale = token_count > min_count
            if is_stale or not (unexplained_lookahead or self._can_shorten_witness(node)):
                yield 3
            elif first_stack == second_stack and len(first_stack) == 2:
                # Both stacks hold one nonterminal, with different trees.
                yield from self._record_ambiguity(node, unexplained_lookahead)
            else:
                yield from self._enqueue_moves(self._iter_moves(node), node, conflict_rules)

    def _estimate_witness_length(self, configuration: Configuration, token_count: int) -> int:
        """Return a lower bound on the length of any witness that `configuration` leads to."""
        first_stack, second_stack, _, _, _ = configuration
        first = self._heuristic.compute_bounds(first_stack)
        second = self._heuristic.compute_bounds(second_stack)
        outside_length = max(first.min_completion_length, second.min_completion_length)
        if self._parser.is_synchronized(configuration):
            conflict_distance = self._parser.conflict_distances[first_stack[-1]]
            context_length = max(first.min_context_length, second.min_context_length)
            outside_length = max(outside_length, conflict_distance + context_length)
        return token_count + outside_length

    def _enqueue_conflict(self, conflict: Conflict) -> CostIterator:
        parser = self._parser
        conflict_rules = conflict.rule, conflict.conflicting_rule
        initial_moves = parser.iter_initial_moves(conflict)
        if conflict.conflicting_rule == SHIFT:
            yield from self._enqueue_moves(initial_moves, None, conflict_rules)
            return
        for move, configuration in initial_moves:
            _, _, prepended_symbols = move
            token_count = parser.grammar.compute_min_length(prepended_symbols)
            root = SearchNode(configuration, token_count, move, None, conflict_rules, 0)
            moves = parser.iter_conflicting_reductions(configuration, conflict.conflicting_rule)
            yield from self._enqueue_moves(moves, root, conflict_rules)

    def _enqueue_moves(
        self,
        moves: Iterable[tuple[Move, Configuration]],
        parent: SearchNode | None,
        conflict_rules: ConflictRules,
    ) -> CostIterator:
        grammar = self._parser.grammar
        parent_token_count = parent_lookahead = parent_conflict_lookahead = 0
        if parent is not None:
            parent_token_count = parent.token_count
            parent_conflict_lookahead = parent.conflict_lookahead
            _, _, parent_lookahead, _, _ = parent.configuration
        cost = 10
        for move, configuration in moves:
            action, operand, prepended_symbols = move
            conflict_lookahead = parent_conflict_lookahead
            if action == READ:
                token_count = parent_token_count + grammar.nonempty_yields[operand].length
                if not conflict_lookahead:
                    conflict_lookahead = parent_lookahead & self._parser.first_sets[operand]
            else:
                token_count = parent_token_count + grammar.compute_min_length(prepended_symbols)
            cost += 3
            key = configuration, conflict_rules, conflict_lookahead
            if token_count < self._min_token_counts.get(key, token_count + 1):
                self._min_token_counts[key] = token_count
                node = SearchNode(
                    configuration, token_count, move, parent, conflict_rules, conflict_lookahead
                )
                first_stack, second_stack, _, _, _ = configuration
                stack_size = len(first_stack) + len(second_stack)
                self._byte_count += 850 + 16 * stack_size + grammar.terminal_count // 4
                if stack_size > _MAX_STACK_SIZE or self._byte_count > _MAX_BYTES:
                    raise MemoryLimitError
                priority = self._compute_priority(configuration, token_count)
                heappush(self._heap, (priority, stack_size, next(self._insertion_counter), node))
                cost += 12
            if cost > 1000:
                yield cost
                cost = 0
        yield cost

    def _build_trees(
        self, goal: SearchNode, build_first_read: Callable[[int], Tree | str] | None = None
    ) -> tuple[Tree, Tree]:
        """Replay the moves that lead to `goal`, and return the one tree on each stack.

        `build_first_read` gives the tree of the first nonempty symbol after the conflict. By
        default it is the shortest one.
        """
        grammar = self._parser.grammar
        moves = []
        node: SearchNode | None = goal
        while node is not None:
            moves.append(node.move)
            node = node.parent

        tree_stacks: dict[int, list[Tree | str]] = {FIRST: [], SECOND: []}
        for action, operand, prepended_symbols in reversed(moves):
            if action == READ and build_first_read:
                read_tree, build_first_read = build_first_read(operand), None
            elif action == READ:
                read_tree = grammar.nonempty_yields[operand].tree
            for parser, trees in tree_stacks.items():
                trees[:0] = [grammar.shortest_trees[symbol] for symbol in prepended_symbols]
                if action == READ:
                    trees.append(read_tree)
                elif action == READ_EMPTY:
                    trees.append(grammar.shortest_trees[operand])
                elif action in (parser, BOTH):
                    start = len(trees) - len(grammar.rhs[operand])
                    trees[start:] = [grammar.build_node(operand, trees[start:])]
        first_tree, second_tree = tree_stacks[FIRST][0], tree_stacks[SECOND][0]
        assert isinstance(first_tree, Tree) and isinstance(second_tree, Tree)
        return first_tree, second_tree


class NoveltyPriority:
    """A priority that prefers small stacks with rarely visited top states, at any length.

    A conflict occurs in many contexts that have the same continuations. This order tries each
    continuation in a few contexts before the others, and so reaches witnesses that are too long for
    A*. `seed` determines how ties are broken.
    """

    def __init__(self, parser: ProductParser, heuristic: LengthHeuristic, seed: int) -> None:
        self._parser = parser
        self._heuristic = heuristic
        self._random = Random(seed)
        self._visit_counts: Counter[tuple[int, int, int]] = Counter()

    def compute_priority(self, configuration: Configuration, token_count: int) -> float:
        first_stack, second_stack, lookahead, _, _ = configuration
        if first_stack == second_stack:
            # A witness exists. Negative priorities complete it first, by the shortest path.
            completion_length = self._heuristic.compute_bounds(first_stack).min_completion_length
            return -1 / (1 + token_count + completion_length)
        key = first_stack[-1], second_stack[-1], lookahead
        self._visit_counts[key] += 1
        stack_size = len(first_stack) + len(second_stack)
        priority = stack_size + _REVISIT_PENALTY * log2(self._visit_counts[key])
        if self._parser.is_synchronized(configuration):
            priority += _SYNCHRONIZATION_PENALTY
        return priority + self._random.random()
