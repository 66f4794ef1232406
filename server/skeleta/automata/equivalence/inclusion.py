"""Decide which nonterminals of one grammar derive every skeleton of a nonterminal of another."""

from collections import defaultdict
from collections.abc import Collection

from skeleta.automata.equivalence.antichain import AntichainSearch
from skeleta.automata.equivalence.union import build_union_grammar
from skeleta.automata.nondeterministic import NondeterministicAutomaton, Subset
from skeleta.budget import Budget
from skeleta.grammar import Grammar


def find_including_nonterminals(
    first: Grammar, second: Grammar, names: Collection[str], budget: Budget
) -> dict[str, set[str]]:
    """Map each of `names` in `first` to the nonterminals of `second` that have all its skeletons.

    Each of `names` must have a skeleton. The antichain search yields the minimal sets of
    nonterminals that derive one of them, and the result is the intersection of those sets.

    Raises:
        OutOfBudgetError: `budget` expired or the search reached its memory limit.
    """
    union = build_union_grammar(first, second, budget)
    first_names, second_names = union.names
    roots = [*(first_names[name] for name in names), *second_names.values()]
    automaton = NondeterministicAutomaton(union.grammar, roots, budget)
    including_ids: dict[int, Subset] = {}
    for symbol_id, subset, _ in AntichainSearch(automaton, budget).iter_subtrees():
        including_ids[symbol_id] = including_ids.get(symbol_id, subset) & subset

    second_names_by_id: defaultdict[int, list[str]] = defaultdict(list)
    for name, union_name in second_names.items():
        second_names_by_id[automaton.symbol_ids[union_name]].append(name)
    return {
        name: {
            second_name
            for symbol_id in including_ids[automaton.symbol_ids[first_names[name]]]
            for second_name in second_names_by_id[symbol_id]
        }
        for name in names
    }
