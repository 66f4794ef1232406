"""Convert between the product's skeletons and the nested tuples of `enumerate_skeletons`."""

from skeleta.automata import sigma
from skeleta.grammar import Terminal


def convert_to_skeleton(nested):
    if isinstance(nested, str):
        return Terminal(nested.removeprefix("word "))
    return sigma(*map(convert_to_skeleton, nested))


def convert_to_nested_tuple(tree):
    def convert_node(node, children):
        return tuple(children) if node.label == "σ" else f"name {node.label}"

    return tree.fold("word {}".format, convert_node)


def count_nodes(nested):
    return 1 if isinstance(nested, str) else 1 + sum(map(count_nodes, nested))


def count_inner_nodes(nested):
    return 0 if isinstance(nested, str) else 1 + sum(map(count_inner_nodes, nested))
