"""Estimates the work of llama.cpp, which keeps one stack for each way to reach a character."""

from skeleta.grammar import Grammar, Symbol
from skeleta.grammar.analysis.helper_structure import get_rhs_list
from skeleta.grammar.analysis.left_recursion import build_left_corner_graph
from skeleta.grammar.graph import find_sccs

_MAX_COUNT = 10**18


def count_initial_stacks(grammar: Grammar) -> dict[Symbol, int]:
    """Return, for each nonterminal, a lower bound on the stacks before its first character.

    An alternative of one symbol adds nothing to a stack, so such alternatives can share stacks.
    """
    counts: dict[Symbol, int] = {}
    for component in find_sccs(build_left_corner_graph(grammar)):
        for name in component:
            distinct_count = shared_count = 0
            for rhs in get_rhs_list(grammar, name):
                if len(rhs) == 1:
                    shared_count = max(shared_count, counts.get(rhs[0], 1))
                elif rhs and rhs[0] != name:
                    distinct_count += counts.get(rhs[0], 1)
            counts[name] = min(distinct_count + shared_count, _MAX_COUNT)
    return counts
