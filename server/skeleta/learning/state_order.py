"""Renumber a learned automaton, so that its grammar lists rules in the teacher's order."""

from functools import cache

from skeleta.automata.bitsets import iter_bits
from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.determinization import SubsetAutomaton
from skeleta.automata.skeleton import Skeleton


def renumber_automaton(learned: TreeAutomaton, subsets: SubsetAutomaton) -> TreeAutomaton:
    """Order the states, prefixes and transitions of `learned` by first occurrence in `subsets`.

    `learned` must be the minimum automaton for `subsets`. The result does not depend on the order
    in which a learner discovered the states.
    """
    prefix_cache: dict[Skeleton, int | None] = {}
    state_numbers: dict[int | None, int] = {}
    for subtree in subsets.state_representatives:
        state_numbers.setdefault(learned.run(subtree, prefix_cache), len(state_numbers))
    learned_prefixes: list[int] = []
    first_occurrences: dict[int, int] = {}
    for index, partial_node in enumerate(subsets.prefix_representatives):
        learned.run(partial_node, prefix_cache)
        prefix = prefix_cache[partial_node]
        assert prefix is not None, "the automata are equivalent"
        learned_prefixes.append(prefix)
        first_occurrences.setdefault(prefix, index)
    prefix_numbers = {prefix: number for number, prefix in enumerate(first_occurrences)}

    @cache
    def renumber_states(bitset: int) -> int:
        return sum(1 << state_numbers[state] for state in iter_bits(bitset))

    transitions = []
    for prefix, index in first_occurrences.items():
        guards = learned.transitions[prefix]
        successors = [learned_prefixes[other] for other in subsets.automaton.transitions[index]]
        transitions.append(
            {prefix_numbers[other]: renumber_states(guards[other]) for other in successors}
        )
    return TreeAutomaton(
        {leaf: state_numbers[learned.leaf_states[leaf]] for leaf in subsets.automaton.leaf_states},
        transitions,
        [state_numbers.get(learned.closing_states[prefix]) for prefix in first_occurrences],
        renumber_states(learned.final_states),
    )
