"""The deterministic frontier-to-root tree automaton (Sakakibara 1988, section 2).

δ_k(σ, q1, …, qk) is not tabulated, because a real grammar would need 10^13 entries. The automaton
is stepwise: a word automaton reads the child states q1 … qk from left to right. The states of that
word automaton are called *prefixes*. There is no dead state; a missing transition gives `None`.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.skeleton import Skeleton, Subtree, run_stepwise
from skeleta.grammar import Symbol
from skeleta.grammar.graph import find_cyclic_sccs, find_reachable

INITIAL_PREFIX = 0
"""The prefix of a node before its first child."""

_MAX_LINEAR_SCAN_LENGTH = 40
"""The transitions of a prefix with more successors than this are indexed by state."""


@dataclass(frozen=True)
class TreeAutomaton:
    """A = (Q, Sk ∪ Σ, δ, F). States and prefixes are integers.

    Attributes:
        leaf_states: δ0. A leaf has the same state as every subtree that is interchangeable with it.
        transitions: For each prefix, a mapping from each successor prefix to its *guard*: the
            bitset of the child states that lead to that successor.
        closing_states: For each prefix, the state of a node that has no further child.
        final_states: F, as a bitset.
    """

    leaf_states: Mapping[Symbol, int]
    transitions: Sequence[Mapping[int, int]]
    closing_states: Sequence[int | None]
    final_states: int
    _successor_cache: dict[int, dict[int, int]] = field(
        default_factory=dict, repr=False, compare=False
    )

    @cached_property
    def states(self) -> tuple[int, ...]:
        """Q: the states of inner nodes, in ascending order."""
        return tuple(sorted({state for state in self.closing_states if state is not None}))

    def read_child(self, prefix: int | None, state: int | None) -> int | None:
        """Return the successor of `prefix` for a child in `state`."""
        if prefix is None or state is None:
            return None
        guards = self.transitions[prefix]
        if len(guards) <= _MAX_LINEAR_SCAN_LENGTH:
            state_bit = 1 << state
            for successor, guard in guards.items():
                if guard & state_bit:
                    return successor
            return None
        if prefix not in self._successor_cache:
            self._successor_cache[prefix] = {
                child_state: successor
                for successor, guard in guards.items()
                for child_state in iter_bits(guard)
            }
        return self._successor_cache[prefix].get(state)

    def close_node(self, prefix: int | None) -> int | None:
        """Return the state of a node whose children lead to `prefix`."""
        return None if prefix is None else self.closing_states[prefix]

    def run(
        self, subtree: Subtree, prefix_cache: dict[Skeleton, int | None] | None = None
    ) -> int | None:
        """Return δ(`subtree`), the transition function extended to trees.

        Args:
            subtree: A skeleton or a leaf.
            prefix_cache: Receives the prefix of each partial node. Runs can share it.

        Returns:
            The state of the root, or `None` for the dead state.
        """
        return run_stepwise(
            subtree,
            INITIAL_PREFIX,
            self.leaf_states.get,
            self.read_child,
            self.close_node,
            prefix_cache,
        )

    def is_final(self, state: int | None) -> bool:
        """Return whether `state` is in F."""
        return state is not None and bool(self.final_states >> state & 1)

    def accepts(self, subtree: Subtree) -> bool:
        """Return whether `subtree` is in T(A), the set of accepted trees."""
        return self.is_final(self.run(subtree))


def build_automaton_from_table(
    leaf_states: Mapping[Symbol, int],
    transition_table: Mapping[tuple[int, ...], int],
    final_states: Collection[int],
) -> TreeAutomaton:
    """Build an automaton from a tabulated δ, omitting the states that reach no final state.

    Args:
        leaf_states: δ0.
        transition_table: δ_k(σ, q1, …, qk) for each tuple (q1, …, qk).
        final_states: F.
    """
    child_states_by_state: defaultdict[int, set[int]] = defaultdict(set)
    for child_states, state in transition_table.items():
        child_states_by_state[state].update(child_states)
    live_states = find_reachable(final_states, child_states_by_state)

    # The prefixes are the nodes of a trie over the tuples of child states.
    prefixes: dict[tuple[int, ...], int] = {(): INITIAL_PREFIX}
    transitions: list[dict[int, int]] = [{}]
    closing_states: list[int | None] = [None]
    for child_states, state in transition_table.items():
        if state not in live_states:
            continue
        prefix = INITIAL_PREFIX
        for length, child_state in enumerate(child_states, 1):
            successor = prefixes.setdefault(child_states[:length], len(transitions))
            if successor == len(transitions):
                transitions[prefix][successor] = 1 << child_state
                transitions.append({})
                closing_states.append(None)
            prefix = successor
        closing_states[prefix] = state

    live_leaves = {leaf: state for leaf, state in leaf_states.items() if state in live_states}
    final_bitset = sum(1 << state for state in final_states)
    return TreeAutomaton(live_leaves, transitions, closing_states, final_bitset)


def find_prefix_cycles(transitions: Sequence[Mapping[int, int]]) -> list[list[int]]:
    """Return the cyclic components of prefixes. An automaton without any has a bounded rank."""
    return find_cyclic_sccs(dict(enumerate(transitions)))


def merge_guards(guards: Mapping[int, int], prefix_blocks: Mapping[int, int]) -> dict[int, int]:
    """Replace each successor in `guards` by its entry in `prefix_blocks`, and unite the guards."""
    merged: dict[int, int] = {}
    for successor, guard in guards.items():
        block = prefix_blocks[successor]
        merged[block] = merged[block] | guard if block in merged else guard
    return merged
