"""Reduction of a tree to a size limit, by collapsing subtrees to a label over their tokens."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from itertools import product

from skeleta.render.layout import LayoutNode, LayoutNodeKind, copy_tree, list_divergence_nodes
from skeleta.render.unit_chains import elide_unit_chains
from skeleta.text.messages import ELLIPSIS, truncate_middle

_MAX_EXPANDED_NODES = 400
_MAX_EXTRA_CANDIDATES = 40
"""The number of smaller subtrees to try after the first one whose expansion exceeds the limit."""
_MAX_YIELD_LENGTH = 24
_MAX_LABEL_LENGTH = 32
_SHORT_LABEL_LENGTHS = (18, 12)


type _SizeTest = Callable[[list[LayoutNode]], bool]


def shrink_tree(
    nodes: list[LayoutNode], is_within_limit: _SizeTest, is_within_wider_limit: _SizeTest
) -> list[LayoutNode]:
    """Return a copy of a tree that `is_within_limit` accepts, with its differences still visible.

    The steps, each taken only if needed, are to elide unit chains, to collapse subtrees, and to
    omit everything outside the first subtree that differs from the comparison tree. Shorter labels
    and `is_within_wider_limit` are used only if that reveals every difference in this subtree.
    `nodes` and the result are in preorder.
    """
    tokens = [node.text for node in nodes if node.kind is LayoutNodeKind.TOKEN]
    for min_elided_count in (2, 1):
        elided_nodes = elide_unit_chains(nodes, min_elided_count=min_elided_count)
        if is_within_limit(elided_nodes):
            return elided_nodes

    def collapse_tree(
        root: LayoutNode, max_label_length: int, size_test: _SizeTest
    ) -> tuple[list[LayoutNode], bool]:
        """Return the collapsed subtree of `root`, and whether it shows all its differences."""
        subtree = _copy_subtree(root, max_label_length)
        collapsed = _collapse_subtrees(subtree, tokens, size_test)
        is_complete = _count_expanded_differences(collapsed) == _count_expanded_differences(subtree)
        return collapsed, is_complete

    root = elided_nodes[0]
    default_nodes, is_complete = collapse_tree(root, _MAX_LABEL_LENGTH, is_within_limit)
    if not is_complete and (divergence := list_divergence_nodes(elided_nodes)[0]) is not root:
        root = divergence
        default_nodes, is_complete = collapse_tree(root, _MAX_LABEL_LENGTH, is_within_limit)
    if is_complete:
        return default_nodes
    for size_test, length in product(
        (is_within_limit, is_within_wider_limit), _SHORT_LABEL_LENGTHS
    ):
        collapsed_nodes, is_complete = collapse_tree(root, length, size_test)
        if is_complete:
            return collapsed_nodes
    return default_nodes


def _count_expanded_differences(nodes: list[LayoutNode]) -> int:
    return sum(
        node.is_different and node.children[0].kind is not LayoutNodeKind.COLLAPSED
        for node in nodes
    )


def _copy_subtree(root: LayoutNode, max_label_length: int) -> list[LayoutNode]:
    """Return a copy of the subtree of `root` in preorder, with its long labels truncated."""

    def copy_node(node: LayoutNode) -> tuple[LayoutNode, list[LayoutNode]]:
        return replace(node, text=truncate_middle(node.text, max_label_length)), node.children

    return copy_tree(root, copy_node)


def _collapse_subtrees(
    nodes: list[LayoutNode], tokens: list[str], is_within_limit: _SizeTest
) -> list[LayoutNode]:
    """Return a copy of a tree with as many subtrees expanded as `is_within_limit` accepts.

    Ancestors of nodes that differ from the comparison tree are expanded first, and then the nodes
    that cover the most `tokens`.
    """
    nodes_with_difference: set[LayoutNode] = set()
    for node in reversed(nodes):
        if node.is_different or not nodes_with_difference.isdisjoint(node.children):
            nodes_with_difference.add(node)
    # The sort is stable and `nodes` is in preorder, so every node follows its parent.
    candidates = sorted(
        filter(_is_collapsible, nodes),
        key=lambda node: (node not in nodes_with_difference, node.start - node.end),
    )

    def build_tree(expanded_nodes: list[LayoutNode]) -> list[LayoutNode]:
        return _copy_collapsed_tree(nodes[0], set(expanded_nodes), nodes_with_difference, tokens)

    def is_too_large(expanded_count: int) -> bool:
        return not is_within_limit(build_tree(candidates[:expanded_count]))

    counts = range(1, min(len(candidates), _MAX_EXPANDED_NODES) + 1)
    expanded_count = bisect_left(counts, True, key=is_too_large)
    expanded_nodes = candidates[:expanded_count]
    for node in candidates[expanded_count + 1 :][:_MAX_EXTRA_CANDIDATES]:
        if is_within_limit(build_tree([*expanded_nodes, node])):
            expanded_nodes.append(node)
    return build_tree(expanded_nodes)


def _is_collapsible(node: LayoutNode) -> bool:
    """Return whether collapsing `node` saves space. It does not for a label over one token."""
    return len(node.children) > 1 or any(child.children for child in node.children)


def _copy_collapsed_tree(
    root: LayoutNode,
    expanded_nodes: set[LayoutNode],
    nodes_with_difference: set[LayoutNode],
    tokens: list[str],
) -> list[LayoutNode]:
    """Return a copy of the tree in which each node outside `expanded_nodes` is collapsed."""

    def copy_node(node: LayoutNode) -> tuple[LayoutNode, list[LayoutNode]]:
        if node in expanded_nodes or not _is_collapsible(node):
            return replace(node), node.children
        summary = LayoutNode(_format_yield(tokens[node.start : node.end]), LayoutNodeKind.COLLAPSED)
        is_different = node in nodes_with_difference
        return replace(node, is_different=is_different, has_elided_chain=False), [summary]

    return copy_tree(root, copy_node)


def _format_yield(tokens: list[str]) -> str:
    """Return `tokens` joined by spaces, or only the first and last if they are too long."""
    text = " ".join(tokens[:_MAX_YIELD_LENGTH]) or "ε"
    if len(text) <= _MAX_YIELD_LENGTH or len(tokens) < 3:
        return truncate_middle(text, _MAX_YIELD_LENGTH)
    first = truncate_middle(tokens[0], _MAX_YIELD_LENGTH // 2)
    last = truncate_middle(tokens[-1], _MAX_YIELD_LENGTH // 2)
    return f"{first} {ELLIPSIS} {last}"
