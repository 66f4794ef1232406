"""The subset construction, which determinizes A(G).

The construction is symbolic: each prefix reads all states at once. The states that contain a symbol
form a bitset, and the minterms of those bitsets are the guards (D'Antoni and Veanes 2014). The work
is therefore proportional to the number of guards, which on ATIS is a twentieth of the number of
(prefix, state) transitions. States are discovered in generations, and each prefix reads each
generation once.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

from skeleta.automata.bitsets import (
    BitsetKey,
    compute_minterms,
    get_lowest_bit,
    make_hash_key,
)
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.nondeterministic import INITIAL_SUBSET, NondeterministicAutomaton, Subset
from skeleta.automata.skeleton import EMPTY_NODE, Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.errors import LimitError
from skeleta.limits import MAX_AUTOMATON_BYTES

type _NodeGuards = defaultdict[int, defaultdict[int, int]]
"""For each source and target node of A(G), the bitset of the states that lead between them."""

# Estimates of the memory that CPython uses, for `MAX_AUTOMATON_BYTES`.
_BYTES_PER_TRANSITION = 70
_BYTES_PER_GUARD = 150
_BYTES_PER_PREFIX = 700
_BYTES_PER_STATE = 300
_BYTES_PER_SUBSET_MEMBER = 60
_BITSET_BITS_PER_BYTE = 7
_NODE_GUARD_BITS_PER_BYTE = 16


class SubsetAutomaton:
    """The reachable subsets of `source`, each with a representative that reaches it.

    Attributes:
        automaton: The deterministic automaton. It accepts the skeletons of `root`.
        state_subsets: For each state, its symbol ids.
        state_representatives: For each state, a subtree in that state.
        state_by_subset: The inverse of `state_subsets`.
        prefix_subsets: For each prefix, its nodes.
        prefix_representatives: For each prefix, a partial node that reaches it.
        prefix_by_subset: The inverse of `prefix_subsets`.

    Raises:
        LimitError: The estimated memory exceeds `MAX_AUTOMATON_BYTES`.
        OutOfBudgetError: `budget` expired.
    """

    def __init__(self, source: NondeterministicAutomaton, root: str, budget: Budget) -> None:
        self.state_subsets: list[Subset] = []
        self.state_representatives: list[Subtree] = []
        self.state_by_subset: dict[Subset, int] = {}
        self.prefix_subsets: list[Subset] = []
        self.prefix_representatives: list[Skeleton] = []
        self.prefix_by_subset: dict[Subset, int] = {}
        self._source = source
        self._budget = budget
        self._transitions: list[dict[int, int]] = []
        self._closing_states: list[int | None] = []
        self._interned_guards: dict[BitsetKey, int] = {}
        self._byte_count = 0
        self._source_transition_count = sum(map(len, source.transitions))

        leaf_states = {
            leaf: self._intern_state(source.read_leaf(leaf), leaf) for leaf in source.leaf_states
        }
        self._add_prefix(INITIAL_SUBSET, EMPTY_NODE)
        self._explore_subsets()
        root_id = source.symbol_ids[root]
        final_states = sum(
            1 << state for state, subset in enumerate(self.state_subsets) if root_id in subset
        )
        self.automaton = TreeAutomaton(
            leaf_states, self._transitions, self._closing_states, final_states
        )

    def _explore_subsets(self) -> None:
        """In each generation, old prefixes read the new states and new prefixes read all states."""
        edges_by_symbol: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
        for node, successors in enumerate(self._source.transitions):
            self._budget.raise_if_expired()
            for symbol, target in successors.items():
                edges_by_symbol[symbol].append((node, target))

        prefixes_by_node: defaultdict[int, list[int]] = defaultdict(list)
        all_guards: _NodeGuards = defaultdict(lambda: defaultdict(int))
        next_state = next_prefix = 0
        while next_state < len(self.state_subsets) or next_prefix == 0:
            generation = range(next_state, len(self.state_subsets))
            next_state = generation.stop
            new_guards: _NodeGuards = defaultdict(lambda: defaultdict(int))
            for symbol, states in self._index_states_by_symbol(generation).items():
                self._budget.raise_if_expired()
                for node, target in edges_by_symbol[symbol]:
                    new_guards[node][target] |= states
                    all_guards[node][target] |= states

            old_prefixes = {prefix for node in new_guards for prefix in prefixes_by_node[node]}
            for prefix in sorted(old_prefixes):
                self._add_transitions(prefix, new_guards)
            while next_prefix < len(self.prefix_subsets):
                self._add_transitions(next_prefix, all_guards)
                for node in self.prefix_subsets[next_prefix]:
                    prefixes_by_node[node].append(next_prefix)
                next_prefix += 1

    def _index_states_by_symbol(self, states: Iterable[int]) -> dict[int, int]:
        """Map each symbol id to the bitset of those `states` that contain it."""
        states_by_symbol: defaultdict[int, int] = defaultdict(int)
        for state in states:
            self._budget.raise_if_expired()
            for symbol in self.state_subsets[state]:
                states_by_symbol[symbol] |= 1 << state
        return states_by_symbol

    def _add_transitions(self, prefix: int, node_guards: _NodeGuards) -> None:
        guards = self._transitions[prefix]
        target_guards = [
            node_guards[node].items() for node in self.prefix_subsets[prefix] if node in node_guards
        ]
        for guard, target_nodes in compute_minterms(chain.from_iterable(target_guards)):
            subset = frozenset(target_nodes)
            successor = self.prefix_by_subset.get(subset)
            if successor is None:
                child = self.state_representatives[get_lowest_bit(guard)]
                partial_node = Skeleton(self.prefix_representatives[prefix], child)
                successor = self._add_prefix(subset, partial_node)
            if successor in guards:
                guard |= guards[successor]
            else:
                self._byte_count += _BYTES_PER_TRANSITION
            guard_count = len(self._interned_guards)
            guards[successor] = self._interned_guards.setdefault(make_hash_key(guard), guard)
            if len(self._interned_guards) > guard_count:
                self._byte_count += _BYTES_PER_GUARD + guard.bit_length() // _BITSET_BITS_PER_BYTE
        self._enforce_limits()

    def _add_prefix(self, nodes: Subset, partial_node: Skeleton) -> int:
        prefix = self.prefix_by_subset[nodes] = len(self.prefix_subsets)
        self.prefix_subsets.append(nodes)
        self.prefix_representatives.append(partial_node)
        self._transitions.append({})
        symbols = self._source.close_node(nodes)
        self._closing_states.append(self._intern_state(symbols, partial_node) if symbols else None)
        self._byte_count += _BYTES_PER_PREFIX + _BYTES_PER_SUBSET_MEMBER * len(nodes)
        return prefix

    def _intern_state(self, symbols: Subset, subtree: Subtree) -> int:
        """Return the state for `symbols`. If it is new, `subtree` becomes its representative."""
        if symbols not in self.state_by_subset:
            self.state_by_subset[symbols] = len(self.state_subsets)
            self.state_subsets.append(symbols)
            self.state_representatives.append(subtree)
            self._byte_count += _BYTES_PER_STATE + _BYTES_PER_SUBSET_MEMBER * len(symbols)
            self._byte_count += len(self.state_subsets) // _BITSET_BITS_PER_BYTE
            self._enforce_limits()
        return self.state_by_subset[symbols]

    def _enforce_limits(self) -> None:
        self._budget.raise_if_expired()
        node_guard_bits = self._source_transition_count * len(self.state_subsets)
        byte_count = self._byte_count + node_guard_bits // _NODE_GUARD_BITS_PER_BYTE
        if byte_count > MAX_AUTOMATON_BYTES.maximum:
            megabytes = MAX_AUTOMATON_BYTES.maximum // 10**6
            raise LimitError(f"the tree automaton needs more than {megabytes} MB")
