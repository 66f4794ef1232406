"""The LALR(1) automaton (DeRemer and Pennello 1982). A grammar without conflicts is unambiguous."""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import combinations
from operator import itemgetter
from typing import NamedTuple

from skeleta.errors import LimitError
from skeleta.grammar.graph import find_reachable
from skeleta.limits import MAX_CONFLICTS
from skeleta.lr.indexed_grammar import IndexedGrammar

type CostIterator = Iterator[int]
"""A running computation. Each item is the cost of its last step, in approximate microseconds."""

_DEFAULT_MAX_BYTES = 160_000_000
_MAX_REDUCTIONS_PER_STATE = 200
"""Finding the conflicts of a state takes time quadratic in its number of reductions."""

END_OF_RULE = -1
"""The symbol after the dot of a complete item."""

SHIFT = 0
"""The `conflicting_rule` of a shift/reduce conflict. Rule 0 is never reduced."""


class Conflict(NamedTuple):
    """On `lookahead`, `state` can reduce by `rule`, and also by `conflicting_rule` or `SHIFT`."""

    state: int
    rule: int
    conflicting_rule: int
    lookahead: int


class _Closure(NamedTuple):
    """The transitions of the closure items, shared by states that predict the same nonterminals.

    Attributes:
        target_kernels: The advanced closure items for each symbol.
        goto: The target of each symbol in a state whose kernel has no transition on it.
        unbuilt_symbols: The symbols for which no state has needed the entry of `goto` yet.
        positions: The index of each symbol in `goto`.
        shifts: The terminals among the symbols.
    """

    target_kernels: Mapping[int, tuple[int, ...]]
    goto: dict[int, int]
    unbuilt_symbols: set[int]
    positions: Mapping[int, int]
    shifts: int


class LalrAutomaton:
    """The LALR(1) automaton of `grammar`, which is valid once `build_tables` has run to its end.

    States and items are integers, and `item + 1` is `item` with its dot advanced by one symbol.
    A set of terminals is a bit mask.

    Attributes:
        initial_items: For each rule, its item with the dot at position 0.
        item_rules: The rule of each item.
        next_symbols: The symbol after the dot of each item, or `END_OF_RULE`.
        kernels: The kernel items of each state.
        goto: For each state, the target state of each symbol.
        shifts: The terminals that each state can shift.
        reductions: For each state, the lookahead set of each rule by which it can reduce.
        follow_sets: The Follow set of each nonterminal transition, by `encode_transition`.
        conflicts: The result of `find_conflicts`.
    """

    def __init__(self, grammar: IndexedGrammar, max_bytes: int = _DEFAULT_MAX_BYTES) -> None:
        self.grammar = grammar
        self._max_bytes = max_bytes
        self.initial_items: list[int] = []
        self.item_rules: list[int] = []
        self.next_symbols: list[int] = []
        self.kernels: list[tuple[int, ...]] = [(0,)]
        self.goto: list[dict[int, int]] = []
        self.shifts: list[int] = []
        self.reductions: list[dict[int, int]] = []
        self.follow_sets: dict[int, int] = {}
        self.conflicts: list[Conflict] = []

    def build_tables(self) -> CostIterator:
        """Compute the items, states and lookahead sets.

        Raises:
            LimitError: The automaton needs more than `max_bytes`.
        """
        for rule, rhs in enumerate(self.grammar.rhs):
            self.initial_items.append(len(self.next_symbols))
            self.next_symbols += [*rhs, END_OF_RULE]
            self.item_rules += [rule] * (len(rhs) + 1)
            yield 1
        yield from self._build_lr0_states()
        yield from self._compute_lookaheads()

    def find_conflicts(self) -> CostIterator:
        """Fill `conflicts` with each pair of actions that have a common lookahead in a state.

        Raises:
            LimitError: The automaton has too many reductions in a state, or too many conflicts.
        """
        for state, reductions in enumerate(self.reductions):
            if len(reductions) > _MAX_REDUCTIONS_PER_STATE:
                raise LimitError(
                    f"an LALR(1) state has {len(reductions):,} reductions, "
                    f"and the limit is {_MAX_REDUCTIONS_PER_STATE:,}"
                )
            self.conflicts += self._iter_conflicts(state)
            yield 1 + len(reductions) ** 2
            MAX_CONFLICTS.check_size(len(self.conflicts))

    def get_dot_position(self, item: int) -> int:
        return item - self.initial_items[self.item_rules[item]]

    def encode_transition(self, state: int, symbol: int) -> int:
        """Return one integer that identifies the transition from `state` on `symbol`."""
        return state * len(self.grammar.symbols) + symbol

    def _build_lr0_states(self) -> CostIterator:
        grammar = self.grammar
        terminal_count = grammar.terminal_count
        left_corners = {
            symbol: {grammar.rhs[rule][0] for rule in rules if grammar.rhs[rule]}
            for symbol, rules in enumerate(grammar.rules_by_lhs)
        }
        closures: dict[frozenset[int], _Closure] = {}
        states_by_kernel = {self.kernels[0]: 0}
        byte_count = 0
        for kernel in self.kernels:  # The list grows during the iteration.
            kernel_transitions = self._advance_items(kernel)
            kernel_transitions.pop(END_OF_RULE, None)
            predicted = frozenset(
                symbol for symbol in kernel_transitions if symbol >= terminal_count
            )
            if predicted not in closures:
                closure_items = sorted(
                    self.initial_items[rule]
                    for symbol in find_reachable(predicted, left_corners)
                    for rule in grammar.rules_by_lhs[symbol]
                )
                closures[predicted] = self._build_closure(closure_items)
                byte_count += 200 * len(closure_items)
                yield len(closure_items)

            closure = closures[predicted]
            goto_row = closure.goto.copy()
            shifts = closure.shifts
            # States are numbered in the order of `goto_row`, which is independent of set order.
            symbols = sorted(
                closure.unbuilt_symbols.union(kernel_transitions.keys() & closure.positions.keys()),
                key=closure.positions.__getitem__,
            )
            symbols += [symbol for symbol in kernel_transitions if symbol not in goto_row]
            for symbol in symbols:
                target_kernel = closure.target_kernels.get(symbol, ())
                if symbol in kernel_transitions:
                    target_kernel = tuple(sorted(kernel_transitions[symbol] + target_kernel))
                target = states_by_kernel.setdefault(target_kernel, len(self.kernels))
                if target == len(self.kernels):
                    self.kernels.append(target_kernel)
                    byte_count += 700 + 40 * len(target_kernel)
                goto_row[symbol] = target
                if symbol not in kernel_transitions:
                    closure.goto[symbol] = target
                    closure.unbuilt_symbols.remove(symbol)
                elif symbol < terminal_count:
                    shifts |= 1 << symbol
            self.goto.append(goto_row)
            self.shifts.append(shifts)
            self.reductions.append({})
            mask_count = 1 + len(goto_row) - shifts.bit_count()
            byte_count += 80 * len(goto_row) + mask_count * (200 + terminal_count // 8)
            yield 8 + len(kernel) + len(goto_row)
            if byte_count > self._max_bytes:
                raise LimitError(
                    f"the LALR(1) automaton needs more than {self._max_bytes // 10**6:,} megabytes"
                )

    def _build_closure(self, items: Sequence[int]) -> _Closure:
        target_kernels = self._advance_items(items)
        target_kernels.pop(END_OF_RULE, None)
        positions = {symbol: position for position, symbol in enumerate(target_kernels)}
        shifts = sum(1 << symbol for symbol in positions if symbol < self.grammar.terminal_count)
        return _Closure(
            target_kernels, dict.fromkeys(positions, 0), set(positions), positions, shifts
        )

    def _advance_items(self, items: Sequence[int]) -> dict[int, tuple[int, ...]]:
        """Group `items` by the symbol after the dot, and advance each dot over that symbol."""
        advanced_items = defaultdict(list)
        for item in items:
            advanced_items[self.next_symbols[item]].append(item + 1)
        return {symbol: tuple(group) for symbol, group in advanced_items.items()}

    def _compute_lookaheads(self) -> CostIterator:
        """Compute Read, Follow and LA sets from the reads, includes and lookback relations."""
        grammar, goto = self.grammar, self.goto
        terminal_count = grammar.terminal_count

        # The Read set of a transition depends only on its target, so it is stored by state.
        read_sets = dict(enumerate(self.shifts))
        inverse_reads = defaultdict(list)
        for state, goto_row in enumerate(goto):
            for symbol in grammar.nullable.intersection(goto_row):
                inverse_reads[goto_row[symbol]].append(state)
        yield from propagate_lookaheads(read_sets, inverse_reads)

        follow_sets = self.follow_sets
        inverse_includes: defaultdict[int, list[int]] = defaultdict(list)
        lookbacks = []
        suffix_starts = [_find_nullable_suffix(grammar, rhs) for rhs in grammar.rhs]
        starts = {
            symbol: _find_rule_starts(grammar, symbol, suffix_starts)
            for symbol in range(terminal_count, len(grammar.symbols))
        }
        # Transitions on a nonterminal whose rules reach the same states after their first symbols
        # form a group. The rules are traced once for each group, whose key in `follow_sets` is
        # negative. Otherwise each keyword rule of SQL would be traced from a thousand states.
        groups: dict[tuple[int, object], int] = {}
        for origin, goto_row in enumerate(goto):
            cost = 1
            for symbol in filter(starts.__contains__, goto_row):
                transition = self.encode_transition(origin, symbol)
                follow_sets[transition] = read_sets[goto_row[symbol]]
                get_first_targets, included_symbols, empty_rules = starts[symbol]
                cost += len(grammar.rules_by_lhs[symbol])
                lookbacks += [(origin, rule, transition) for rule in empty_rules]
                if get_first_targets is None:
                    continue
                new_group = -1 - len(groups)
                group = groups.setdefault((symbol, get_first_targets(goto_row)), new_group)
                successors = inverse_includes[transition]
                successors.append(group)
                for child in included_symbols:
                    successors.append(self.encode_transition(origin, child))
                if group != new_group:
                    continue
                follow_sets[group] = 0
                for rule in grammar.rules_by_lhs[symbol]:
                    if not (rhs := grammar.rhs[rule]):
                        continue
                    state = goto_row[rhs[0]]
                    for dot, child in enumerate(rhs[1:], 2):
                        if dot >= suffix_starts[rule] and child >= terminal_count:
                            inverse_includes[group].append(self.encode_transition(state, child))
                        state = goto[state][child]
                    lookbacks.append((state, rule, group))
            yield cost
        yield from propagate_lookaheads(follow_sets, inverse_includes)

        for state, rule, source in lookbacks:
            reductions = self.reductions[state]
            reductions[rule] = reductions.get(rule, 0) | follow_sets[source]
        for group in groups.values():
            del follow_sets[group]
        yield len(lookbacks) // 4

    def _iter_conflicts(self, state: int) -> Iterator[Conflict]:
        reductions = self.reductions[state]
        for rule, lookahead in reductions.items():
            if common_lookahead := lookahead & self.shifts[state]:
                yield Conflict(state, rule, SHIFT, common_lookahead)
        for rule, conflicting_rule in combinations(sorted(reductions), 2):
            if common_lookahead := reductions[rule] & reductions[conflicting_rule]:
                yield Conflict(state, rule, conflicting_rule, common_lookahead)


def propagate_lookaheads(
    masks: dict[int, int], successors: Mapping[int, Sequence[int]]
) -> CostIterator:
    """Update `masks` in place until the mask of each key is a subset of its successors' masks."""
    queue = deque(successors)
    queued_keys = set(queue)
    while queue:
        edge_count = 0
        while queue and edge_count < 1000:
            source = queue.popleft()
            queued_keys.remove(source)
            mask = masks[source]
            for successor in successors[source]:
                edge_count += 1
                if mask & ~masks[successor]:
                    masks[successor] |= mask
                    if successor in successors and successor not in queued_keys:
                        queued_keys.add(successor)
                        queue.append(successor)
        yield edge_count // 2


class _RuleStarts(NamedTuple):
    """How the rules of one nonterminal start.

    Attributes:
        get_first_targets: Selects their first symbols from a goto row. None if all are empty.
        included_symbols: The first symbols that are nonterminals with a nullable remainder.
        empty_rules: The rules without a first symbol.
    """

    get_first_targets: Callable[[dict[int, int]], object] | None
    included_symbols: Sequence[int]
    empty_rules: Sequence[int]


def _find_rule_starts(
    grammar: IndexedGrammar, lhs: int, suffix_starts: Sequence[int]
) -> _RuleStarts:
    first_symbols: dict[int, None] = {}
    included_symbols: dict[int, None] = {}
    empty_rules = []
    for rule in grammar.rules_by_lhs[lhs]:
        if not (rhs := grammar.rhs[rule]):
            empty_rules.append(rule)
            continue
        first_symbols[rhs[0]] = None
        if suffix_starts[rule] <= 1 and rhs[0] >= grammar.terminal_count:
            included_symbols[rhs[0]] = None
    get_first_targets = itemgetter(*first_symbols) if first_symbols else None
    return _RuleStarts(get_first_targets, list(included_symbols), empty_rules)


def _find_nullable_suffix(grammar: IndexedGrammar, rhs: Sequence[int]) -> int:
    """Return the position at which the longest nullable suffix of `rhs` starts."""
    position = len(rhs)
    while position and rhs[position - 1] in grammar.nullable:
        position -= 1
    return position
