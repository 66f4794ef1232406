"""Locate and describe the difference between two feature trees of one sentence."""

from typing import NamedTuple

from skeleta.grammar import Grammar, Tree
from skeleta.parsing.forest.ambiguous_nodes import ChoiceAlternative, ChoicePoint
from skeleta.parsing.forest.tree_difference import format_tree_difference, list_constituents
from skeleta.text.messages import format_source_text, format_token_span

_MAX_LABEL_LENGTH = 80


class TreeDifference(NamedTuple):
    """Two subtrees that cover the same tokens, from `start` on.

    Attributes:
        is_structural: Whether their roots have different children in the backbone. Otherwise they
            are the lowest nodes whose features differ.
    """

    trees: tuple[Tree, Tree]
    start: int
    is_structural: bool


def strip_features(grammar: Grammar, tree: Tree) -> Tree:
    """Return `tree` with the name of each category as its label."""

    def strip_node(node: Tree, children: list[Tree | str]) -> Tree | str:
        return Tree(grammar.rules[node.rule_index].lhs, children, node.rule_index)

    stripped = tree.fold(lambda word: word, strip_node)
    assert isinstance(stripped, Tree)
    return stripped


def find_tree_difference(grammar: Grammar, first: Tree, second: Tree) -> TreeDifference:
    """Return the first structural difference of two distinct trees, or else one in features."""
    nodes, other_nodes = (
        [node for node in tree.iter_preorder() if isinstance(node, Tree)]
        for tree in (first, second)
    )
    shapes, other_shapes = _list_shapes(grammar, first), _list_shapes(grammar, second)
    starts = [constituent.start for constituent in list_constituents(first)]
    for index, (shape, other_shape) in enumerate(zip(shapes, other_shapes, strict=False)):
        if shape != other_shape:
            return TreeDifference((nodes[index], other_nodes[index]), starts[index], True)
    index = max(i for i, node in enumerate(nodes) if node.label != other_nodes[i].label)
    return TreeDifference((nodes[index], other_nodes[index]), starts[index], False)


def _list_shapes(grammar: Grammar, tree: Tree) -> list[list[object]]:
    """Return for each inner node, in preorder, its backbone rule and the ends of its children."""
    constituents = list_constituents(tree)
    shapes: list[list[object]] = [[grammar.rules[item.rule_index]] for item in constituents]
    for constituent in constituents[1:]:
        shapes[constituent.parent_index].append(constituent.end)
    return shapes


def format_difference(grammar: Grammar, difference: TreeDifference) -> str:
    first, second = difference.trees
    if difference.is_structural:
        return format_tree_difference(
            strip_features(grammar, first), strip_features(grammar, second)
        )
    subject = format_token_span(first.words()) if first.words() else "an empty phrase"
    labels = (format_source_text(tree.label, _MAX_LABEL_LENGTH) for tree in (first, second))
    return f"{subject} is {', or '.join(labels)}"


def build_choice_point(grammar: Grammar, first: Tree, second: Tree) -> ChoicePoint:
    """Return the constituent in which the distinct trees `first` and `second` differ."""
    difference = find_tree_difference(grammar, first, second)
    subtree = difference.trees[0]
    return ChoicePoint(
        grammar.rules[subtree.rule_index].lhs,
        difference.start,
        difference.start + len(subtree.words()),
        tuple(ChoiceAlternative(tree.rule_index, None, tree) for tree in difference.trees),
        format_difference(grammar, difference),
    )
