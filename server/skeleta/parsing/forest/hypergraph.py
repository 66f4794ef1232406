"""A filled chart as a weighted hypergraph, with inside weights that are computed on demand."""

import weakref
from functools import cached_property
from itertools import islice

from skeleta.parsing.complete_chart import build_complete_chart
from skeleta.parsing.engine.earley.chart import LEAF, MAY_BE_AMBIGUOUS, release_chart
from skeleta.parsing.engine.evaluation.incoming_edges import (
    IncomingEdgeFinder,
    IncomingEdges,
    find_cell,
)
from skeleta.parsing.engine.evaluation.inside import compute_inside_weights
from skeleta.parsing.engine.numeric.extended_float import ExtendedFloatArray
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE
from skeleta.parsing.engine.tables.weights import (
    SemiringWeights,
    compute_counting_weights,
    compute_probability_weights,
)
from skeleta.parsing.parse_input import ParseInput

_MAX_CYCLE_SEARCH_NODES = 16


class Hypergraph:
    """The complete forest of the tokens of `parse_input` under `start_symbol`.

    Attributes:
        root: The node of `start_symbol` over all tokens, or None if the tokens do not parse.
        may_be_ambiguous: If false, every node has exactly one derivation.
    """

    def __init__(self, parse_input: ParseInput, start_symbol: str) -> None:
        self.parse_input = parse_input
        self.tables = parse_input.tables
        self.budget = parse_input.budget
        self.sentence = parse_input.encode_tokens(parse_input.get_root_labels(start_symbol))
        self.chart, self.root = build_complete_chart(parse_input, self.sentence)
        self.may_be_ambiguous = (
            self.chart.counters[MAY_BE_AMBIGUOUS] != 0
            or parse_input.parser_tables.epsilon_forest.is_ambiguous
        )
        weakref.finalize(self, release_chart, self.chart)

    @cached_property
    def derivation_counts(self) -> ExtendedFloatArray:
        """The number of derivations of each node, with the precision of a float."""
        return self._compute_inside(compute_counting_weights(self.parse_input.grammar, self.budget))

    @cached_property
    def probability_weights(self) -> SemiringWeights:
        return compute_probability_weights(self.parse_input.grammar, self.budget)

    @cached_property
    def inside_probabilities(self) -> ExtendedFloatArray:
        """The total probability of the derivations of each node."""
        return self._compute_inside(self.probability_weights)

    def is_unambiguous(self, node: int) -> bool:
        counts = self.derivation_counts
        return counts.mantissa[node] == 1 and counts.exponent[node] == 0

    def has_cycle_near_root(self, root: int) -> bool:
        """Return whether one of the top nodes of the best derivation of `root` is cyclic.

        This is a cheap sufficient condition for an infinite number of derivations.
        """
        nodes, queue = self.chart.nodes, [root]
        for node in islice(queue, _MAX_CYCLE_SEARCH_NODES):
            if self.tables.is_cyclic[nodes.label[node]]:
                return True
            if nodes.binary_rule[node] != LEAF:
                children = nodes.left[node], nodes.right[node]
                queue += [child for child in children if child != EMPTY_PREFIX_NODE]
        return False

    def is_epsilon_node(self, node: int) -> bool:
        return node < self.tables.epsilon_node_count

    def find_token_range(self, node: int) -> range:
        """Return the positions of the tokens that `node` covers. It must not be an ε-node."""
        cell = find_cell(self.chart, node)
        return range(self.chart.cells.start[cell], self.chart.cells.end[cell])

    def find_incoming_edges(self, node: int) -> IncomingEdges:
        return self._edge_finder.find_edges(node)

    @cached_property
    def _edge_finder(self) -> IncomingEdgeFinder:
        return IncomingEdgeFinder(self.parse_input.parser_tables, self.chart, self.budget)

    def _compute_inside(self, weights: SemiringWeights) -> ExtendedFloatArray:
        return compute_inside_weights(self.tables, self.sentence, self.chart, weights, self.budget)
