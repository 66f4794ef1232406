"""The fooling set bound on the nonterminals of any grammar with the same skeletons.

In a parse tree, some nonterminal connects each subtree to its context. If one nonterminal connects
two such pairs, the grammar also has both cross-combinations. So if every two pairs of a set have a
rejected cross-combination, each pair requires a distinct nonterminal (Birget 1992). Such a fooling
set is an independent set in the graph whose edges join the compatible pairs.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.automata.relations.rhs_trie import SymbolSet
from skeleta.budget import Budget
from skeleta.grammar import Symbol
from skeleta.limits import MAX_RELATION_PAIRS
from skeleta.minimization.passes.candidate_filter import AntichainSamples


class _FoolingPair(NamedTuple):
    """A context, and the subtrees that one nonterminal must connect to it.

    A root must connect all of its subtrees to the empty context. Every other pair has one subtree.
    """

    subtrees: Sequence[SymbolSet]
    context: SymbolSet

    def is_accepted_by(self, context: SymbolSet) -> bool:
        return not any(map(context.isdisjoint, self.subtrees))


def compute_fooling_set_bound(samples: AntichainSamples, budget: Budget) -> int:
    """Return the size of a fooling set among the subtrees and contexts in `samples`."""
    pairs = [
        _FoolingPair(tuple(samples.subtrees[root]), frozenset([root])) for root in samples.roots
    ]
    for name in samples.grammar.nonterminals:
        for context in samples.contexts[name]:
            pairs += [_FoolingPair((subtree,), context) for subtree in samples.subtrees[name]]
    graph = _build_compatibility_graph(list(dict.fromkeys(pairs)), budget)
    return _compute_independent_set_size(graph, budget)


def _build_compatibility_graph(
    pairs: Sequence[_FoolingPair], budget: Budget
) -> dict[int, set[int]]:
    """Map each index of `pairs` to those that could share its nonterminal, itself included."""
    by_context_member: defaultdict[Symbol, list[int]] = defaultdict(list)
    by_subtree_member: defaultdict[Symbol, list[int]] = defaultdict(list)
    for index, pair in enumerate(pairs):
        for symbol in pair.context:
            by_context_member[symbol].append(index)
        for symbol in pair.subtrees[0]:
            by_subtree_member[symbol].append(index)

    subtrees, contexts = [pair.subtrees[0] for pair in pairs], [pair.context for pair in pairs]
    root_indices = {index for index, pair in enumerate(pairs) if len(pair.subtrees) > 1}
    graph = {}
    edge_count = 0
    for index, pair in enumerate(pairs):
        budget.raise_if_expired()
        # Either index gives a superset of the neighbors, so scan the one with fewer entries.
        candidate_lists = min(
            [by_context_member[symbol] for symbol in pair.subtrees[0]],
            [by_subtree_member[symbol] for symbol in pair.context],
            key=lambda lists: sum(map(len, lists)),
        )
        neighbors = graph[index] = {
            other
            for other in set[int]().union(*candidate_lists)
            if not subtrees[index].isdisjoint(contexts[other])
            and not pair.context.isdisjoint(subtrees[other])
        }
        # The first subtrees decide, except for the further subtrees of a root.
        neighbors -= {
            other
            for other in (neighbors if index in root_indices else neighbors & root_indices)
            if not pair.is_accepted_by(contexts[other])
            or not pairs[other].is_accepted_by(pair.context)
        }
        edge_count += len(graph[index])
        MAX_RELATION_PAIRS.check_size(edge_count)
    return graph


def _compute_independent_set_size(graph: dict[int, set[int]], budget: Budget) -> int:
    """Return the size of an independent set, by reducing and peeling (Chang, Li and Zhang 2017).

    `graph` maps each vertex to its closed neighborhood, and is modified. A vertex whose
    neighborhood includes that of a neighbor is never required. Deleting such vertices is exact and
    usually removes every edge. If edges remain, the vertex of highest degree is deleted.
    """
    worklist = set(graph)

    def delete_vertex(vertex: int) -> None:
        for neighbor in sorted(graph.pop(vertex) - {vertex}):
            graph[neighbor].remove(vertex)
            worklist.add(neighbor)

    while graph:
        while worklist:
            budget.raise_if_expired()
            vertex = worklist.pop()
            if vertex not in graph:
                continue
            for neighbor in sorted(graph[vertex] - {vertex}):
                if graph[vertex] <= graph[neighbor]:
                    delete_vertex(neighbor)
        max_degree_vertex = max(graph, key=lambda vertex: len(graph[vertex]))
        if len(graph[max_degree_vertex]) == 1:
            break
        delete_vertex(max_degree_vertex)
    return len(graph)
