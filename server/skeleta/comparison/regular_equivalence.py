"""An exact comparison of languages, for grammars that are not self-embedding.

If each set of mutually recursive nonterminals is only left-recursive or only right-recursive, the
language is regular, and its finite automaton follows from the rules (Nederhof 2000). This includes
every finite language whose grammar has no cyclic rules.
"""

from collections import defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import build_dependency_graph, index_alternatives
from skeleta.grammar.graph import find_reachable, find_sccs

_MAX_AUTOMATON_SIZE = 500_000
"""The limit on the states, and on the transitions, of one automaton."""

_MAX_STORED_SUBSET_SIZE = 5_000_000
"""The limit on the total size of the visited subsets, with `_PAIR_OVERHEAD` for each pair."""

_PAIR_OVERHEAD = 10

_INITIAL_STATE = 0
_FINAL_STATE = 1

type _SubsetPair = tuple[frozenset[int], frozenset[int]]


class NotRegularError(Exception):
    """No finite automaton was built: the grammar is self-embedding, or the automaton too large."""


class _RecursiveComponent(NamedTuple):
    """A strongly connected component of the dependency graph."""

    members: Sequence[Symbol]
    is_left_recursive: bool


def find_shortest_difference(first: Grammar, second: Grammar, budget: Budget) -> list[str] | None:
    """Return a shortest sentence that exactly one grammar has, or None if there is none.

    This is a breadth-first search of the product of the two subset automata. The grammars must have
    no undefined nonterminals.

    Raises:
        NotRegularError: A grammar is self-embedding, or the search exceeds its size limit.
        OutOfBudgetError: `budget` expired.
    """
    first_components, second_components = _classify_components(first), _classify_components(second)
    first_automaton = _FiniteAutomaton(first, first_components, budget)
    second_automaton = _FiniteAutomaton(second, second_components, budget)
    initial_pair = (
        first_automaton.compute_closure([_INITIAL_STATE]),
        second_automaton.compute_closure([_INITIAL_STATE]),
    )
    predecessors: dict[_SubsetPair, tuple[_SubsetPair, str] | None] = {initial_pair: None}
    queue = deque([initial_pair])
    stored_size = 0
    while queue:
        first_states, second_states = pair = queue.popleft()
        if (_FINAL_STATE in first_states) != (_FINAL_STATE in second_states):
            return _trace_words(pair, predecessors)
        first_targets = first_automaton.group_targets_by_word(first_states)
        second_targets = second_automaton.group_targets_by_word(second_states)
        for word in sorted(first_targets.keys() | second_targets.keys()):
            budget.raise_if_expired()
            next_pair = (
                first_automaton.compute_closure(first_targets[word]),
                second_automaton.compute_closure(second_targets[word]),
            )
            if next_pair in predecessors:
                continue
            predecessors[next_pair] = pair, word
            queue.append(next_pair)
            stored_size += _PAIR_OVERHEAD + len(next_pair[0]) + len(next_pair[1])
            if stored_size > _MAX_STORED_SUBSET_SIZE:
                raise NotRegularError("the subset automata exceed the size limit")
    return None


def _trace_words(
    pair: _SubsetPair, predecessors: Mapping[_SubsetPair, tuple[_SubsetPair, str] | None]
) -> list[str]:
    """Return the words on the path from the initial pair to `pair`."""
    words = []
    while predecessor := predecessors[pair]:
        pair, word = predecessor
        words.append(word)
    return words[::-1]


def _classify_components(grammar: Grammar) -> dict[Symbol, _RecursiveComponent]:
    """Map each symbol to its component. Raise `NotRegularError` if one is self-embedding."""
    alternatives = index_alternatives(grammar)
    components: dict[Symbol, _RecursiveComponent] = {}
    for members in find_sccs(build_dependency_graph(grammar)):
        member_set = set(members)
        rhs_list = [rhs for name in members if isinstance(name, str) for rhs in alternatives[name]]
        recurs_before_end = any(not member_set.isdisjoint(rhs[:-1]) for rhs in rhs_list)
        recurs_after_start = any(not member_set.isdisjoint(rhs[1:]) for rhs in rhs_list)
        if recurs_before_end and recurs_after_start:
            raise NotRegularError(f"the nonterminal {members[0]} is self-embedding")
        component = _RecursiveComponent(members, is_left_recursive=recurs_before_end)
        components.update(dict.fromkeys(members, component))
    return components


class _FiniteAutomaton:
    """A nondeterministic automaton with ε-transitions, from `_INITIAL_STATE` to `_FINAL_STATE`."""

    def __init__(
        self, grammar: Grammar, components: Mapping[Symbol, _RecursiveComponent], budget: Budget
    ) -> None:
        self._alternatives = index_alternatives(grammar)
        self._components = components
        self._epsilon_transitions: defaultdict[int, list[int]] = defaultdict(list)
        self._word_transitions: defaultdict[int, list[tuple[str, int]]] = defaultdict(list)
        self._state_count = 2
        self._entry_states: dict[tuple[Symbol, int], int] = {}
        self._pending_transitions: list[tuple[int, Symbol, int]] = [
            (_INITIAL_STATE, grammar.start, _FINAL_STATE)
        ]
        for _ in range(_MAX_AUTOMATON_SIZE):
            budget.raise_if_expired()
            source, symbol, target = self._pending_transitions.pop()
            if isinstance(symbol, Terminal):
                self._word_transitions[source].append((symbol.word, target))
            else:
                if (symbol, target) not in self._entry_states:
                    self._expand_nonterminal(symbol, target)
                self._epsilon_transitions[source].append(self._entry_states[symbol, target])
            if not self._pending_transitions:
                return
        raise NotRegularError(f"the automaton has more than {_MAX_AUTOMATON_SIZE:,} transitions")

    def compute_closure(self, states: Iterable[int]) -> frozenset[int]:
        """Return the ε-closure of `states`, without non-final states that read no word."""
        return frozenset(
            state
            for state in find_reachable(states, self._epsilon_transitions)
            if state in self._word_transitions or state == _FINAL_STATE
        )

    def group_targets_by_word(self, states: Iterable[int]) -> defaultdict[str, list[int]]:
        targets: defaultdict[str, list[int]] = defaultdict(list)
        for state in states:
            for word, target in self._word_transitions.get(state, ()):
                targets[word].append(target)
        return targets

    def _expand_nonterminal(self, name: str, target: int) -> None:
        """Add an entry state from which exactly the yields of `name` lead to `target`."""
        component = self._components[name]
        member_states = {member: self._add_state() for member in component.members}
        if not component.is_left_recursive:
            # A member's state is the one before its yield, so recursion at the end reuses it.
            for member, state in member_states.items():
                self._entry_states[member, target] = state
                for rhs in self._alternatives[str(member)]:
                    self._add_path(state, rhs, target)
            return
        # A member's state is the one after its yield, so recursion at the start continues from it.
        entry_state = self._entry_states[name, target] = self._add_state()
        self._epsilon_transitions[member_states[name]].append(target)
        for member, state in member_states.items():
            for rhs in self._alternatives[str(member)]:
                if rhs and rhs[0] in member_states:
                    self._add_path(member_states[rhs[0]], rhs[1:], state)
                else:
                    self._add_path(entry_state, rhs, state)

    def _add_path(self, source: int, symbols: Sequence[Symbol], target: int) -> None:
        if not symbols:
            self._epsilon_transitions[source].append(target)
            return
        inner_states = [self._add_state() for _ in symbols[1:]]
        sources, targets = [source, *inner_states], [*inner_states, target]
        self._pending_transitions += zip(sources, symbols, targets, strict=True)

    def _add_state(self) -> int:
        if self._state_count == _MAX_AUTOMATON_SIZE:
            raise NotRegularError(f"the automaton has more than {_MAX_AUTOMATON_SIZE:,} states")
        self._state_count += 1
        return self._state_count - 1
