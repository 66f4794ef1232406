"""Convert binarized derivations to parse trees of the original grammar, without prefix nodes."""

from collections.abc import Iterable
from typing import Any, Final

from skeleta import limits
from skeleta.grammar import Tree
from skeleta.parsing.engine.earley.chart import LEAF
from skeleta.parsing.engine.evaluation.viterbi_trees import ViterbiTreeCopier
from skeleta.parsing.engine.tables.binarization import NO_RULE
from skeleta.parsing.engine.tables.build import convert_score_to_log_weight
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE
from skeleta.parsing.forest.hypergraph import Hypergraph
from skeleta.parsing.forest.lazy_trees import TreeFactory

type Derivation = tuple[float, float, int, Any]
"""The score, the log weight, the number of tree nodes, and the value of a derivation.

The value is a word for a terminal and a `Tree` for a nonterminal. For a prefix it is a linked list:
the pair of the shorter prefix's value and the last child, or None for the empty prefix.

This is a plain tuple, because one is created for each node of each tree.
"""

SCORE: Final = 0
LOG_WEIGHT: Final = 1
"""Indices into a `Derivation`."""

_EMPTY_PREFIX_DERIVATION: Derivation = (0.0, 0.0, 0, None)
_INITIAL_ROWS_PER_TOKEN = 2


def extract_tree(derivation: Derivation) -> Tree:
    """Return the tree of the derivation of a nonterminal.

    Raises:
        LimitError: The tree exceeds `MAX_TREE_NODES`. With shared ε-subtrees, its size can be
            exponential in the memory that it occupies.
    """
    _, _, node_count, tree = derivation
    limits.MAX_TREE_NODES.check_size(node_count)
    assert isinstance(tree, Tree)
    return tree


class DerivationBuilder:
    """Builds derivations, and caches the best one of each node so that trees share subtrees."""

    def __init__(self, graph: Hypergraph) -> None:
        self._nodes = graph.chart.nodes
        self._rule_scores = graph.tables.rule_score
        self._rule_log_weights = graph.tables.rule_log_weight
        self._rule_indices = graph.tables.binary_rules.rule_index
        self._best_by_node = {EMPTY_PREFIX_NODE: _EMPTY_PREFIX_DERIVATION}
        capacity = _INITIAL_ROWS_PER_TOKEN * (graph.sentence.length + 1)
        self._copier = ViterbiTreeCopier(graph.tables, graph.chart, capacity, graph.budget)
        self._constituents = self._copier.constituents
        self._trees = TreeFactory(graph.parse_input, graph.sentence.candidates, self._constituents)

    def build_best(self, node: int) -> Derivation:
        """Return the Viterbi derivation of `node`, which follows the chart's backpointers."""
        best_by_node, nodes = self._best_by_node, self._nodes
        if node not in best_by_node:
            binary_rule, score = nodes.binary_rule[node], nodes.score[node]
            if binary_rule == LEAF:
                word = self._trees[~nodes.left[node]]
                best_by_node[node] = score, convert_score_to_log_weight(score), 1, word
            elif self._rule_indices[binary_rule] == NO_RULE:
                self._build_best_prefix(node)
            else:
                row = self._copier.copy_constituent(node)
                log_weight, size = self._constituents.log_weight[row], self._constituents.size[row]
                best_by_node[node] = score, log_weight, int(size), self._trees[row]
        return best_by_node[node]

    def build_best_tree_from(self, children: Iterable[tuple[int, int]]) -> Tree:
        """Return the best tree whose root has `children`: pairs of a binary rule and a node."""
        derivation = _EMPTY_PREFIX_DERIVATION
        for binary_rule, child in children:
            derivation = self.apply_rule(binary_rule, derivation, self.build_best(child))
        return extract_tree(derivation)

    def apply_rule(self, binary_rule: int, left: Derivation, right: Derivation) -> Derivation:
        """Return the derivation that applies `binary_rule` to `left` and `right`."""
        left_score, left_log_weight, left_size, prefix_value = left
        right_score, right_log_weight, right_size, last_child = right
        score = self._rule_scores[binary_rule] + left_score + right_score
        log_weight, size = left_log_weight + right_log_weight, left_size + right_size
        if self._rule_indices[binary_rule] == NO_RULE:
            return score, log_weight, size, (prefix_value, last_child)
        reversed_children = [] if last_child is None else [last_child]
        while prefix_value is not None:
            prefix_value, child = prefix_value
            reversed_children.append(child)
        label, rule_index = self._trees.source_rules[self._rule_indices[binary_rule]]
        tree = Tree(label, reversed_children[::-1], rule_index)
        return score, log_weight + self._rule_log_weights[binary_rule], size + 1, tree

    def _build_best_prefix(self, node: int) -> None:
        best_by_node, nodes = self._best_by_node, self._nodes
        unbuilt_prefixes = [node]
        while (shorter_prefix := nodes.left[unbuilt_prefixes[-1]]) not in best_by_node:
            unbuilt_prefixes.append(shorter_prefix)
        for prefix in reversed(unbuilt_prefixes):
            left, right = best_by_node[nodes.left[prefix]], self.build_best(nodes.right[prefix])
            best_by_node[prefix] = self.apply_rule(nodes.binary_rule[prefix], left, right)
