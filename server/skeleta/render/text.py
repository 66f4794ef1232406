"""Rendering of trees with box-drawing characters, for terminals and editors without images."""

from collections import defaultdict

from rich.cells import cell_len

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Terminal, Tree
from skeleta.render.control_characters import escape_control_characters
from skeleta.render.layout import LayoutNode, LayoutNodeKind, assign_coordinates, build_layout_nodes
from skeleta.render.unit_chains import elide_unit_chains
from skeleta.text.messages import ELLIPSIS

_OUTLINE_INDENT = 3
_MAX_DIAGRAM_ROWS = 50


def render_text_tree(
    tree: Tree,
    *,
    comparison_tree: Tree | None = None,
    max_width: int = 100,
    elides_unit_chains: bool = False,
    budget: Budget = UNLIMITED,
) -> str:
    """Return a diagram of `tree` above its tokens.

    A tree that is too tall or too wide becomes an indented outline, and one that is too deep for
    an outline becomes a bracketed string.

    Args:
        tree: The tree to render.
        comparison_tree: If given, each node whose rule this tree lacks is marked with `*`.
        max_width: The available width, in terminal cells.
        elides_unit_chains: Whether a dotted edge replaces the middle of each long chain of unit
            rules.
        budget: The time limit.
    """
    nodes = build_layout_nodes(tree, comparison_tree, budget)
    if elides_unit_chains:
        nodes = elide_unit_chains(nodes)
    for node in nodes:
        if node.is_different:
            node.text += "*"
    size = assign_coordinates(nodes, lambda node: max(1, cell_len(node.text)), gap=2, budget=budget)
    if size.width <= max_width and size.row_count <= _MAX_DIAGRAM_ROWS:
        return _render_diagram(nodes)
    return _render_outline(nodes[0], max_width, budget) or escape_control_characters(str(tree))


def _render_diagram(nodes: list[LayoutNode]) -> str:
    """Render row `r` on line `2r` from the bottom, and its branches on line `2r - 1`."""
    segments_by_line: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
    for node in nodes:
        segments_by_line[2 * node.row].append((node.x - cell_len(node.text) // 2, node.text))
        if node.children:
            segments_by_line[2 * node.row - 1].append((node.children[0].x, _render_branches(node)))
        for child in node.children:
            for line in range(2 * child.row + 1, 2 * node.row - 1):
                segments_by_line[line].append((child.x, "│"))
    lines = sorted(segments_by_line, reverse=True)
    return "\n".join(_join_segments(segments_by_line[line]) for line in lines)


def _render_branches(node: LayoutNode) -> str:
    """Return the line that connects `node` to its children, starting at the first child."""
    first_x, last_x = node.children[0].x, node.children[-1].x
    if first_x == last_x:
        return "┊" if node.has_elided_chain else "│"
    cells = ["─"] * (last_x - first_x + 1)
    for child in node.children:
        cells[child.x - first_x] = "┬"
    cells[0], cells[-1] = "┌", "┐"
    cells[node.x - first_x] = "┼" if cells[node.x - first_x] == "┬" else "┴"
    return "".join(cells)


def _join_segments(segments: list[tuple[int, str]]) -> str:
    """Return one line with the text of each (column, text) segment at its column."""
    line = ""
    column = 0
    for start_column, text in sorted(segments):
        line += " " * (start_column - column) + text
        column = start_column + cell_len(text)
    return line


def _render_outline(root: LayoutNode, max_width: int, budget: Budget) -> str | None:
    """Return one line for each unary chain, or None if the indentation exceeds `max_width`."""
    lines = []
    stack = [(root, "", "")]
    while stack:
        budget.raise_if_expired()
        node, prefix, child_indent = stack.pop()
        if len(child_indent) + _OUTLINE_INDENT > max_width:
            return None
        chain = [node]
        while len(chain[-1].children) == 1:
            chain += chain[-1].children
        lines.append(prefix + " ─ ".join(map(_format_outline_node, chain)))
        if chain[-1].children:
            *other_children, last_child = chain[-1].children
            stack.append((last_child, child_indent + "└─ ", child_indent + "   "))
            for child in reversed(other_children):
                stack.append((child, child_indent + "├─ ", child_indent + "│  "))
    return "\n".join(lines)


def _format_outline_node(node: LayoutNode) -> str:
    """Return the node's text. Tokens are quoted, because an outline has no separate token row."""
    if node.kind is LayoutNodeKind.TOKEN:
        return str(Terminal(node.text))
    return f"{node.text} ─ {ELLIPSIS}" if node.has_elided_chain else node.text
