"""Build the minimum tree automaton of a grammar directly, without queries (Brainerd 1968)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from typing import NamedTuple

from skeleta.automata.bitsets import BitsetKey, iter_bits, make_hash_key
from skeleta.automata.deterministic import TreeAutomaton, merge_guards
from skeleta.automata.determinization import SubsetAutomaton
from skeleta.automata.nondeterministic import NondeterministicAutomaton
from skeleta.automata.partition import RefinablePartition
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar


class _Partition(NamedTuple):
    """The block number of each state and of each prefix."""

    state_blocks: Mapping[int, int]
    prefix_blocks: Mapping[int, int]


def minimum_automaton(grammar: Grammar, budget: Budget = UNLIMITED) -> TreeAutomaton:
    """Return the minimum tree automaton for S(D(G)), by determinization and Moore's algorithm.

    Args:
        grammar: G. Weights are ignored, and an undefined nonterminal is a leaf.
        budget: The time limit.

    Returns:
        The automaton, without the dead state.

    Raises:
        LimitError: The subset automaton exceeds `MAX_AUTOMATON_BYTES`.
        OutOfBudgetError: `budget` expired.

    Example:
        >>> from skeleta.syntax import read
        >>> len(minimum_automaton(read("S -> A | B\\nA -> 'a'\\nB -> 'b'").grammar).states)
        2
    """
    source = NondeterministicAutomaton(grammar, [grammar.start], budget)
    return minimize_subset_automaton(SubsetAutomaton(source, grammar.start, budget), budget)


def minimize_subset_automaton(subsets: SubsetAutomaton, budget: Budget) -> TreeAutomaton:
    """Return the minimum automaton for `subsets`, by Moore's algorithm.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    automaton = subsets.automaton
    partition = _Refinement(automaton, len(subsets.state_subsets), budget).compute_partition()
    return _build_quotient(automaton, partition)


def _renumber_blocks(partition: RefinablePartition[int]) -> dict[int, int]:
    """Map each member to the number of its block, in order of the blocks' first members."""
    numbers: dict[int, int] = {}
    return {
        member: numbers.setdefault(block_id, len(numbers))
        for member, block_id in partition.block_ids.items()
    }


class _Refinement:
    """Moore's algorithm. Equivalent states are in exactly the same guards.

    A round reevaluates only the prefixes whose closing state or one of whose successors has moved.
    Their signatures contain a new block id, so they differ from those of the other prefixes.
    """

    def __init__(self, automaton: TreeAutomaton, state_count: int, budget: Budget) -> None:
        self._automaton = automaton
        self._budget = budget
        self._states = RefinablePartition(range(state_count))
        self._prefixes = RefinablePartition(range(len(automaton.transitions)))
        self._splittable_states = (1 << state_count) - 1
        self._applied_guards: set[BitsetKey] = set()

    def compute_partition(self) -> _Partition:
        automaton = self._automaton
        predecessors: defaultdict[int, list[int]] = defaultdict(list)
        closed_prefixes: defaultdict[int | None, list[int]] = defaultdict(list)
        for prefix, guards in enumerate(automaton.transitions):
            self._budget.raise_if_expired()
            closed_prefixes[automaton.closing_states[prefix]].append(prefix)
            for successor in guards:
                predecessors[successor].append(prefix)

        self._split_states([automaton.final_states])
        dirty_prefixes = set(range(len(automaton.transitions)))
        while dirty_prefixes:
            merged_guards = {prefix: self._merge_guards(prefix) for prefix in dirty_prefixes}
            moved_prefixes = self._prefixes.split_blocks(
                (prefix, self._compute_signature(prefix, guards))
                for prefix, guards in merged_guards.items()
                if not self._prefixes.is_singleton(prefix)
            )
            moved_states = self._split_states(
                {guard for guards in merged_guards.values() for guard in guards.values()}
            )
            dirty_prefixes = set().union(
                *(predecessors[prefix] for prefix in moved_prefixes),
                *(closed_prefixes[state] for state in moved_states),
            )
        return _Partition(_renumber_blocks(self._states), _renumber_blocks(self._prefixes))

    def _merge_guards(self, prefix: int) -> dict[int, int]:
        self._budget.raise_if_expired()
        return merge_guards(self._automaton.transitions[prefix], self._prefixes.block_ids)

    def _compute_signature(self, prefix: int, guards: Mapping[int, int]) -> Hashable:
        self._budget.raise_if_expired()
        state = self._automaton.closing_states[prefix]
        return None if state is None else self._states.block_ids[state], frozenset(guards.items())

    def _split_states(self, guards: Iterable[int]) -> list[int]:
        """Make each of `guards` a union of blocks, and return the states that move."""
        guard_ids: defaultdict[int, list[int]] = defaultdict(list)
        for guard_id, guard in enumerate(guards):
            states = guard & self._splittable_states
            if (key := make_hash_key(states)) not in self._applied_guards:
                self._budget.raise_if_expired()
                self._applied_guards.add(key)
                for state in iter_bits(states):
                    guard_ids[state].append(guard_id)
        moved_states = self._states.split_blocks(
            (state, tuple(ids)) for state, ids in guard_ids.items()
        )
        for state in filter(self._states.is_singleton, guard_ids):
            self._splittable_states ^= 1 << state
        return moved_states


def _build_quotient(automaton: TreeAutomaton, partition: _Partition) -> TreeAutomaton:
    state_blocks, prefix_blocks = partition

    @cache
    def map_states(bitset: int) -> int:
        return sum({1 << state_blocks[state] for state in iter_bits(bitset)})

    transitions = []
    closing_states = []
    representatives: dict[int, int] = {}
    for prefix, block in prefix_blocks.items():
        representatives.setdefault(block, prefix)
    for prefix in representatives.values():
        guards = merge_guards(automaton.transitions[prefix], prefix_blocks)
        transitions.append({successor: map_states(guard) for successor, guard in guards.items()})
        state = automaton.closing_states[prefix]
        closing_states.append(None if state is None else state_blocks[state])
    leaf_states = {leaf: state_blocks[state] for leaf, state in automaton.leaf_states.items()}
    return TreeAutomaton(
        leaf_states, transitions, closing_states, map_states(automaton.final_states)
    )
