"""Compare the rules that two parse trees of one string use."""

from collections import Counter

from skeleta.grammar import Tree
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.parsing.forest.tree_difference import list_constituents


def find_differing_rules(first: Tree, second: Tree) -> tuple[Counter[int], Counter[int]]:
    """Count, for each tree, the uses of each rule at a span where the other tree does not use it.

    The keys are rule indices, in preorder of their first such use. Below the roots, a helper counts
    only if it is a group, because no other helper's rules are written in the text.
    """
    first_uses, second_uses = (
        Counter(
            (node.rule_index, node.start, node.end)
            for index, node in enumerate(list_constituents(tree))
            if not (index and is_helper(node.label)) or is_helper(node.label, HelperKind.GROUP)
        )
        for tree in (first, second)
    )
    return (
        Counter(rule_index for rule_index, _, _ in (first_uses - second_uses).elements()),
        Counter(rule_index for rule_index, _, _ in (second_uses - first_uses).elements()),
    )
