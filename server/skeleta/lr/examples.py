"""Short sentences on which an LALR(1) parser takes a given action in a given state.

This is the lookahead-sensitive path of Isradisaikul and Myers (2015), searched backward from the
action along the includes relation, and completed with shortest yields.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from itertools import count, islice, pairwise
from typing import NamedTuple

from skeleta.grammar import Tree
from skeleta.limits import MAX_WITNESS_NODES
from skeleta.lr.indexed_grammar import END_MARKER, START_RULE
from skeleta.lr.lalr import SHIFT
from skeleta.lr.tables import LalrTables

ANY_TERMINAL = -1

_ORIGIN_PENALTY = 3
_MAX_CONTINUED_FRAMES = 8

_MAX_CANDIDATES = 200
"""How many sentences are tried for one example, if precedence excludes their trees."""


class Example(NamedTuple):
    """A sentence, and the index of the token before which the parser takes the action."""

    words: tuple[str, ...]
    position: int


class _Frame(NamedTuple):
    """An ancestor by `rule`, with the subtree at `position` and then `next_terminal`."""

    rule: int
    position: int
    next_terminal: int


type Context = tuple[_Frame, ...]
"""The ancestors of a subtree, innermost first. Their other children are shortest trees."""


class _Start(NamedTuple):
    """A shortest yield with a given first terminal, which the symbol at `position` derives."""

    length: int
    rule: int
    position: int


class ExampleBuilder:
    """Builds contexts and examples for `tables`. Intermediate results are cached."""

    def __init__(self, tables: LalrTables) -> None:
        self._tables = tables
        self._automaton = tables.automaton
        self._grammar = tables.grammar
        self._predecessors: defaultdict[int, list[int]] = defaultdict(list)
        self._distances: dict[int, int] = {}
        """The length of the shortest input that leads to each state."""
        self._parents: dict[int, int] = {}
        """The previous state on that path."""
        self._compute_shortest_paths()
        self._ranks = {state: rank for rank, state in enumerate(self._distances)}
        """The order of the states by distance."""
        self._left_corner_uses = self._index_left_corners()
        self._compute_starts = cache(self._compute_starts_uncached)
        self._find_origins = cache(self._find_origins_uncached)
        self._find_free_context = cache(self._find_free_context_uncached)
        self._find_first_context = cache(lambda *key: next(self.iter_contexts(*key), None))
        self._list_parent_frames = cache(self._list_parent_frames_uncached)
        self._build_words = cache(self._build_words_uncached)

    def find_example(self, state: int, terminal: int, rule: int) -> Example | None:
        """Return a sentence on which `state` reduces by `rule`, or shifts, before `terminal`.

        The result is None if precedence excludes each sentence that is tried, or if the sentence
        is too long to build.
        """
        candidates = self._iter_candidates(state, terminal, rule)
        for node_rule, dot, context in islice(candidates, _MAX_CANDIDATES):
            if not self.is_buildable(context, self._grammar.rhs[node_rule]):
                return None
            if not self._tables.has_removed_actions or node_rule == START_RULE:
                return self.build_example(context, node_rule, dot, ANY_TERMINAL)
            children: dict[int, Tree | str] = {}
            if dot:
                symbol = self._grammar.rhs[node_rule][dot - 1]
                children[dot - 1] = self._build_ending_tree(self._parents[state], symbol, terminal)
            tree = self.build_tree(context, self._grammar.build_shortest_node(node_rule, children))
            for action in self._tables.trace_tree(tree) or ():
                if (action.state, action.lookahead, action.rule) == (state, terminal, rule):
                    return Example(tuple(tree.words()), action.position)
        return None

    def iter_contexts(self, origin: int, symbol: int, terminal: int) -> Iterator[Context]:
        """Yield short contexts in which `symbol` starts in `origin`, and `terminal` follows it."""
        if terminal == ANY_TERMINAL:
            yield self._find_free_context(origin, symbol)
            return
        tie_breakers = count()
        # An entry has a priority, the length of `context`, and the states where `symbol` can start.
        heap: list[tuple[int, int, int, Iterator[int], int, Context]] = [
            (0, 0, 0, iter([origin]), symbol, ())
        ]
        visited = set()
        while heap:
            priority, _, length, states, symbol, context = heappop(heap)
            if (state := next(states, None)) is None:
                continue
            if context and context[-1].next_terminal == terminal:
                yield context + self._find_free_context(state, symbol)
                continue
            # Each of `states` leads to a context, so farther ones are tried later.
            entry = priority + _ORIGIN_PENALTY, next(tie_breakers), length, states, symbol, context
            heappush(heap, entry)
            if (state, symbol) in visited:
                continue
            visited.add((state, symbol))
            target = self._automaton.goto[state][symbol]
            for frame_length, frame in self._list_parent_frames(target, terminal):
                lhs, total = self._grammar.lhs[frame.rule], length + frame_length
                parent = self._find_ancestor(state, frame.position)
                outside = max(self._distances[parent], self._grammar.shortest_contexts[lhs].length)
                if frame.next_terminal == terminal:
                    priority, states = total + outside - _ORIGIN_PENALTY, iter([parent])
                else:
                    priority = total + outside
                    states = self._iter_followed_origins(state, frame.position, lhs, terminal)
                heappush(
                    heap, (priority, next(tie_breakers), total, states, lhs, (*context, frame))
                )

    def _list_parent_frames_uncached(self, state: int, terminal: int) -> list[tuple[int, _Frame]]:
        """Return the kernel items of `state` that `terminal` can continue or follow."""
        grammar = self._grammar
        frames = []
        for rule, dot in self._iter_kernel(state):
            rhs = grammar.rhs[rule]
            prefix_length = grammar.compute_min_length(rhs[: dot - 1])
            if start := self._find_sequence_start(rhs[dot:], terminal):
                frames.append((prefix_length + start[0], _Frame(rule, dot - 1, terminal)))
            if grammar.nullable.issuperset(rhs[dot:]):
                frames.append((prefix_length, _Frame(rule, dot - 1, ANY_TERMINAL)))
        # Of the many rules that expanding optional items gives, only the shortest matter.
        continued = sorted(entry for entry in frames if entry[1].next_terminal == terminal)
        followed = [entry for entry in frames if entry[1].next_terminal != terminal]
        return continued[:_MAX_CONTINUED_FRAMES] + followed

    def is_buildable(self, context: Context, symbols: Sequence[int]) -> bool:
        """Return whether the shortest sentence with `symbols` in `context` is within the limit."""
        grammar = self._grammar
        length = grammar.compute_min_length(symbols)
        for frame in context:
            length += grammar.compute_min_length(grammar.rhs[frame.rule])
        return length <= MAX_WITNESS_NODES.maximum

    def build_tree(self, context: Context, subtree: Tree) -> Tree:
        """Return the tree of the sentence that has `subtree` in `context`."""
        for rule, position, terminal in context:
            if rule == START_RULE:
                break
            children: dict[int, Tree | str] = {position: subtree}
            suffix = self._grammar.rhs[rule][position + 1 :]
            if start := self._find_sequence_start(suffix, terminal):
                offset = start[1]
                children[position + 1 + offset] = self.build_starting_tree(suffix[offset], terminal)
            subtree = self._grammar.build_shortest_node(rule, children)
        return subtree

    def build_starting_tree(self, symbol: int, terminal: int) -> Tree | str:
        """Return a shortest tree of `symbol` whose first token is `terminal`. One must exist."""
        starts = self._compute_starts(terminal)
        path = []
        while symbol != terminal:
            path.append(start := starts[symbol])
            symbol = self._grammar.rhs[start.rule][start.position]
        tree = self._grammar.shortest_trees[terminal]
        for start in reversed(path):
            tree = self._grammar.build_shortest_node(start.rule, {start.position: tree})
        return tree

    def build_example(self, context: Context, rule: int, dot: int, terminal: int) -> Example:
        """Return the sentence with a node for `rule` in `context`, and `terminal` after `dot`."""
        rhs = self._grammar.rhs[rule]
        before = self._build_words(rhs[:dot], ANY_TERMINAL)
        after = self._build_words(rhs[dot:], terminal)
        for parent_rule, position, next_terminal in context:
            rhs = self._grammar.rhs[parent_rule]
            before = self._build_words(rhs[:position], ANY_TERMINAL) + before
            after += self._build_words(rhs[position + 1 :], next_terminal)
        return Example(before + after, len(before))

    def can_start(self, symbols: Sequence[int], terminal: int) -> bool:
        """Return whether `symbols` derive a string that starts with `terminal`."""
        return self._find_sequence_start(symbols, terminal) is not None

    def get_distance(self, state: int) -> int:
        """Return the length of the shortest input that leads to `state`."""
        return self._distances[state]

    def _iter_candidates(
        self, state: int, terminal: int, rule: int
    ) -> Iterator[tuple[int, int, Context]]:
        """Yield the rule and dot of the item that causes the action, each with a context."""
        grammar = self._grammar
        if rule == SHIFT:
            items = list(self._iter_kernel(self._automaton.goto[state][terminal]))
            items.sort(key=lambda item: grammar.compute_min_length(grammar.rhs[item[0]]))
            for item_rule, dot in items:
                origin = self._find_ancestor(state, dot - 1)
                yield item_rule, dot - 1, self._find_free_context(origin, grammar.lhs[item_rule])
            return
        lhs, dot = grammar.lhs[rule], len(grammar.rhs[rule])
        for origin in self._iter_followed_origins(state, dot, lhs, terminal):
            if (context := self._find_first_context(origin, lhs, terminal)) is not None:
                yield rule, dot, context
                for context in islice(self.iter_contexts(origin, lhs, terminal), 1, 10):
                    yield rule, dot, context

    def _build_ending_tree(self, state: int, symbol: int, terminal: int) -> Tree | str:
        """Return a short tree of `symbol` whose last reductions precedence allows on `terminal`.

        The tree starts in `state`. If there is none, the result is the shortest tree.
        """
        grammar, goto = self._grammar, self._automaton.goto
        heap: list[tuple[int, int, int, tuple[int, ...]]] = [(0, state, symbol, ())]
        visited = set()
        while heap:
            length, state, last_symbol, rules = heappop(heap)
            if last_symbol < grammar.terminal_count:
                children: dict[int, Tree | str] = {}
                for rule, parent_rule in pairwise(reversed(rules)):
                    node = grammar.build_shortest_node(rule, children)
                    children = {len(grammar.rhs[parent_rule]) - 1: node}
                if rules and length <= MAX_WITNESS_NODES.maximum:
                    return grammar.build_shortest_node(rules[0], children)
                break
            if (state, last_symbol) in visited:
                continue
            visited.add((state, last_symbol))
            for rule in grammar.rules_by_lhs[last_symbol]:
                rhs, path = grammar.rhs[rule], [state]
                while len(path) <= len(rhs) and rhs[len(path) - 1] in goto[path[-1]]:
                    path.append(goto[path[-1]][rhs[len(path) - 1]])
                if len(path) > len(rhs) and self._tables.is_enabled(path[-1], terminal, rule):
                    total = length + grammar.compute_min_length(rhs[:-1])
                    last = (path[-2], rhs[-1]) if rhs else (state, END_MARKER)
                    heappush(heap, (total, *last, (*rules, rule)))
        return grammar.shortest_trees[symbol]

    def _iter_kernel(self, state: int) -> Iterator[tuple[int, int]]:
        automaton = self._automaton
        for item in automaton.kernels[state]:
            yield automaton.item_rules[item], automaton.get_dot_position(item)

    def _iter_followed_origins(
        self, state: int, depth: int, lhs: int, terminal: int
    ) -> Iterator[int]:
        """Yield the states `depth` transitions before `state` where `terminal` can follow `lhs`."""
        follow_sets, encode_transition = (
            self._automaton.follow_sets,
            self._automaton.encode_transition,
        )
        for origin in self._find_origins(state, depth):
            if follow_sets[encode_transition(origin, lhs)] >> terminal & 1:
                yield origin

    def _find_origins_uncached(self, state: int, depth: int) -> list[int]:
        origins = {state}
        for _ in range(depth):
            origins = set().union(*map(self._predecessors.__getitem__, origins))
        return sorted(origins, key=self._ranks.__getitem__)

    def _find_ancestor(self, state: int, depth: int) -> int:
        for _ in range(depth):
            state = self._parents[state]
        return state

    def _find_free_context_uncached(self, origin: int, symbol: int) -> Context:
        """Return the shortest context of `symbol` whose prefix is the shortest path to `origin`."""
        grammar = self._grammar
        heap: list[tuple[int, int, int, Context]] = [(0, origin, symbol, ())]
        visited = set()
        while True:
            length, state, symbol, context = heappop(heap)
            if symbol == grammar.augmented_start:
                return context
            if (state, symbol) in visited:
                continue
            visited.add((state, symbol))
            for rule, dot in self._iter_kernel(self._automaton.goto[state][symbol]):
                total = length + grammar.compute_min_length(grammar.rhs[rule][dot:])
                frames = (*context, _Frame(rule, dot - 1, ANY_TERMINAL))
                parent = self._find_ancestor(state, dot - 1)
                heappush(heap, (total, parent, grammar.lhs[rule], frames))

    def _compute_shortest_paths(self) -> None:
        heap = [(0, 0, 0)]
        while heap:
            distance, state, parent = heappop(heap)
            if state in self._distances:
                continue
            self._distances[state], self._parents[state] = distance, parent
            for symbol, target in self._automaton.goto[state].items():
                # All transitions into a state have one symbol, so the first is on a shortest path.
                if target not in self._predecessors:
                    heappush(heap, (distance + self._grammar.min_lengths[symbol], target, state))
                self._predecessors[target].append(state)

    def _index_left_corners(self) -> Mapping[int, Mapping[int, _Start]]:
        """For each symbol and parent that it can start, return the rule with the shortest rest."""
        grammar = self._grammar
        uses: defaultdict[int, dict[int, _Start]] = defaultdict(dict)
        for rule, (lhs, rhs) in enumerate(zip(grammar.lhs, grammar.rhs, strict=True)):
            length = grammar.compute_min_length(rhs)
            for position, symbol in enumerate(rhs):
                start = _Start(length - grammar.min_lengths[symbol], rule, position)
                uses[symbol][lhs] = min(start, uses[symbol].get(lhs, start))
                if symbol not in grammar.nullable:
                    break
        return uses

    def _compute_starts_uncached(self, terminal: int) -> Mapping[int, _Start]:
        starts: dict[int, _Start] = {}
        heap = [(_Start(self._grammar.min_lengths[terminal], START_RULE, 0), terminal)]
        while heap:
            start, symbol = heappop(heap)
            if symbol not in starts:
                starts[symbol] = start
                for parent, use in self._left_corner_uses[symbol].items():
                    heappush(heap, (use._replace(length=start.length + use.length), parent))
        return starts

    def _find_sequence_start(self, symbols: Sequence[int], terminal: int) -> tuple[int, int] | None:
        """Return the length of the shortest yield that starts with `terminal`, and its symbol."""
        if terminal == ANY_TERMINAL:
            return None
        grammar, starts = self._grammar, self._compute_starts(terminal)
        candidates = []
        for position, symbol in enumerate(symbols):
            if symbol in starts:
                rest_length = grammar.compute_min_length(symbols[position + 1 :])
                candidates.append((starts[symbol].length + rest_length, position))
            if symbol not in grammar.nullable:
                break
        return min(candidates, default=None)

    def _build_words_uncached(self, symbols: tuple[int, ...], terminal: int) -> tuple[str, ...]:
        """Return the shortest yield of `symbols`, which starts with `terminal` if it can."""
        start = self._find_sequence_start(symbols, terminal)
        words: list[str] = []
        for position, symbol in enumerate(symbols):
            if start and position == start[1]:
                tree = self.build_starting_tree(symbol, terminal)
            elif symbol in self._grammar.nullable:
                continue
            else:
                tree = self._grammar.shortest_trees[symbol]
            if symbol != END_MARKER:
                words += tree.words() if isinstance(tree, Tree) else [tree]
        return tuple(words)
