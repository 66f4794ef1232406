"""Omit the middle of long chains of unit rules, such as the precedence levels above an operand."""

from dataclasses import replace

from skeleta.render.layout import LayoutNode, LayoutNodeKind, copy_tree, list_divergence_nodes


def elide_unit_chains(nodes: list[LayoutNode], *, min_elided_count: int = 2) -> list[LayoutNode]:
    """Return a copy of a tree in which each long unit chain keeps only its first and last node.

    Where a chain starts to differ from the comparison tree, that node and its child remain too,
    because they show the rule that the trees disagree on. `nodes` and the result are in preorder.

    Args:
        nodes: The nodes of one tree.
        min_elided_count: The smallest number of consecutive nodes that is worth omitting.
    """
    divergence_nodes = set(list_divergence_nodes(nodes))

    def is_elidable(node: LayoutNode) -> bool:
        return _is_unit_node(node) and node not in divergence_nodes

    def copy_node(node: LayoutNode) -> tuple[LayoutNode, list[LayoutNode]]:
        if is_elidable(node):
            descendant, elided_count = node.children[0], 0
            while is_elidable(descendant):
                descendant = descendant.children[0]
                elided_count += 1
            if elided_count >= min_elided_count:
                return replace(node, has_elided_chain=True), [descendant]
        return replace(node), node.children

    return copy_tree(nodes[0], copy_node)


def _is_unit_node(node: LayoutNode) -> bool:
    return len(node.children) == 1 and node.children[0].kind is LayoutNodeKind.NONTERMINAL
