"""Decide structural equivalence, and find a smallest skeleton that only one grammar has.

The search is the antichain algorithm (Bouajjani, Habermehl, Holík, Touili and Vojnar 2008), in
order of size (Knuth 1977). It pairs each single state with the subset of all states that one of its
subtrees reaches. The other grammar is less likely to accept a smaller subset, so a pair is subsumed
if a subtree that is no larger gave the same state a subset of its subset. Neither grammar is
determinized.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from skeleta.automata.equivalence.union import RootPair, build_union_automaton
from skeleta.automata.nondeterministic import (
    INITIAL_NODE,
    INITIAL_SUBSET,
    NondeterministicAutomaton,
    Subset,
)
from skeleta.automata.skeleton import EMPTY_NODE, Skeleton, Subtree, convert_to_tree, get_size
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Tree

MAX_STORED_ENTRIES = 4_000_000
"""The memory limit of an equivalence search: members of subsets and vectors, plus their records."""

_ENTRIES_PER_CANDIDATE = 4
_MAX_MATERIALIZED_NODES = 100_000


class Difference(NamedTuple):
    """A smallest skeleton that only one of two nonterminals derives.

    Attributes:
        skeleton: The skeleton, or `None` if it has more than 100,000 nodes.
        size: Its number of inner nodes and leaves.
        only_in: 0 if it belongs to the first grammar, and 1 if to the second.
        roots: The two nonterminals.
    """

    skeleton: Tree | None
    size: int
    only_in: int
    roots: RootPair


class DistinguishingSubtree(NamedTuple):
    """Like `Difference`, but the parts of `subtree` are shared, so it can have any size."""

    subtree: Subtree
    only_in: int
    roots: RootPair


def difference(
    a: Grammar, b: Grammar, roots: Sequence[RootPair] | None = None, budget: Budget = UNLIMITED
) -> Difference | None:
    """Decide whether two grammars are structurally equivalent: S(D(a)) = S(D(b)).

    Weights are ignored, and an undefined nonterminal is a leaf.

    Args:
        a: The first grammar.
        b: The second grammar.
        roots: Pairs of a nonterminal of `a` and one of `b`. The default is the two start symbols.
        budget: The time limit.

    Returns:
        `None` if every pair of roots has the same skeletons, and otherwise a smallest difference.

    Raises:
        OutOfBudgetError: `budget` expired or the search reached its memory limit.

    Example:
        >>> from skeleta.syntax import read
        >>> difference(read("S -> 'a' | 'b'").grammar, read("S -> 'a'").grammar).skeleton
        <Tree (σ b)>
    """
    witness = find_distinguishing_subtree(a, b, roots, budget)
    if witness is None:
        return None
    subtree = witness.subtree
    return Difference(materialize_tree(subtree), get_size(subtree), witness.only_in, witness.roots)


def find_distinguishing_subtree(
    first: Grammar, second: Grammar, roots: Sequence[RootPair] | None, budget: Budget
) -> DistinguishingSubtree | None:
    """Like `difference`, but without converting the skeleton to a `Tree`."""
    automaton, root_ids = build_union_automaton(first, second, roots, budget, weighted=False)
    counterparts: defaultdict[int, list[tuple[int, int, RootPair]]] = defaultdict(list)
    for pair, (first_id, second_id) in root_ids.items():
        counterparts[first_id].append((second_id, 0, pair))
        counterparts[second_id].append((first_id, 1, pair))
    for symbol, subset, subtree in AntichainSearch(automaton, budget).iter_subtrees():
        for counterpart, grammar_index, pair in counterparts.get(symbol, ()):
            if counterpart not in subset:
                return DistinguishingSubtree(subtree, grammar_index, pair)
    return None


def materialize_tree(subtree: Subtree) -> Tree | None:
    """Convert `subtree` to a `Tree`, or return `None` if it is too large to display."""
    return convert_to_tree(subtree) if get_size(subtree) <= _MAX_MATERIALIZED_NODES else None


type _Candidate = tuple[int, int, int, int, Subset, Skeleton, Subtree]
"""A heap entry: (size, subset size, sequence number, node, subset, partial node, last child).

It is a plain tuple because the search creates millions of them.
"""


class AntichainSearch:
    """Stores, for each node and each symbol, its unsubsumed subsets with a smallest witness."""

    def __init__(self, automaton: NondeterministicAutomaton, budget: Budget) -> None:
        self._automaton = automaton
        self._budget = budget
        self._node_antichains: defaultdict[int, dict[Subset, Skeleton]] = defaultdict(dict)
        self._symbol_antichains: defaultdict[int, dict[Subset, Subtree]] = defaultdict(dict)
        # For each symbol: (subset, partial node, target node) of every entry that can read it.
        self._waiting_nodes: defaultdict[int, list[tuple[Subset, Skeleton, int]]]
        self._waiting_nodes = defaultdict(list)
        self._heap: list[_Candidate] = []
        self._sequence_numbers = count()
        self._entry_count = 0

    def iter_subtrees(self) -> Iterator[tuple[int, Subset, Subtree]]:
        """Yield each unsubsumed (symbol id, subset, subtree), in order of increasing size."""
        automaton = self._automaton
        for leaf, symbol in automaton.leaf_states.items():
            symbols = automaton.read_leaf(leaf)
            if self._add_symbol_entry(symbol, symbols, leaf):
                yield symbol, symbols, leaf
        for node, nodes, skeleton in self._iter_partial_nodes():
            if automaton.completed_rules[node]:
                symbols = automaton.close_node(nodes)
                for symbol in automaton.completed_rules[node]:
                    if self._add_symbol_entry(symbol, symbols, skeleton):
                        yield symbol, symbols, skeleton

    def _iter_partial_nodes(self) -> Iterator[tuple[int, Subset, Skeleton]]:
        self._add_node_entry(INITIAL_NODE, INITIAL_SUBSET, EMPTY_NODE)
        yield INITIAL_NODE, INITIAL_SUBSET, EMPTY_NODE
        while self._heap:
            self._budget.raise_if_expired()
            _, _, _, node, nodes, partial_node, last_child = heappop(self._heap)
            if not _is_subsumed(nodes, self._node_antichains[node]):
                skeleton = Skeleton(partial_node, last_child)
                self._add_node_entry(node, nodes, skeleton)
                yield node, nodes, skeleton

    def _add_node_entry(self, node: int, nodes: Subset, partial_node: Skeleton) -> None:
        self._node_antichains[node][nodes] = partial_node
        for symbol, target in self._automaton.transitions[node].items():
            self._waiting_nodes[symbol].append((nodes, partial_node, target))
            self._entry_count += 1
            for symbols, subtree in self._symbol_antichains[symbol].items():
                self._push_candidate(target, nodes, symbols, partial_node, subtree)

    def _add_symbol_entry(self, symbol: int, symbols: Subset, subtree: Subtree) -> bool:
        """Store the entry unless it is subsumed. Return whether it was stored."""
        if _is_subsumed(symbols, self._symbol_antichains[symbol]):
            return False
        self._symbol_antichains[symbol][symbols] = subtree
        for nodes, partial_node, target in self._waiting_nodes[symbol]:
            self._push_candidate(target, nodes, symbols, partial_node, subtree)
        return True

    def _push_candidate(
        self, target: int, nodes: Subset, symbols: Subset, partial_node: Skeleton, child: Subtree
    ) -> None:
        self._budget.raise_if_expired()
        successors = self._automaton.read_child(nodes, symbols)
        if _is_subsumed(successors, self._node_antichains[target]):
            return
        self._entry_count += len(successors) + _ENTRIES_PER_CANDIDATE
        if self._entry_count > MAX_STORED_ENTRIES:
            raise OutOfBudgetError("the comparison ran out of memory")
        size = partial_node.size + get_size(child)
        number = next(self._sequence_numbers)
        heappush(
            self._heap, (size, len(successors), number, target, successors, partial_node, child)
        )


def _is_subsumed(subset: Subset, antichain: Collection[Subset]) -> bool:
    return subset in antichain or any(map(subset.issuperset, antichain))
