"""Find the choice points of a forest: the constituents that have several expansions.

An *expansion* of a constituent is a rule, with one division of the tokens among its symbols.
"""

import heapq
import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Tree
from skeleta.grammar.helpers import is_helper, splice_helpers
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE
from skeleta.parsing.forest.derivations import DerivationBuilder
from skeleta.parsing.forest.hypergraph import Hypergraph
from skeleta.parsing.forest.tree_difference import format_tree_difference

_MAX_ALTERNATIVES = 8
_CANDIDATES_PER_RESULT = 5
"""The number of ambiguous nodes that are examined for each requested choice point."""

type _ChildList = tuple[int, int, _ChildList] | tuple[()]
"""A linked list of binary rules, each with its right child node."""


class ChoiceAlternative(NamedTuple):
    """One expansion of an ambiguous constituent.

    Attributes:
        rule_index: The index of the expansion's rule.
        share: Its fraction of the constituent's probability, or without weights of its trees.
            None if there are infinitely many trees and no probability.
        tree: The best tree of the constituent that has this expansion.
    """

    rule_index: int
    share: float | None
    tree: Tree


class ChoicePoint(NamedTuple):
    """An ambiguous constituent.

    Attributes:
        label: Its nonterminal.
        begin: The index of its first token.
        end: The index after its last token.
        alternatives: Up to eight of its expansions, the most probable first.
        description: The difference between the first two alternatives, as a sentence.
    """

    label: str
    begin: int
    end: int
    alternatives: tuple[ChoiceAlternative, ...]
    description: str


class _LogWeights(NamedTuple):
    """The log weight of each binary rule, and the log inside weight of each node under them."""

    get_rule_weight: Callable[[int], float]
    get_node_weight: Callable[[int], float]
    is_inside_sum: bool
    """False if the inside sums are infinite, and the node weights are Viterbi scores instead."""

    def compute_edge_cost(self, head: int, binary_rule: int, left: int, right: int) -> float:
        """Return minus the log of a hyperedge's share of `head`, rounded so equal shares tie."""
        log_share = (
            self.get_rule_weight(binary_rule)
            + self.get_node_weight(left)
            + self.get_node_weight(right)
            - self.get_node_weight(head)
        )
        return -round(log_share, 12) if math.isfinite(log_share) else math.inf


class _Expansion(NamedTuple):
    log_share: float
    rule_index: int
    children: Sequence[tuple[int, int]]
    """For each symbol of the rule from left to right, the binary rule and the symbol's node."""


class _AmbiguousNode(NamedTuple):
    cost: float
    """Minus the log of a lower bound on the share of the forest that uses the second expansion."""
    start: int
    label: str
    """Its nonterminal or, for a helper, that of its nearest ancestor that is not one."""
    expansions: Sequence[_Expansion]


def find_choice_points(
    graph: Hypergraph, builder: DerivationBuilder, max_count: int, *, use_probabilities: bool
) -> list[ChoicePoint]:
    """Among the most probable ambiguous nodes, return those with the likeliest second expansion."""
    if graph.root is None or not graph.may_be_ambiguous:
        return []
    weights = _select_log_weights(graph, graph.root, use_probabilities)
    nodes = _iter_ambiguous_nodes(graph, graph.root, weights)
    candidates = islice(nodes, _CANDIDATES_PER_RESULT * max_count)
    best_nodes = heapq.nsmallest(max_count, candidates, key=lambda node: node.cost)
    return [
        _build_choice_point(builder, node, weights.is_inside_sum, graph.budget)
        for node in best_nodes
    ]


def _select_log_weights(graph: Hypergraph, root: int, use_probabilities: bool) -> _LogWeights:
    if use_probabilities:
        rule_weights = graph.probability_weights.binary_rules
        return _LogWeights(rule_weights.get_log, graph.inside_probabilities.get_log, True)
    if graph.derivation_counts.get_log(root) < math.inf:
        return _LogWeights(lambda _: 0.0, graph.derivation_counts.get_log, True)
    rule_scores, node_scores = graph.tables.rule_score, graph.chart.nodes.score
    return _LogWeights(lambda rule: rule_scores[rule], lambda node: node_scores[node], False)


def _iter_ambiguous_nodes(
    graph: Hypergraph, root: int, weights: _LogWeights
) -> Iterator[_AmbiguousNode]:
    """Yield the nodes with several expansions, by the share of the best path from `root`."""
    tie_breakers = count()
    queue = [(0.0, next(tie_breakers), root, 0, "")]
    visited_nodes = set[int]()
    while queue:
        cost, _, node, start, label = heapq.heappop(queue)
        if node in visited_nodes or graph.is_unambiguous(node):
            continue
        visited_nodes.add(node)
        expansions = list(islice(_iter_expansions(graph, weights, node), _MAX_ALTERNATIVES))
        expansions.sort(key=lambda expansion: (-expansion.log_share, expansion.rule_index))
        if expansions:
            name = graph.parse_input.grammar.rules[expansions[0].rule_index].lhs
            label = label if is_helper(name) else name
        if len(expansions) > 1:
            yield _AmbiguousNode(cost - expansions[1].log_share, start, label, expansions)
        for log_share, _, children in expansions:
            child_start = start
            for _, child in children:
                entry = cost - log_share, next(tie_breakers), child, child_start, label
                heapq.heappush(queue, entry)
                if not graph.is_epsilon_node(child):
                    child_start = graph.find_token_range(child).stop


def _iter_expansions(graph: Hypergraph, weights: _LogWeights, node: int) -> Iterator[_Expansion]:
    """Yield the expansions of a nonterminal's `node`, approximately in order of share.

    Each is the best partial expansion, completed greedily from right to left. An exact order could
    take exponential time on a long rule, whose partial expansions all outrank the complete ones.
    """
    tie_breakers = count()
    queue: list[tuple[float, int, int, _ChildList]] = [(0.0, next(tie_breakers), node, ())]
    while queue:
        cost, _, prefix, suffix = heapq.heappop(queue)
        while prefix != EMPTY_PREFIX_NODE:
            extensions = []
            for _, binary_rule, left, right in zip(*graph.find_incoming_edges(prefix), strict=True):
                total_cost = cost + weights.compute_edge_cost(prefix, binary_rule, left, right)
                longer_suffix = binary_rule, right, suffix
                extensions.append((total_cost, next(tie_breakers), left, longer_suffix))
            extensions.sort()
            cost, _, prefix, suffix = extensions[0]
            for extension in extensions[1 : 1 + _MAX_ALTERNATIVES]:
                heapq.heappush(queue, extension)
        children = []
        while suffix:
            binary_rule, child, suffix = suffix
            children.append((binary_rule, child))
        last_binary_rule, _ = children[-1]
        yield _Expansion(-cost, graph.tables.binary_rules.rule_index[last_binary_rule], children)


def _build_choice_point(
    builder: DerivationBuilder, node: _AmbiguousNode, has_shares: bool, budget: Budget
) -> ChoicePoint:
    trees = [builder.build_best_tree_from(expansion.children) for expansion in node.expansions]
    alternatives = []
    for expansion, tree in zip(node.expansions, trees, strict=True):
        share = math.exp(expansion.log_share) if has_shares else None
        alternatives.append(
            ChoiceAlternative(tree.rule_index, share, splice_helpers(tree, node.label, budget))
        )
    first_tree, second_tree = trees[:2]
    end = node.start + len(first_tree.words())
    description = format_tree_difference(first_tree, second_tree, budget)
    return ChoicePoint(node.label, node.start, end, tuple(alternatives), description)
