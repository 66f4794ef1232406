"""Parent annotation (Johnson 1998) and Markov binarization (Klein and Manning 2003) of trees.

`NP^S` is an `NP` whose parent is an `S`. `NP<DT-JJ>` is the remainder of an `NP` after the children
`DT` and `JJ`. Both are valid names in NLTK's notation.
"""

import re
from collections.abc import Container, Mapping

from skeleta.grammar import Tree

_ANNOTATED_LABEL = re.compile(r"(?P<label>[^^<]+)\^.+")
_INTERMEDIATE_LABEL = re.compile(r"[^<]+<.*>\w*")


def relabel_tree(tree: Tree, new_labels: Mapping[str, str]) -> Tree:
    """Return `tree` with each label that is a key of `new_labels` replaced."""
    return tree.rebuild(
        lambda node, children: Tree(new_labels.get(node.label, node.label), children)
    )


def annotate_parents(tree: Tree) -> Tree:
    """Append its parent's label to the label of each node, except the root and preterminals."""

    def annotate_child(child: Tree | str, parent_label: str) -> Tree | str:
        if isinstance(child, str) or child.is_preterminal:
            return child
        return Tree(f"{child.label}^{parent_label}", child.children)

    return tree.rebuild(
        lambda node, children: Tree(
            node.label, [annotate_child(child, node.label) for child in children]
        )
    )


def binarize_tree(tree: Tree, markov_order: int) -> Tree:
    """Right-factor each node with more than two children.

    An intermediate label records the last `markov_order` children to its left.
    """

    def binarize_node(node: Tree, children: list[Tree | str]) -> Tree:
        if len(children) <= 2:
            return Tree(node.label, children)
        sibling_labels = list(map(_get_sibling_label, children))
        remainder: list[Tree | str] = [children[-1]]
        for index in range(len(children) - 2, 0, -1):
            history = "-".join(sibling_labels[max(0, index - markov_order) : index])
            remainder = [Tree(f"{node.label}<{history}>", [children[index], *remainder])]
        return Tree(node.label, [children[0], *remainder])

    return tree.rebuild(binarize_node)


def _get_sibling_label(child: Tree | str) -> str:
    return re.sub(r"\W", "_", child) if isinstance(child, str) else child.label.partition("^")[0]


def restore_tree(tree: Tree, original_labels: Container[str] = ()) -> Tree:
    """Undo `annotate_parents` and `binarize_tree`. `original_labels` are left unchanged."""

    def is_intermediate(label: str) -> bool:
        return label not in original_labels and _INTERMEDIATE_LABEL.fullmatch(label) is not None

    def restore_node(node: Tree, children: list[Tree | str]) -> Tree:
        spliced_children: list[Tree | str] = []
        for child in children:
            if isinstance(child, Tree) and is_intermediate(child.label):
                spliced_children += child.children
            else:
                spliced_children.append(child)
        label = node.label
        is_unchanged = label in original_labels or is_intermediate(label)
        if not is_unchanged and (match := _ANNOTATED_LABEL.fullmatch(label)):
            label = match["label"]
        return Tree(label, spliced_children)

    return tree.rebuild(restore_node)
