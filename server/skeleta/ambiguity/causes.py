"""Derive the cause of an ambiguity from two parse trees of one sentence."""

from skeleta.ambiguity.classification import classify_ambiguity, find_operator_rules, format_symbols
from skeleta.ambiguity.result import AmbiguityCause, AmbiguityKind
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.helpers import is_helper, splice_helpers
from skeleta.parsing.printer import MessagePrinter
from skeleta.syntax import format_accept_key
from skeleta.text.messages import format_symbol_list


def build_cause(
    grammar: Grammar, first: Tree, second: Tree, printer: MessagePrinter
) -> AmbiguityCause:
    """Return the cause of the leftmost difference between the sentence trees `first` and `second`.

    All operator rules of a nonterminal form one cause for associativity and one for precedence.
    """
    subtrees = find_divergence(first, second)
    kind, explanation, trees = classify_ambiguity(grammar, *subtrees, printer)
    sentence_trees = (first, second) if trees[0] is subtrees[0] else (second, first)
    competing_trees = trees[:1] if kind is AmbiguityKind.CYCLE else trees
    rule_indices = list(dict.fromkeys(tree.rule_index for tree in competing_trees))

    operator_rules = find_operator_rules(grammar, trees[0].label, kind)
    if set(rule_indices) < set(operator_rules):
        rule_indices = operator_rules
        operators = format_symbol_list(
            format_symbols(grammar.rules[index].rhs, printer) for index in operator_rules
        )
        if kind is AmbiguityKind.ASSOCIATIVITY:
            explanation = f"{operators} can each group to the left or to the right"
        else:
            explanation = f"the relative precedence of {operators} is not specified"

    # The same operator rules can lack both associativity and precedence, so one key has a label.
    needs_label = kind is AmbiguityKind.ASSOCIATIVITY and len(rule_indices) > 1
    rules = [grammar.rules[index] for index in rule_indices]
    key = format_accept_key(rules, kind.value if needs_label else "")
    witness = tuple(first.words())
    visible_trees = trees
    if grammar.helpers:
        first_tree, second_tree = map(_find_named_ancestor, sentence_trees, trees, strict=True)
        visible_trees = splice_helpers(first_tree), splice_helpers(second_tree)
    return AmbiguityCause(
        kind, explanation, key, tuple(rule_indices), visible_trees, trees, witness, sentence_trees
    )


def _find_named_ancestor(tree: Tree, subtree: Tree) -> Tree:
    """Return `subtree`, or its lowest ancestor in `tree` that is not the node of a helper."""
    stack = [(tree, tree)]
    while True:
        node, ancestor = stack.pop()
        ancestor = ancestor if is_helper(node.label) else node
        if node is subtree:
            return ancestor
        stack += [(child, ancestor) for child in reversed(node.children) if isinstance(child, Tree)]


def find_divergence(first: Tree, second: Tree) -> tuple[Tree, Tree]:
    """Return the first pair of subtrees, in preorder, that differ in their rule or their split.

    `first` and `second` must be different parse trees of the same string.
    """
    lengths: dict[int, int] = {}

    def record_length(node: Tree, child_lengths: list[int]) -> int:
        return lengths.setdefault(id(node), sum(child_lengths))

    def get_child_lengths(node: Tree) -> list[int]:
        return [lengths[id(child)] if isinstance(child, Tree) else 1 for child in node.children]

    first.fold(lambda _: 1, record_length)
    second.fold(lambda _: 1, record_length)
    for node, other_node in zip(first.iter_preorder(), second.iter_preorder(), strict=False):
        if not isinstance(node, Tree) or not isinstance(other_node, Tree):
            continue
        has_same_rule = node.rule_index == other_node.rule_index
        if not has_same_rule or get_child_lengths(node) != get_child_lengths(other_node):
            return node, other_node
    raise ValueError(f"the two parse trees are identical: {first}")
