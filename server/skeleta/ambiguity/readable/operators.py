"""Make a precedence witness use operators of different conventional levels.

`1 + 2 - 3` suggests a missing associativity, whereas `1 + 2 * 3` shows the missing precedence.
"""

from collections.abc import Sequence

from skeleta.ambiguity.readable.substitution import NodeKey, rewrite_nodes
from skeleta.ambiguity.result import AmbiguityCause, AmbiguityKind
from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.refactor.precedence.conventions import Fixity
from skeleta.refactor.precedence.operators import classify_operators


def mix_operator_levels(grammar: Grammar, cause: AmbiguityCause) -> tuple[Tree, Tree] | None:
    """Return the sentence trees of `cause` with its second operator taken from another level.

    Returns None unless the witness has two operators of one level, and another level has an
    operator of the same fixity and length.
    """
    if cause.kind is not AmbiguityKind.PRECEDENCE:
        return None
    levels = classify_operators(grammar, cause.nonterminal).levels
    rules_by_level = [{operator.rule_index for operator in level.operators} for level in levels]
    first_rule, replaced_rule = (tree.rule_index for tree in cause.derivations)
    for level_index, rule_indices in enumerate(rules_by_level):
        if {first_rule, replaced_rule} <= rule_indices and levels[
            level_index
        ].fixity is Fixity.INFIX:
            break
    else:
        return None

    replaced_length = len(cause.derivations[1].words()) - _count_operand_tokens(cause.trees[1])
    for level in (*levels[level_index + 1 :], *reversed(levels[:level_index])):
        for operator in level.operators if level.fixity is Fixity.INFIX else ():
            children = _build_operator_children(grammar, operator.rule_index)
            if children is not None and len(children) == replaced_length:
                return _replace_operator(cause, replaced_rule, operator.rule_index, children)
    return None


def _count_operand_tokens(node: Tree) -> int:
    return len(Tree(node.label, [node.children[0], node.children[-1]]).words())


def _build_operator_children(grammar: Grammar, rule_index: int) -> list[Tree | str] | None:
    """Return a child of one token for each symbol between the operands of a rule, or None."""
    children: list[Tree | str] = []
    for symbol in grammar.rules[rule_index].rhs[1:-1]:
        if isinstance(symbol, Terminal):
            children.append(symbol.word)
            continue
        for index in grammar.rule_indices_by_lhs.get(symbol, ()):
            rhs = grammar.rules[index].rhs
            if len(rhs) == 1 and isinstance(rhs[0], Terminal):
                children.append(Tree(symbol, [rhs[0].word], index))
                break
        else:
            return None
    return children


def _replace_operator(
    cause: AmbiguityCause, old_rule: int, new_rule: int, operator: Sequence[Tree | str]
) -> tuple[Tree, Tree]:
    def rewrite_node(_key: NodeKey, node: Tree) -> Tree:
        if node.rule_index != old_rule:
            return node
        return Tree(node.label, [node.children[0], *operator, node.children[-1]], new_rule)

    first, second = (rewrite_nodes(tree, rewrite_node) for tree in cause.sentence_trees)
    return first, second
