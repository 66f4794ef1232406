"""Prove vertical and horizontal unambiguity (Brabrand, Giegerich and Møller 2007).

A grammar is vertically ambiguous if two rules of one nonterminal derive a common string, and
horizontally ambiguous if one rule can split a string in two ways. It is unambiguous if it is
neither. Both properties are tested on regular supersets of the languages involved.

Matching brackets are tracked exactly up to a maximum depth, and deeper content is erased. That is
sound, because the two derivations of an ambiguous string still have equal yields after the erasure.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from skeleta.ambiguity.approximation.bracket_pairs import BracketedGrammar, build_bracketed_grammar
from skeleta.ambiguity.scheduler import CostGenerator, MemoryLimitError
from skeleta.grammar.graph import find_sccs
from skeleta.lr.indexed_grammar import START_RULE, IndexedGrammar

_BRACKET_DEPTHS = (0, 1, 2, 3, None)
"""The maximum bracket depths to try. With None, brackets are ordinary terminals."""

_MAX_AUTOMATON_SIZE = 800_000

type _StatePair = tuple[int, int]


class _NfaState(NamedTuple):
    """A dotted rule within the call frame that has the index `frame`."""

    rule: int
    dot: int
    frame: int


class _CallFrame(NamedTuple):
    """An expansion of `symbol` inside `depth` brackets, which continues at `return_state`."""

    symbol: int
    depth: int
    return_state: _NfaState


_ACCEPTING_STATE = _NfaState(-1, 0, 0)
_ROOT_FRAME = 0


def run_approximation_test(grammar: IndexedGrammar) -> CostGenerator[bool]:
    """Return True if each vertical and horizontal check passes at some bracket depth.

    Raises:
        MemoryLimitError: An automaton or a product of automata is too large.
    """
    bracketed_grammar = yield from build_bracketed_grammar(grammar)
    depths = _BRACKET_DEPTHS if bracketed_grammar.interior_symbols else (None,)
    approximations = [_RegularApproximation(bracketed_grammar, depth) for depth in depths]
    checks = (
        (_RegularApproximation.has_vertical_ambiguity, _iter_rule_pairs(bracketed_grammar)),
        (_RegularApproximation.has_horizontal_ambiguity, _iter_split_points(bracketed_grammar)),
    )
    for has_ambiguity, cases in checks:
        for case in cases:
            for approximation in approximations:
                if not (yield from has_ambiguity(approximation, *case)):
                    break
            else:
                return False
    return True


def _iter_rule_pairs(grammar: BracketedGrammar) -> Iterator[tuple[int, int]]:
    """Yield the pairs of rules of one nonterminal that their leading terminals do not separate."""

    def get_terminal_prefix(rule: int) -> tuple[int, ...]:
        return tuple(takewhile(lambda symbol: symbol < grammar.terminal_count, grammar.rhs[rule]))

    for rules in grammar.rules_by_lhs:
        prefixes = sorted((get_terminal_prefix(rule), rule) for rule in rules)
        for index, (prefix, rule) in enumerate(prefixes):
            for other_index in range(index + 1, len(prefixes)):
                other_prefix, other_rule = prefixes[other_index]
                if other_prefix[: len(prefix)] != prefix:
                    break
                yield rule, other_rule


def _iter_split_points(grammar: BracketedGrammar) -> Iterator[tuple[int, int]]:
    """Yield the rule and position of each nonterminal that no rule end or bracket delimits."""
    for rule, rhs in enumerate(grammar.rhs):
        if rule == START_RULE:
            continue
        for position, symbol in enumerate(rhs[:-1]):
            if symbol >= grammar.terminal_count and symbol not in grammar.interior_symbols:
                yield rule, position


class _RegularApproximation:
    """A lazily determinized automaton for a superset of the language of any symbol or rule suffix.

    Calls and returns are matched exactly, except among mutually recursive nonterminals, where a
    rule can return to any use of its left-hand side (Nederhof 2000). A `state` is a DFA state.
    """

    def __init__(self, grammar: BracketedGrammar, max_depth: int | None) -> None:
        self._grammar = grammar
        self._max_depth = max_depth
        self._tracked_interiors = frozenset() if max_depth is None else grammar.interior_symbols
        self._frames = [_CallFrame(-1, 0, _ACCEPTING_STATE)]
        self._frame_ids: dict[_CallFrame, int] = {}
        self._reading_nfa_states: list[Sequence[_NfaState]] = []
        """For each state, its NFA states whose dot is before a terminal."""
        self._state_ids: dict[frozenset[_NfaState], int] = {}
        self._accepting_states: set[int] = set()
        self._transitions: dict[int, dict[int, int]] = {}
        self._size = 0

    def has_vertical_ambiguity(self, rule: int, other_rule: int) -> CostGenerator[bool]:
        """Return whether the approximations of `rule` and `other_rule` intersect."""
        state = yield from self._build_state([_NfaState(rule, 0, _ROOT_FRAME)])
        other_state = yield from self._build_state([_NfaState(other_rule, 0, _ROOT_FRAME)])
        return (yield from self._has_common_string([(state, other_state)]))

    def has_horizontal_ambiguity(self, rule: int, position: int) -> CostGenerator[bool]:
        """Return whether the symbol at `position` and the rest of `rule` overlap.

        They overlap if the symbol derives x and xa, and the rest derives ay and y, for a nonempty
        string a.
        """
        frame = _CallFrame(self._grammar.rhs[rule][position], 0, _ACCEPTING_STATE)
        symbol_start = yield from self._build_state(self._enter_frame(frame))
        suffix_start = yield from self._build_state([_NfaState(rule, position + 1, _ROOT_FRAME)])

        initial_pair = symbol_start, symbol_start
        reachable_pairs = yield from self._find_reachable_pairs([initial_pair])
        pairs_after_x = [
            (symbol_state, suffix_start)
            for symbol_state, _ in [initial_pair, *reachable_pairs]
            if symbol_state in self._accepting_states
        ]
        reachable_pairs = yield from self._find_reachable_pairs(pairs_after_x)
        pairs_after_a = [
            (suffix_state, suffix_start)
            for symbol_state, suffix_state in reachable_pairs
            if symbol_state in self._accepting_states
        ]
        return (yield from self._has_common_string(pairs_after_a))

    def _has_common_string(self, pairs: list[_StatePair]) -> CostGenerator[bool]:
        """Return whether both states of one of `pairs` accept the same string."""
        reachable_pairs = yield from self._find_reachable_pairs(pairs)
        return any(self._accepting_states.issuperset(pair) for pair in pairs + reachable_pairs)

    def _find_reachable_pairs(self, pairs: Iterable[_StatePair]) -> CostGenerator[list[_StatePair]]:
        """Return the states of the product automaton that a nonempty string leads `pairs` to."""
        reachable_pairs: dict[_StatePair, None] = {}
        stack = list(pairs)
        while stack:
            state, other_state = stack.pop()
            transitions = yield from self._compute_transitions(state)
            other_transitions = yield from self._compute_transitions(other_state)
            for terminal in transitions.keys() & other_transitions.keys():
                pair = transitions[terminal], other_transitions[terminal]
                if pair not in reachable_pairs:
                    reachable_pairs[pair] = None
                    stack.append(pair)
            if len(reachable_pairs) > _MAX_AUTOMATON_SIZE:
                raise MemoryLimitError
            yield 3 + len(transitions) // 3
        return list(reachable_pairs)

    def _compute_transitions(self, state: int) -> CostGenerator[Mapping[int, int]]:
        if state not in self._transitions:
            targets = defaultdict(list)
            for rule, dot, frame in self._reading_nfa_states[state]:
                targets[self._grammar.rhs[rule][dot]].append(_NfaState(rule, dot + 1, frame))
            transitions = self._transitions[state] = {}
            for terminal, nfa_states in targets.items():
                transitions[terminal] = yield from self._build_state(nfa_states)
        return self._transitions[state]

    def _build_state(self, nfa_states: list[_NfaState]) -> CostGenerator[int]:
        """Return the state for the ε-closure of `nfa_states`, which is used as the worklist."""
        key = frozenset(nfa_states)
        if key in self._state_ids:
            return self._state_ids[key]
        state = self._state_ids[key] = len(self._reading_nfa_states)
        visited = set(nfa_states)
        reading_nfa_states: list[_NfaState] = []
        self._reading_nfa_states.append(reading_nfa_states)
        for nfa_state in nfa_states:
            if nfa_state == _ACCEPTING_STATE:
                self._accepting_states.add(state)
            elif (successors := self._find_epsilon_successors(nfa_state)) is None:
                reading_nfa_states.append(nfa_state)
            else:
                nfa_states += [successor for successor in successors if successor not in visited]
                visited.update(successors)
                self._size += 1 + len(successors)
                if self._size > _MAX_AUTOMATON_SIZE:
                    raise MemoryLimitError
                yield 3 + len(successors)
        return state

    def _find_epsilon_successors(self, nfa_state: _NfaState) -> list[_NfaState] | None:
        """Return the targets of ε-transitions, or None if the dot is before a terminal."""
        grammar = self._grammar
        rule, dot, frame = nfa_state
        called_symbol, depth, return_state = self._frames[frame]
        if dot == len(grammar.rhs[rule]):
            if frame == _ROOT_FRAME:
                return [_ACCEPTING_STATE]
            lhs = grammar.lhs[rule]
            uses = sorted(self._recursive_uses[lhs])
            successors = [_NfaState(use_rule, use_dot, frame) for use_rule, use_dot in uses]
            if lhs == called_symbol:
                successors.append(return_state)
            return successors

        symbol = grammar.rhs[rule][dot]
        if symbol < grammar.terminal_count:
            return None
        if frame != _ROOT_FRAME and (rule, dot + 1) in self._recursive_uses[symbol]:
            return [_NfaState(child_rule, 0, frame) for child_rule in grammar.rules_by_lhs[symbol]]
        next_state = _NfaState(rule, dot + 1, frame)
        if symbol not in self._tracked_interiors:
            return self._enter_frame(_CallFrame(symbol, depth, next_state))
        if depth == self._max_depth:
            return [next_state]
        return self._enter_frame(_CallFrame(symbol, depth + 1, next_state))

    def _enter_frame(self, frame: _CallFrame) -> list[_NfaState]:
        frame_id = self._frame_ids.setdefault(frame, len(self._frames))
        if frame_id == len(self._frames):
            self._frames.append(frame)
        return [_NfaState(rule, 0, frame_id) for rule in self._grammar.rules_by_lhs[frame.symbol]]

    @cached_property
    def _recursive_uses(self) -> Mapping[int, Set[tuple[int, int]]]:
        """For each symbol, its uses in its strongly connected component, as (rule, next dot)."""
        grammar = self._grammar
        dependencies = {
            lhs: [
                symbol
                for rule in rules
                for symbol in grammar.rhs[rule]
                if symbol not in self._tracked_interiors
            ]
            for lhs, rules in enumerate(grammar.rules_by_lhs)
        }
        component_ids = {
            symbol: component_id
            for component_id, component in enumerate(find_sccs(dependencies))
            for symbol in component
        }
        uses: defaultdict[int, set[tuple[int, int]]] = defaultdict(set)
        for rule, (lhs, rhs) in enumerate(zip(grammar.lhs, grammar.rhs, strict=True)):
            for dot, symbol in enumerate(rhs, 1):
                if component_ids[symbol] == component_ids[lhs]:
                    uses[symbol].add((rule, dot))
        return uses
