"""The automaton that results from merging subtrees of examples into states."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from skeleta.automata.deterministic import TreeAutomaton, build_automaton_from_table
from skeleta.automata.skeleton import Skeleton, Subtree
from skeleta.grammar import Symbol


def build_quotient_automaton(
    nodes: Sequence[Skeleton],
    accepted_nodes: Iterable[Skeleton],
    get_block: Callable[[Subtree], Hashable],
) -> TreeAutomaton:
    """Return the automaton with one transition for each of `nodes`.

    Args:
        nodes: Inner nodes. With each node, they include its inner children.
        accepted_nodes: Those of `nodes` whose states are final.
        get_block: Returns equal values for subtrees with the same state. It must be a congruence.
    """
    states: dict[Hashable, int] = {}
    leaf_states: dict[Symbol, int] = {}

    def get_state(subtree: Subtree) -> int:
        state = states.setdefault(get_block(subtree), len(states))
        if not isinstance(subtree, Skeleton):
            leaf_states[subtree] = state
        return state

    transitions = {tuple(map(get_state, node.children)): get_state(node) for node in nodes}
    final_states = set(map(get_state, accepted_nodes))
    return build_automaton_from_table(leaf_states, transitions, final_states)
