"""Replace nodes of a parse tree, which are identified by their label and span."""

from collections.abc import Callable, Mapping

from skeleta.grammar import Tree
from skeleta.parsing.forest.tree_difference import list_constituents

type NodeKey = tuple[str, int, int]
"""The label of a node, the index of its first token, and the index after its last token."""


def index_nodes(tree: Tree) -> dict[NodeKey, Tree]:
    """Return the inner nodes of `tree` in preorder. Of a cycle, only the top node is included."""
    nodes: dict[NodeKey, Tree] = {}
    inner_nodes = (node for node in tree.iter_preorder() if isinstance(node, Tree))
    for constituent, node in zip(list_constituents(tree), inner_nodes, strict=True):
        nodes.setdefault((constituent.label, constituent.start, constituent.end), node)
    return nodes


def rewrite_nodes(tree: Tree, rewrite_node: Callable[[NodeKey, Tree], Tree]) -> Tree:
    """Rebuild `tree` bottom-up. `rewrite_node` gets each original key with the rebuilt node."""
    constituents = list_constituents(tree)

    def rebuild_node(node: Tree, children: list[Tree | str]) -> Tree | str:
        label, _, start, end, _ = constituents.pop()  # `Tree.fold` runs in reverse preorder.
        return rewrite_node((label, start, end), Tree(label, children, node.rule_index))

    rebuilt = tree.fold(lambda token: token, rebuild_node)
    assert isinstance(rebuilt, Tree)
    return rebuilt


def replace_nodes(tree: Tree, replacements: Mapping[NodeKey, Tree]) -> Tree:
    """Return `tree` with the subtree at each key of `replacements` replaced."""
    return rewrite_nodes(tree, replacements.get)
