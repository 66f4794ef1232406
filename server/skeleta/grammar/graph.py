"""Reachability and strongly connected components (SCCs) of a directed graph.

A graph maps each node to its successors; a node that is not a key has none. SciPy and NetworkX
have these algorithms, but importing either takes longer than checking a small grammar.
"""

import math
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

_PRUNING_ROUND_COUNT = 4
"""Rounds of removing the nodes with in-degree 0, which is cheaper than visiting them."""


def find_reachable[Node: Hashable](
    roots: Iterable[Node], graph: Mapping[Node, Iterable[Node]]
) -> set[Node]:
    """Return the nodes of `graph` that are reachable from `roots`, including `roots`."""
    reachable = set(roots)
    frontier = set(reachable)
    while frontier:
        successors: set[Node] = set()
        for node in frontier:
            successors.update(graph.get(node, ()))
        frontier = successors - reachable
        reachable |= frontier
    return reachable


def find_sccs[Node: Hashable](graph: Mapping[Node, Iterable[Node]]) -> list[list[Node]]:
    """Return the SCCs of `graph` in reverse topological order (Tarjan 1972).

    Each component follows all components that it reaches. Its nodes are in visiting order.
    """
    components: list[list[Node]] = []
    # A node's index is its position in `node_stack`. Its lowlink is infinite once it is popped.
    lowlinks: dict[Node, float] = {}
    node_stack: list[Node] = []
    search_path: list[tuple[Node, int, Iterator[Node]]] = []

    def push_node(node: Node) -> None:
        lowlinks[node] = len(node_stack)
        search_path.append((node, len(node_stack), iter(graph.get(node, ()))))
        node_stack.append(node)

    for root in graph:
        if root not in lowlinks:
            push_node(root)
        while search_path:
            node, index, successors = search_path[-1]
            for successor in successors:
                if successor not in lowlinks:
                    push_node(successor)
                    break
                if lowlinks[successor] < lowlinks[node]:
                    lowlinks[node] = lowlinks[successor]
            else:
                search_path.pop()
                if lowlinks[node] == index:
                    component = node_stack[index:]
                    del node_stack[index:]
                    lowlinks.update(dict.fromkeys(component, math.inf))
                    components.append(component)
                else:
                    parent, _, _ = search_path[-1]
                    lowlinks[parent] = min(lowlinks[parent], lowlinks[node])
    return components


def find_cyclic_sccs[Node: Hashable](graph: Mapping[Node, Collection[Any]]) -> list[list[Node]]:
    """Return the SCCs of `graph` that contain a cycle, in reverse topological order."""
    candidates = set(graph)
    for _ in range(_PRUNING_ROUND_COUNT):
        candidates &= set(chain.from_iterable([graph[node] for node in candidates]))
    subgraph = {
        node: [successor for successor in successors if successor in candidates]
        for node, successors in graph.items()
        if node in candidates
    }
    return [
        component
        for component in find_sccs(subgraph)
        if len(component) > 1 or component[0] in subgraph[component[0]]
    ]


def find_shortest_cycle[Node: Hashable](
    start: Node, graph: Mapping[Node, Iterable[Node]]
) -> list[Node]:
    """Return the nodes of a shortest cycle from `start`, which must be on a cycle of `graph`."""
    predecessors: dict[Node, Node] = {}
    queue = [start]
    for node in queue:
        for successor in graph[node]:
            if successor not in predecessors:
                predecessors[successor] = node
                queue.append(successor)
    reversed_cycle = [predecessors[start]]
    while reversed_cycle[-1] != start:
        reversed_cycle.append(predecessors[reversed_cycle[-1]])
    return reversed_cycle[::-1]
