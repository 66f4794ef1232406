"""The packed forest of a grammar's ε-derivations, which is computed once for each grammar.

Each nullable label has one *ε-node*, which stands for all of its derivations of the empty string.
The ε-nodes are the first nodes of every chart, so their indices do not depend on the sentence.
"""

import math
from array import array
from collections.abc import Sequence
from typing import Final, NamedTuple

from skeleta.parsing.engine.numeric.arrays import (
    FloatArray,
    IntArray,
    make_float_array,
    make_int_array,
)
from skeleta.parsing.engine.tables.binarization import EMPTY_PREFIX, BinarizedGrammar
from skeleta.parsing.engine.tables.unary_closure import UnaryComponents

EMPTY_PREFIX_NODE: Final = 0
"""The ε-node of `EMPTY_PREFIX`."""

NO_NODE: Final = -1

_MIN_SCORE = -1e200
"""An ε-derivation can be exponentially large, and its score must remain finite."""


class ForestNodes(NamedTuple):
    """Nodes as parallel arrays: the label, the Viterbi score and the backpointer of each.

    The backpointer is the top hyperedge of the best derivation: a binary rule and two child nodes.
    """

    label: IntArray
    score: FloatArray
    binary_rule: IntArray
    left: IntArray
    right: IntArray


class EpsilonForest(NamedTuple):
    """The ε-nodes and the hyperedges between them."""

    label: IntArray
    """By ε-node."""
    node_by_label: IntArray
    """`NO_NODE` for a label that is not nullable."""
    components: Sequence[range]
    """The nodes of each SCC, without `EMPTY_PREFIX_NODE`. Children are in no later component."""
    incoming_edges: Sequence[Sequence[tuple[int, int, int]]]
    """By ε-node: the binary rule, the left child and the right child of each hyperedge."""
    is_ambiguous: bool
    """Whether an ε-node has several derivations."""


def build_epsilon_forest(binarized: BinarizedGrammar, components: UnaryComponents) -> EpsilonForest:
    is_nullable = binarized.is_nullable
    labels = array("i", [EMPTY_PREFIX])
    node_ranges = []
    for members in components.members:
        if is_nullable[members[0]]:  # If one member of a component is nullable, all are.
            node_ranges.append(range(len(labels), len(labels) + len(members)))
            labels.extend(members)
    node_by_label = make_int_array(binarized.label_count, NO_NODE)
    for node, label in enumerate(labels):
        node_by_label[label] = node

    incoming_edges: list[list[tuple[int, int, int]]] = [[] for _ in labels]
    if node_ranges:
        binary_rules = zip(*binarized.binary_rules, strict=True)
        for binary_rule, (lhs, left, right, _) in enumerate(binary_rules):
            if is_nullable[left] and is_nullable[right]:
                edge = binary_rule, node_by_label[left], node_by_label[right]
                incoming_edges[node_by_label[lhs]].append(edge)
    is_ambiguous = any(len(edges) > 1 for edges in incoming_edges)
    return EpsilonForest(labels, node_by_label, node_ranges, incoming_edges, is_ambiguous)


def compute_viterbi_epsilon_nodes(forest: EpsilonForest, rule_scores: FloatArray) -> ForestNodes:
    """Find the best derivation of each ε-node, by relaxing each component to a fixed point.

    Only a strict improvement changes a backpointer, so the backpointers have no cycle.
    """
    node_count = len(forest.label)
    nodes = ForestNodes(
        forest.label,
        score=make_float_array(node_count, -math.inf),
        binary_rule=make_int_array(node_count),
        left=make_int_array(node_count),
        right=make_int_array(node_count),
    )
    scores = nodes.score
    scores[EMPTY_PREFIX_NODE] = 0.0
    for component in forest.components:
        edges = [(node, *edge) for node in component for edge in forest.incoming_edges[node]]
        has_improved = True
        while has_improved:
            has_improved = False
            edges.reverse()
            for node, binary_rule, left, right in edges:
                score = rule_scores[binary_rule] + scores[left] + scores[right]
                if score > -math.inf and (score := max(score, _MIN_SCORE)) > scores[node]:
                    scores[node], nodes.binary_rule[node] = score, binary_rule
                    nodes.left[node], nodes.right[node] = left, right
                    has_improved = True
    return nodes
