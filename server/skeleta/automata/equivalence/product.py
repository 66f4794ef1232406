"""Find many skeletons on which a hypothesis is wrong, in its product with a subset automaton.

A pair of states, or of prefixes, of which exactly one is dead gives a counterexample: the subtree
that reaches the pair, in a context that the live one accepts. The search compares no two states of
the same automaton.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from skeleta.automata.bitsets import PreimageIndex, get_lowest_bit, iter_bits
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.determinization import SubsetAutomaton
from skeleta.automata.skeleton import HOLE, ChildContext, Context, PrefixContext, Skeleton, Subtree
from skeleta.budget import Budget

type _Pair = tuple[int | None, int | None]
"""A state or prefix of the target, and one of the hypothesis. `None` is dead."""


class _AcceptingContexts(NamedTuple):
    by_state: dict[int, Context]
    by_prefix: dict[int, Context]


class CounterexampleSearch:
    """Compares hypotheses with `target`."""

    def __init__(self, target: SubsetAutomaton, budget: Budget) -> None:
        self._target = target
        self._budget = budget

    def find_counterexamples(self, hypothesis: TreeAutomaton) -> list[Skeleton]:
        """Return skeletons that exactly one automaton accepts. There are none iff they are equal.

        Raises:
            OutOfBudgetError: The budget expired.
        """
        product = _Product(self._target, hypothesis, self._budget)
        while True:
            has_new_pairs = product.add_successor_pairs()
            counterexamples = list(dict.fromkeys(self._iter_counterexamples(product, hypothesis)))
            if counterexamples or not has_new_pairs:
                return counterexamples

    @cached_property
    def _target_contexts(self) -> _AcceptingContexts:
        subtrees = dict(enumerate(self._target.state_representatives))
        partial_nodes = dict(enumerate(self._target.prefix_representatives))
        return _find_accepting_contexts(
            self._target.automaton, subtrees, partial_nodes, self._budget
        )

    def _iter_counterexamples(
        self, product: _Product, hypothesis: TreeAutomaton
    ) -> Iterator[Skeleton]:
        state_pairs, prefix_pairs = product.state_pairs, product.prefix_pairs
        hypothesis_contexts = _AcceptingContexts({}, {})
        if any(first is None for first, _ in (*state_pairs, *prefix_pairs)):
            hypothesis_contexts = _find_accepting_contexts(
                hypothesis,
                {state: tree for (_, state), tree in state_pairs.items() if state is not None},
                {prefix: node for (_, prefix), node in prefix_pairs.items() if prefix is not None},
                self._budget,
            )
        for (first, second), subtree in state_pairs.items():
            if self._target.automaton.is_final(first) != hypothesis.is_final(second):
                if isinstance(subtree, Skeleton):
                    yield subtree
            elif first is not None and second is None:
                yield self._target_contexts.by_state[first].plug(subtree)
            elif first is None and second in hypothesis_contexts.by_state:
                yield hypothesis_contexts.by_state[second].plug(subtree)
        for (first, second), partial_node in prefix_pairs.items():
            self._budget.raise_if_expired()
            if first is not None and second is None and first in self._target_contexts.by_prefix:
                yield self._target_contexts.by_prefix[first].plug(partial_node)
            elif first is None and second in hypothesis_contexts.by_prefix:
                yield hypothesis_contexts.by_prefix[second].plug(partial_node)


class _Product:
    """Reachable pairs, each with a subtree that reaches it.

    The initial pairs are those of the target's representatives. If the hypothesis is the minimum
    automaton, there are no others.
    """

    def __init__(self, target: SubsetAutomaton, hypothesis: TreeAutomaton, budget: Budget) -> None:
        self.state_pairs: dict[_Pair, Subtree] = {}
        self.prefix_pairs: dict[_Pair, Skeleton] = {}
        self._automata = first, second = target.automaton, hypothesis
        self._budget = budget
        for leaf in (*first.leaf_states, *second.leaf_states):
            pair = first.leaf_states.get(leaf), second.leaf_states.get(leaf)
            self.state_pairs.setdefault(pair, leaf)
        prefixes: dict[Skeleton, int | None] = {}
        for prefix, partial_node in enumerate(target.prefix_representatives):
            budget.raise_if_expired()
            hypothesis.run(partial_node, prefixes)
            if prefixes[partial_node] is not None:
                self._add_prefix_pair((prefix, prefixes[partial_node]), partial_node)

    def add_successor_pairs(self) -> bool:
        """Extend each pair of prefixes by each pair of states. Return whether a pair is new."""
        first, second = self._automata
        pair_count = len(self.prefix_pairs)
        # A child that is dead in one automaton gives a counterexample by itself, if the other
        # automaton has a known context for it. That is always so for the target.
        child_pairs = [pair for pair in self.state_pairs if pair[1] is not None]
        first_preimages = PreimageIndex([state for state, _ in child_pairs])
        second_preimages = PreimageIndex([state for _, state in child_pairs])
        for (first_prefix, second_prefix), partial_node in list(self.prefix_pairs.items()):
            self._budget.raise_if_expired()
            if second_prefix is None:
                continue
            first_guards = _compute_pair_guards(first, first_prefix, first_preimages)
            second_guards = _compute_pair_guards(second, second_prefix, second_preimages)
            first_guards[None] = sum(second_guards.values()) & ~sum(first_guards.values())
            second_guards[None] = sum(first_guards.values()) & ~sum(second_guards.values())
            for first_successor, guard in first_guards.items():
                while guard:
                    child_pair = child_pairs[get_lowest_bit(guard)]
                    second_successor = second.read_child(second_prefix, child_pair[1])
                    guard &= ~second_guards[second_successor]
                    if (first_successor, second_successor) not in self.prefix_pairs:
                        successor = Skeleton(partial_node, self.state_pairs[child_pair])
                        self._add_prefix_pair((first_successor, second_successor), successor)
        return len(self.prefix_pairs) > pair_count

    def _add_prefix_pair(self, pair: _Pair, partial_node: Skeleton) -> None:
        self.prefix_pairs[pair] = partial_node
        first, second = self._automata
        state_pair = first.close_node(pair[0]), second.close_node(pair[1])
        if pair[1] is not None and state_pair != (None, None):
            self.state_pairs.setdefault(state_pair, partial_node)


def _compute_pair_guards(
    automaton: TreeAutomaton, prefix: int | None, preimages: PreimageIndex
) -> dict[int | None, int]:
    """Return the guards of `prefix` as disjoint bitsets of pairs."""
    guards = {} if prefix is None else automaton.transitions[prefix]
    return {successor: preimages.compute_preimage(guard) for successor, guard in guards.items()}


def _find_accepting_contexts(
    automaton: TreeAutomaton,
    subtrees: Mapping[int, Subtree],
    partial_nodes: Mapping[int, Skeleton],
    budget: Budget,
) -> _AcceptingContexts:
    """Search backward from the final states for a context that accepts each state and prefix.

    The contexts consist of `subtrees` and `partial_nodes`, which represent states and prefixes.
    """
    represented_states = sum(1 << state for state in subtrees)
    prefixes_by_closing_state: defaultdict[int | None, list[int]] = defaultdict(list)
    predecessors: defaultdict[int, list[int]] = defaultdict(list)
    for prefix in partial_nodes:
        prefixes_by_closing_state[automaton.closing_states[prefix]].append(prefix)
        for successor in automaton.transitions[prefix]:
            predecessors[successor].append(prefix)

    contexts = _AcceptingContexts({}, {})
    queue: list[int] = []

    def add_prefix_context(prefix: int, context: Context) -> None:
        if prefix not in contexts.by_prefix:
            contexts.by_prefix[prefix] = context
            queue.append(prefix)

    def add_state_contexts(states: int, context: Context) -> None:
        for state in iter_bits(states):
            contexts.by_state[state] = context
            for prefix in prefixes_by_closing_state[state]:
                add_prefix_context(prefix, context)

    visited_states = automaton.final_states
    add_state_contexts(visited_states, HOLE)
    for successor in queue:
        budget.raise_if_expired()
        outer = contexts.by_prefix[successor]
        for prefix in predecessors[successor]:
            guard = automaton.transitions[prefix][successor]
            if new_states := guard & ~visited_states:
                visited_states |= new_states
                add_state_contexts(new_states, ChildContext(partial_nodes[prefix], outer))
            if prefix not in contexts.by_prefix and (children := guard & represented_states):
                add_prefix_context(prefix, PrefixContext(subtrees[get_lowest_bit(children)], outer))
    return contexts
