"""Two LR parsers that take different actions at a conflict and then read the same input.

The grammar is ambiguous if and only if the two parsers can reach equal stacks again. The search
outward from a conflict follows Isradisaikul and Myers (2015). A subtree that both parsers would
build identically is read as one nonterminal, as in Schmitz's noncanonical test (2007).

Only a suffix of each stack is stored. When a reduction pops more states than that, every possible
sequence of predecessor states is tried, so the input to the left of the conflict is chosen lazily.

Configurations and moves are plain tuples because they are the hot path: a search creates and hashes
hundreds of thousands of them.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from skeleta.ambiguity.scheduler import CostIterator
from skeleta.grammar.graph import find_sccs
from skeleta.lr.lalr import Conflict, LalrAutomaton, propagate_lookaheads

type Stack = tuple[int, ...]

type Configuration = tuple[Stack, Stack, int, int, int]
"""`(first_stack, second_stack, lookahead, shared_count, forbidden_reduction)`.

- `lookahead` is the set of terminals that can come next.
- `shared_count` is the number of symbols at the top of the stacks that both parsers read together.
- `forbidden_reduction` is `parser * rule` if the other parser has just reduced by `rule` and
  `parser` must not do the same as its next action, and otherwise 0.
"""

type Move = tuple[int, int, tuple[int, ...]]
"""`(action, operand, prepended_symbols)`.

`operand` is the rule of a reduction or the symbol of a read. `prepended_symbols` are the symbols
that a reduction needed below the stored stacks.
"""

FIRST = 1
SECOND = -1
"""The two parsers. As an action, a reduction by that parser. `-parser` is the other one."""

BOTH = 0
"""The action in which both parsers reduce, after their stacks have become equal."""

READ = 2
READ_EMPTY = 3
"""The actions in which both parsers read a symbol, with a nonempty yield or an empty one."""

_ALL_TERMINALS = -1


class _Read(NamedTuple):
    """A read that is possible in two states.

    `first_set` is the set of terminals that can start the symbol, and `lookahead` is the set on
    which both target states have an action.
    """

    move: Move
    first_set: int
    first_target: int
    second_target: int
    lookahead: int


class _ReductionRank(NamedTuple):
    """The properties of a rule that order simultaneous reductions of the two parsers."""

    is_empty: bool
    rhs_length: int
    unit_height: int
    """The index of the left-hand side in a bottom-up order of the unit rules."""


class ProductParser:
    """The move relation of two parsers over `automaton`, valid once `build_tables` has run.

    The parameter `has_common_base` of its methods states that the bottom elements of the two stacks
    are the same stack entry. States that are prepended to one stack then extend the other too.

    Attributes:
        conflict_distances: The minimum number of tokens from each state to one with a conflict.
        first_sets: The terminals that can start each symbol.
    """

    def __init__(self, automaton: LalrAutomaton) -> None:
        self.automaton = automaton
        self.grammar = automaton.grammar
        self.conflict_distances: dict[int, int] = {}
        self.first_sets: dict[int, int] = {}
        self._predecessors: list[list[int]] = [[] for _ in automaton.goto]
        self._reduction_ranks: list[_ReductionRank] = []
        self._valid_lookaheads: list[int] = []
        """The terminals on which each state has an action."""
        self._max_dot_positions: list[int] = []
        """The largest dot position among the kernel items of each state."""
        self._read_cache: dict[tuple[int, int], list[_Read]] = {}

    def build_tables(self) -> CostIterator:
        automaton = self.automaton
        for state, goto_row in enumerate(automaton.goto):
            for target in goto_row.values():
                self._predecessors[target].append(state)
            valid_lookahead = automaton.shifts[state]
            for lookahead in automaton.reductions[state].values():
                valid_lookahead |= lookahead
            self._valid_lookaheads.append(valid_lookahead)
            dot_positions = map(automaton.get_dot_position, automaton.kernels[state])
            self._max_dot_positions.append(max(dot_positions))
            yield 3 + len(goto_row) // 4
        yield from self._compute_first_sets()
        self._compute_reduction_ranks()
        yield from self._compute_conflict_distances()

    def _compute_first_sets(self) -> CostIterator:
        grammar = self.grammar
        for symbol in range(len(grammar.symbols)):
            self.first_sets[symbol] = 1 << symbol if symbol < grammar.terminal_count else 0
        left_corner_parents = defaultdict(list)
        for lhs, rhs in zip(grammar.lhs, grammar.rhs, strict=True):
            for symbol in rhs:
                left_corner_parents[symbol].append(lhs)
                if symbol not in grammar.nullable:
                    break
        yield from propagate_lookaheads(self.first_sets, left_corner_parents)

    def _compute_reduction_ranks(self) -> None:
        rules = list(zip(self.grammar.lhs, self.grammar.rhs, strict=True))
        unit_children: dict[int, list[int]] = {lhs: [] for lhs in self.grammar.lhs}
        for lhs, rhs in rules:
            if len(rhs) == 1:
                unit_children[lhs].append(rhs[0])
        unit_heights = {
            symbol: height
            for height, component in enumerate(find_sccs(unit_children))
            for symbol in component
        }
        for lhs, rhs in rules:
            self._reduction_ranks.append(_ReductionRank(not rhs, len(rhs), unit_heights[lhs]))

    def _compute_conflict_distances(self) -> CostIterator:
        automaton = self.automaton
        heap = sorted({(0, conflict.state) for conflict in automaton.conflicts})
        while heap:
            distance, state = heappop(heap)
            if state in self.conflict_distances:
                continue
            self.conflict_distances[state] = distance
            accessing_symbol = automaton.next_symbols[automaton.kernels[state][0] - 1]
            distance += self.grammar.min_lengths[accessing_symbol]
            for predecessor in self._predecessors[state]:
                if predecessor not in self.conflict_distances:
                    heappush(heap, (distance, predecessor))
            yield 1 + len(self._predecessors[state]) // 2

    def iter_initial_moves(self, conflict: Conflict) -> Iterator[tuple[Move, Configuration]]:
        """Yield the reductions of the first parser by `conflict.rule`, forbidden to the second."""
        state, rule, _, lookahead = conflict
        return self._iter_rule_reductions(
            FIRST, rule, (state,), (state,), lookahead, SECOND * rule, has_common_base=True
        )

    def iter_conflicting_reductions(
        self, configuration: Configuration, conflicting_rule: int
    ) -> Iterator[tuple[Move, Configuration]]:
        """Yield the second parser's reductions by `conflicting_rule` after an initial move."""
        first_stack, second_stack, lookahead, _, _ = configuration
        return self._iter_rule_reductions(
            SECOND, conflicting_rule, second_stack, first_stack, lookahead, 0, has_common_base=True
        )

    def iter_moves(
        self, configuration: Configuration, *, has_common_base: bool = True
    ) -> Iterator[tuple[Move, Configuration]]:
        """Yield each move that is possible in `configuration`, with the resulting configuration."""
        first_stack, second_stack, lookahead, shared_count, forbidden_reduction = configuration
        if first_stack == second_stack:
            for rule, rule_lookahead in self.automaton.reductions[first_stack[-1]].items():
                if common_lookahead := rule_lookahead & lookahead:
                    yield from self._iter_rule_reductions(
                        BOTH, rule, first_stack, second_stack, common_lookahead, 0, has_common_base
                    )
        else:
            yield from self._iter_reductions(FIRST, configuration, has_common_base)
            yield from self._iter_reductions(SECOND, configuration, has_common_base)

        max_dot_positions = self._max_dot_positions
        reads = self._compute_reads(first_stack[-1], second_stack[-1])
        for move, first_set, first_target, second_target, next_lookahead in reads:
            action, _, _ = move
            if action == READ_EMPTY:
                next_lookahead &= 0 if forbidden_reduction else lookahead
            if not (next_lookahead and first_set & lookahead):
                continue
            max_dot = max_dot_positions[first_target]
            next_count = min(shared_count + 1, max_dot, max_dot_positions[second_target])
            # Synchronized parsers can only make progress by reaching another conflict.
            is_synchronized = first_target == second_target and next_count == max_dot
            if not is_synchronized or first_target in self.conflict_distances:
                next_first = (*first_stack, first_target)
                next_second = (*second_stack, second_target)
                yield move, (next_first, next_second, next_lookahead, next_count, 0)

    def is_synchronized(self, configuration: Configuration) -> bool:
        """Return whether the parsers must reach another conflict before either can reduce."""
        first_stack, second_stack, _, shared_count, _ = configuration
        state = first_stack[-1]
        return state == second_stack[-1] and shared_count >= self._max_dot_positions[state] > 0

    def _iter_reductions(
        self, parser: int, configuration: Configuration, has_common_base: bool
    ) -> Iterator[tuple[Move, Configuration]]:
        """Yield the reductions that `parser` can perform while the other parser does not move."""
        stack, other_stack, lookahead, shared_count, forbidden_reduction = configuration
        if parser == SECOND:
            stack, other_stack = other_stack, stack
        reductions = self.automaton.reductions
        for rule, rule_lookahead in reductions[stack[-1]].items():
            rule_lookahead &= lookahead
            if not rule_lookahead or forbidden_reduction == parser * rule:
                continue
            # If both parsers reduced shared symbols by one rule, they would build a subtree that
            # is already covered by reading its nonterminal.
            pops_shared = not forbidden_reduction and len(self.grammar.rhs[rule]) <= shared_count
            rule_lookahead &= self._compute_deferring_lookahead(
                parser, rule, stack, other_stack, forbidden_reduction, pops_shared
            )
            if not rule_lookahead:
                continue
            if pops_shared and rule_lookahead & reductions[other_stack[-1]].get(rule, 0):
                next_forbidden = -parser * rule
            elif forbidden_reduction * parser < 0:  # It applies to the other parser.
                next_forbidden = forbidden_reduction
            else:
                next_forbidden = 0
            yield from self._iter_rule_reductions(
                parser, rule, stack, other_stack, rule_lookahead, next_forbidden, has_common_base
            )

    def _compute_deferring_lookahead(
        self,
        parser: int,
        rule: int,
        stack: Stack,
        other_stack: Stack,
        forbidden_reduction: int,
        pops_shared: bool,
    ) -> int:
        """Return the terminals on which the other parser has an action ordered after `rule`.

        Any fixed order of simultaneous actions is correct. In this one, inner constituents come
        first, so that neither parser passes the point at which the stacks are equal, and empty
        rules come last, so that they line up. Shifts follow all reductions.
        """
        is_empty, rhs_length, unit_height = self._reduction_ranks[rule]
        order = is_empty, rhs_length - len(stack), unit_height, parser
        other_state = other_stack[-1]
        lookahead = self.automaton.shifts[other_state]
        for other_rule, other_lookahead in self.automaton.reductions[other_state].items():
            if forbidden_reduction == -parser * other_rule or (pops_shared and other_rule == rule):
                continue
            is_empty, rhs_length, unit_height = self._reduction_ranks[other_rule]
            if (is_empty, rhs_length - len(other_stack), unit_height, -parser) > order:
                lookahead |= other_lookahead
        return lookahead

    def _iter_rule_reductions(
        self,
        action: int,
        rule: int,
        stack: Stack,
        other_stack: Stack,
        lookahead: int,
        forbidden_reduction: int,
        has_common_base: bool,
    ) -> Iterator[tuple[Move, Configuration]]:
        """Reduce `stack` by `rule`, once for each sequence of states that can lie below it."""
        automaton = self.automaton
        lhs, rhs = self.grammar.lhs[rule], self.grammar.rhs[rule]
        remaining_count = len(stack) - len(rhs)
        prepended_symbols = rhs[: max(0, 1 - remaining_count)]
        prefixes = self._iter_prefixes(stack[0], prepended_symbols) if prepended_symbols else [()]
        for prefix in prefixes:
            remaining_stack = prefix[:1] if prefix else stack[:remaining_count]
            origin = remaining_stack[-1]
            follow_set = automaton.follow_sets[automaton.encode_transition(origin, lhs)]
            if next_lookahead := lookahead & follow_set:
                reduced_stack = (*remaining_stack, automaton.goto[origin][lhs])
                unreduced_stack = prefix + other_stack if has_common_base else other_stack
                first_stack = unreduced_stack if action == SECOND else reduced_stack
                second_stack = unreduced_stack if action == FIRST else reduced_stack
                move = action, rule, prepended_symbols
                yield move, (first_stack, second_stack, next_lookahead, 0, forbidden_reduction)

    def _iter_prefixes(self, state: int, symbols: Sequence[int]) -> Iterator[Stack]:
        """Yield each path that reaches `state` by reading `symbols`, without its final state."""
        origins = [state]
        for _ in symbols:
            origins = [origin for target in origins for origin in self._predecessors[target]]
        goto = self.automaton.goto
        for origin in origins:
            path = [origin]
            for symbol in symbols[:-1]:
                path.append(goto[path[-1]][symbol])
            yield tuple(path)

    def _compute_reads(self, first_state: int, second_state: int) -> Sequence[_Read]:
        if (reads := self._read_cache.get((first_state, second_state))) is not None:
            return reads
        reads = self._read_cache[first_state, second_state] = []
        second_row = self.automaton.goto[second_state]
        for symbol, first_target in self.automaton.goto[first_state].items():
            if (second_target := second_row.get(symbol)) is None:
                continue
            lookahead = self._valid_lookaheads[first_target] & self._valid_lookaheads[second_target]
            move = READ, symbol, ()
            read = _Read(move, self.first_sets[symbol], first_target, second_target, lookahead)
            reads.append(read)
            if symbol in self.grammar.nullable:
                reads.append(read._replace(move=(READ_EMPTY, symbol, ()), first_set=_ALL_TERMINALS))
        return reads
