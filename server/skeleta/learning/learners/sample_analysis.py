"""Take the initial rows and columns of the sparse learner's table from example skeletons."""

from collections.abc import Iterable
from typing import NamedTuple

from skeleta.automata.skeleton import HOLE, Context, Leaf, Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.learning.learners.context_set import ContextSet


class SampleParts(NamedTuple):
    """The distinct leaves and inner nodes of a sample, in order of first occurrence."""

    leaves: list[Leaf]
    nodes: list[Skeleton]


def analyze_sample(
    sample: Iterable[Skeleton], context_set: ContextSet, budget: Budget
) -> SampleParts:
    """Add the context of each child of each distinct node in `sample` to `context_set`.

    A node that differs from an earlier node at the same position in only one child adds no context:
    the analysis continues in that child. So the path from the root to a new part costs no columns.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    parts = SampleParts([], [])
    visited: set[Subtree] = set()
    for skeleton in sample:
        stack: list[tuple[Context, Subtree]] = [(HOLE, skeleton)]
        while stack:
            budget.raise_if_expired()
            context, subtree = stack.pop()
            if not isinstance(subtree, Skeleton):
                if subtree not in visited:
                    visited.add(subtree)
                    parts.leaves.append(subtree)
            elif known_position := _find_known_position(subtree, context, context_set):
                stack.append(known_position)
            elif subtree not in visited:
                visited.add(subtree)
                parts.nodes.append(subtree)
                stack += _add_child_contexts(subtree, context, context_set)
    return parts


def _find_known_position(
    node: Skeleton, context: Context, context_set: ContextSet
) -> tuple[Context, Subtree] | None:
    """Return a child of `node` and its context, if that context is already a column."""
    outer: Context | None = context
    while node.rank and outer is not None:
        if child_context := context_set.child_contexts.get((node.partial_node, outer)):
            return child_context, node.last_child
        outer = context_set.prefix_contexts.get((node.last_child, outer))
        node = node.partial_node
    return None


def _add_child_contexts(
    node: Skeleton, context: Context, context_set: ContextSet
) -> list[tuple[Context, Subtree]]:
    """Add the columns for `node`. Return each distinct child with one of its contexts."""
    new_children: dict[Subtree, Context] = {}
    while node.rank:
        child_context = context_set.intern_child_context(node.partial_node, context)
        context_set.add_context(child_context)
        new_children[node.last_child] = child_context
        context = context_set.intern_prefix_context(node.last_child, context)
        context_set.add_context(context)
        node = node.partial_node
    return [(context, child) for child, context in new_children.items()]
