"""A packed forest of feature trees: its exact count, and its trees in order of size."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count
from typing import Final

from skeleta.budget import Budget
from skeleta.grammar import Terminal, Tree
from skeleta.limits import MAX_TREE_NODES
from skeleta.unification.automaton import Label, State

type Edge = tuple[ForestNode, ...]
type _Stack[T] = tuple[T, _Stack[T]] | tuple[()]
type _Choice = tuple[ForestNode, Edge]


class ForestNode[T: (Label | State | None) = Label | State | None]:
    """A constituent (`Label`), a sequence of children (`State`), or the root above all trees.

    An edge of a constituent is its sequence of children. An edge of a sequence is a shorter
    sequence and the last child. A terminal and an empty sequence have one empty edge.
    """

    __slots__ = ("edges", "value")

    def __init__(self, value: T, edges: list[Edge]) -> None:
        self.value: Final = value
        self.edges = edges


class PackedForest:
    """The trees of the constituents `roots`, each of which has at least one."""

    def __init__(self, roots: Sequence[ForestNode[Label]], budget: Budget) -> None:
        self._root: ForestNode = ForestNode(None, [(root,) for root in roots])
        self._budget = budget

    @property
    def is_empty(self) -> bool:
        return not self._root.edges

    @cached_property
    def tree_count(self) -> int | float:
        """The number of trees, or `math.inf` if the forest has a cycle."""
        counts: dict[ForestNode, int] = {}
        ancestors = set[ForestNode]()
        stack = [(self._root, False)]
        while stack:
            node, has_counted_children = stack.pop()
            if has_counted_children:
                self._budget.raise_if_expired()
                ancestors.remove(node)
                counts[node] = sum(math.prod(map(counts.__getitem__, edge)) for edge in node.edges)
            elif node in ancestors:
                return math.inf
            elif node not in counts:
                ancestors.add(node)
                stack.append((node, True))
                stack += [(child, False) for edge in node.edges for child in edge]
        return counts[self._root]

    def iter_trees(self) -> Iterator[Tree]:
        """Yield the trees, smallest first.

        A queue entry is a leftmost partial derivation, whose priority is the size of its smallest
        completion. That completion is built at once, and each deviation from it is queued.
        """
        if self.is_empty:
            return
        sizes = self._compute_min_sizes()
        MAX_TREE_NODES.check_size(sizes[self._root])
        tie_breakers = count()
        queue: list[tuple[int, int, _Stack[ForestNode], _Stack[_Choice]]]
        queue = [(sizes[self._root], next(tie_breakers), (self._root, ()), ())]
        while queue:
            size, _, pending, choices = heappop(queue)
            while pending:
                self._budget.raise_if_expired()
                node, pending = pending
                edge_sizes = [sum(sizes[child] for child in edge) for edge in node.edges]
                best_index = edge_sizes.index(min(edge_sizes))
                for index, edge in enumerate(node.edges):
                    if index != best_index:
                        priority = size + edge_sizes[index] - edge_sizes[best_index]
                        deviation = _push_nodes(edge, pending), ((node, edge), choices)
                        heappush(queue, (priority, next(tie_breakers), *deviation))
                best_edge = node.edges[best_index]
                pending, choices = _push_nodes(best_edge, pending), ((node, best_edge), choices)
            yield _build_tree(choices)

    def _compute_min_sizes(self) -> dict[ForestNode, int]:
        """Return the fewest constituents under each node, by Knuth's (1977) algorithm."""
        uses = defaultdict[ForestNode, list[_Choice]](list)
        tie_breakers = count()
        queue: list[tuple[int, int, ForestNode]] = []
        nodes = [self._root]
        for node in nodes:
            self._budget.raise_if_expired()
            for edge in node.edges:
                if not edge:
                    heappush(queue, (0, next(tie_breakers), node))
                for child in edge:
                    if child not in uses:
                        nodes.append(child)
                    uses[child].append((node, edge))
        sizes: dict[ForestNode, int] = {}
        while queue:
            size, _, node = heappop(queue)
            if node in sizes:
                continue
            self._budget.raise_if_expired()
            sizes[node] = size + isinstance(node.value, Label)
            for parent, edge in uses[node]:
                if parent not in sizes and all(child in sizes for child in edge):
                    edge_size = sum(sizes[child] for child in edge)
                    heappush(queue, (edge_size, next(tie_breakers), parent))
        return sizes


def _push_nodes(edge: Edge, stack: _Stack[ForestNode]) -> _Stack[ForestNode]:
    for node in reversed(edge):
        stack = node, stack
    return stack


def _build_tree(choices: _Stack[_Choice]) -> Tree:
    """Return the tree of a derivation, given its nodes and edges in reverse preorder."""
    sequences: list[list[Tree | str]] = []
    while choices:
        (node, edge), choices = choices
        label = node.value
        if isinstance(label, State):
            children = sequences.pop() if edge else []
            children += sequences.pop() if edge else []
            sequences.append(children)
        elif label and isinstance(label.symbol, Terminal):
            sequences.append([label.text])
        elif label:
            state = edge[0].value
            assert isinstance(state, State)
            sequences.append([Tree(label.text, sequences.pop(), state.completions[label][0])])
    tree = sequences[0][0]
    assert isinstance(tree, Tree)
    return tree
