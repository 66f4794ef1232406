"""Tree layout, shared by the text and SVG renderers.

Tokens are on row 0, in sentence order, and every other node is one row above its highest child.
Each subtree occupies its own horizontal interval, so no edge crosses another edge or a label.
"""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Tree
from skeleta.render.control_characters import escape_control_characters
from skeleta.text.characters import Character, escape_character


class LayoutNodeKind(Enum):
    NONTERMINAL = auto()
    TOKEN = auto()
    EPSILON = auto()
    """The ε below an empty rule."""
    COLLAPSED = auto()
    """The tokens of a subtree whose inner nodes are omitted."""


@dataclass(slots=True, eq=False, repr=False)
class LayoutNode:
    """A node to render.

    Attributes:
        text: The label or token, with control characters escaped.
        start: The index of the first token that the node covers.
        end: The index after the last token that the node covers.
        rule_index: The rule that built the node, or -1 if there is none.
        is_different: Whether the comparison tree lacks this rule over the same tokens.
        has_elided_chain: Whether unit rules between the node and its only child are omitted.
        x: The horizontal center, set by `assign_coordinates`.
        row: The height above the tokens, set by `assign_coordinates`.
    """

    text: str
    kind: LayoutNodeKind
    start: int = 0
    end: int = 0
    rule_index: int = -1
    is_different: bool = False
    has_elided_chain: bool = False
    children: list[LayoutNode] = field(default_factory=list)
    x: int = 0
    row: int = 0


class LayoutSize(NamedTuple):
    width: int
    row_count: int


class _SubtreeExtent(NamedTuple):
    """The distances from a subtree's root to the left and right edges of its interval."""

    left: int
    right: int


def build_layout_nodes(
    tree: Tree, comparison_tree: Tree | None = None, budget: Budget = UNLIMITED
) -> list[LayoutNode]:
    """Return the nodes of `tree` in preorder, marked where they differ from `comparison_tree`."""
    nodes = _flatten_tree(tree, budget)
    if comparison_tree is not None:
        comparison_nodes = budget.iter_with_polling(_flatten_tree(comparison_tree, budget))
        unmatched_counts = Counter(map(_get_anchored_rule, comparison_nodes))
        for node in budget.iter_with_polling(reversed(nodes)):
            if node.kind is LayoutNodeKind.NONTERMINAL:
                anchored_rule = _get_anchored_rule(node)
                unmatched_counts[anchored_rule] -= 1
                node.is_different = unmatched_counts[anchored_rule] < 0
    return nodes


def copy_tree(
    root: LayoutNode, copy_node: Callable[[LayoutNode], tuple[LayoutNode, list[LayoutNode]]]
) -> list[LayoutNode]:
    """Return a copy of the subtree of `root`, in preorder.

    `copy_node` returns the copy of one node, and the nodes whose copies become its children.
    """
    copies = []
    stack: list[tuple[LayoutNode, list[LayoutNode]]] = [(root, [])]
    while stack:
        node, siblings = stack.pop()
        copy, children = copy_node(node)
        copy.children = []
        siblings.append(copy)
        copies.append(copy)
        stack += [(child, copy.children) for child in reversed(children)]
    return copies


def list_divergence_nodes(nodes: list[LayoutNode]) -> list[LayoutNode]:
    """Return those of `nodes` that differ from the comparison tree while their parent does not."""
    children_of_different_nodes = {
        child for node in nodes if node.is_different for child in node.children
    }
    return [node for node in nodes if node.is_different and node not in children_of_different_nodes]


def _flatten_tree(tree: Tree, budget: Budget) -> list[LayoutNode]:
    nodes: list[LayoutNode] = []
    position = 0
    stack: list[tuple[Tree | str, list[LayoutNode]]] = [(tree, [])]
    while stack:
        item, siblings = stack.pop()
        if isinstance(item, Character):  # Adjacent characters form one leaf.
            text = "␣" if item == " " else escape_character(item)
            position += 1
            if siblings and siblings[-1].kind is LayoutNodeKind.TOKEN:
                siblings[-1].text += text
                siblings[-1].end = position
                continue
            node = LayoutNode(text, LayoutNodeKind.TOKEN, position - 1, position)
        elif isinstance(item, str):
            text = escape_control_characters(item) or "''"
            node = LayoutNode(text, LayoutNodeKind.TOKEN, position, position + 1)
            position += 1
        else:
            budget.raise_if_expired()
            text = escape_control_characters(item.label)
            node = LayoutNode(text, LayoutNodeKind.NONTERMINAL, position, position, item.rule_index)
            stack += [(child, node.children) for child in reversed(item.children)]
        siblings.append(node)
        nodes.append(node)
        if isinstance(item, Tree) and not item.children:
            node.children.append(LayoutNode("ε", LayoutNodeKind.EPSILON, position, position))
            nodes += node.children
    for node in reversed(nodes):
        if node.children:
            node.end = node.children[-1].end
    return nodes


def _get_anchored_rule(node: LayoutNode) -> Hashable:
    """Return the node's rule, with its start position and the end position of each child."""
    children = tuple((child.text, child.kind, child.end) for child in node.children)
    return node.text, node.start, children


def assign_coordinates(
    nodes: list[LayoutNode],
    measure_width: Callable[[LayoutNode], int],
    gap: int,
    budget: Budget = UNLIMITED,
) -> LayoutSize:
    """Set `x` and `row` of every node, and return the size of the layout.

    Args:
        nodes: The nodes of one tree, in preorder.
        measure_width: Returns the width of a node's text.
        gap: The distance between the intervals of adjacent subtrees.
        budget: The time limit.
    """
    extents: dict[LayoutNode, _SubtreeExtent] = {}
    # Bottom-up, `x` is relative to the parent.
    for node in budget.iter_with_polling(reversed(nodes)):
        width = measure_width(node)
        left, right = width // 2, width - width // 2
        if node.children:
            child_centers = []
            offset = 0
            for child in node.children:
                child_left, child_right = extents.pop(child)
                child_centers.append(offset + child_left)
                offset += child_left + child_right + gap
            center = _compute_parent_center(child_centers)
            for child, child_center in zip(node.children, child_centers, strict=True):
                child.x = child_center - center
            left, right = max(left, center), max(right, offset - gap - center)
            node.row = 1 + max(child.row for child in node.children)
        extents[node] = _SubtreeExtent(left, right)
    # Top-down, `x` becomes absolute.
    root = nodes[0]
    root.x = extents[root].left
    for node in nodes:
        for child in node.children:
            child.x += node.x
    return LayoutSize(extents[root].left + extents[root].right, root.row + 1)


def _compute_parent_center(child_centers: list[int]) -> int:
    """Return the center of the middle child, or for an even count the midpoint of the outer two."""
    if len(child_centers) % 2:
        return child_centers[len(child_centers) // 2]
    return (child_centers[0] + child_centers[-1]) // 2
