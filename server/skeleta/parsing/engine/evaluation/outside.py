"""The outside algorithm (Baker 1979), and the expected rule counts that follow from it.

The outside pass is the inside pass in reverse, so it uses the same solution of the unary cycles.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.grammar.probability.linear_system import solve_linear_system
from skeleta.grammar.probability.weights import ROUNDING_TOLERANCE
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import CELL_COUNT, NODE_COUNT, Chart
from skeleta.parsing.engine.evaluation.hyperedges import (
    STEPS_PER_CELL,
    HyperedgeBuffer,
    make_hyperedge_buffer,
    unpack_cell,
)
from skeleta.parsing.engine.numeric.arrays import IntArray, make_int_array
from skeleta.parsing.engine.numeric.extended_float import (
    ExtendedFloatArray,
    add_product,
    add_term,
    make_extended_array,
    normalize_mantissa,
)
from skeleta.parsing.engine.tables.build import KernelTables, ParserTables
from skeleta.parsing.engine.tables.epsilon_forest import EpsilonForest
from skeleta.parsing.engine.tables.weights import SemiringWeights


class _OutsideState(NamedTuple):
    inside: ExtendedFloatArray
    outside: ExtendedFloatArray
    """By node, divided by the inside weight of the root."""
    rule_counts: ExtendedFloatArray
    """By binary rule: its expected number of uses outside ε-derivations."""
    epsilon_counts: ExtendedFloatArray
    """By ε-node: the expected number of times that it is the root of a maximal ε-derivation."""


class _EpsilonEdge(NamedTuple):
    head: int
    binary_rule: int
    children: tuple[int, int]
    probability: float
    """The hyperedge's fraction of the inside weight of `head`."""


def compute_expected_counts(
    parser_tables: ParserTables,
    chart: Chart,
    weights: SemiringWeights,
    inside: ExtendedFloatArray,
    root: int,
    budget: Budget,
) -> dict[int, float]:
    """Return the expected number of uses of each binary rule in a derivation of `root`.

    The inside weight of `root` must be positive and finite.

    Raises:
        SkeletaError: An ε-derivation below `root` has an infinite expected size.
    """
    tables = parser_tables.kernel_tables
    state = _OutsideState(
        inside,
        outside=make_extended_array(chart.counters[NODE_COUNT]),
        rule_counts=make_extended_array(len(tables.rule_score)),
        epsilon_counts=make_extended_array(tables.epsilon_node_count),
    )
    state.outside.mantissa[root] = 1 / inside.mantissa[root]
    state.outside.exponent[root] = -inside.exponent[root]
    if root < tables.epsilon_node_count:
        state.epsilon_counts.mantissa[root] = 1.0
    edges = make_hyperedge_buffer(tables, chart, weights.unary_arcs)
    remaining_cell_count = make_int_array(1, chart.counters[CELL_COUNT])
    _run_outside_pass(budget, tables, weights, chart, edges, state, remaining_cell_count)

    counts = {
        binary_rule: math.exp(state.rule_counts.get_log(binary_rule))
        for binary_rule, mantissa in enumerate(state.rule_counts.mantissa)
        if mantissa
    }
    epsilon_rule_counts = _compute_epsilon_rule_counts(
        parser_tables.epsilon_forest, weights, state.epsilon_counts
    )
    for binary_rule, count in epsilon_rule_counts.items():
        counts[binary_rule] = counts.get(binary_rule, 0.0) + count
    return counts


@kernel
def _run_outside_pass(
    tables: KernelTables,
    weights: SemiringWeights,
    chart: Chart,
    edges: HyperedgeBuffer,
    state: _OutsideState,
    remaining_cell_count: IntArray,
    max_steps: int,
) -> int:
    """Visit the cells from last to first.

    Each cell is unpacked twice: with the solved unary arcs to propagate the outside weights, and
    with the original arcs to count rules. Invariant: the cells from `remaining_cell_count[0]` on
    have final outside weights, and their hyperedges are counted.
    """
    step_count = 0
    while remaining_cell_count[0]:
        if step_count >= max_steps:
            return jit.PAUSED
        remaining_cell_count[0] -= 1
        cell = remaining_cell_count[0]
        edge_count = unpack_cell(tables, weights.unary_arcs, chart, cell, edges)
        _propagate_outside_weights(weights.binary_rules, edges, edge_count, state)
        edge_count = unpack_cell(tables, tables.unary_arcs, chart, cell, edges)
        _add_posteriors(weights.binary_rules, edges, edge_count, state, tables.epsilon_node_count)
        step_count += STEPS_PER_CELL + 2 * edge_count
    return jit.FINISHED


@jit.helper
def _propagate_outside_weights(
    rule_weights: ExtendedFloatArray, edges: HyperedgeBuffer, edge_count: int, state: _OutsideState
) -> None:
    inside, outside = state.inside, state.outside
    for edge in range(edge_count - 1, -1, -1):
        head, binary_rule = edges.head[edge], edges.binary_rule[edge]
        if outside.mantissa[head]:
            left, right = edges.left[edge], edges.right[edge]
            add_product(outside, left, outside, head, rule_weights, binary_rule, inside, right)
            add_product(outside, right, outside, head, rule_weights, binary_rule, inside, left)


@jit.helper
def _add_posteriors(
    rule_weights: ExtendedFloatArray,
    edges: HyperedgeBuffer,
    edge_count: int,
    state: _OutsideState,
    epsilon_node_count: int,
) -> None:
    """Add the posterior of each hyperedge to the counts of its rule and of its ε-child, if any."""
    inside, outside = state.inside, state.outside
    for edge in range(edge_count):
        head, binary_rule = edges.head[edge], edges.binary_rule[edge]
        if outside.mantissa[head]:
            left, right = edges.left[edge], edges.right[edge]
            mantissa, exponent = normalize_mantissa(
                outside.mantissa[head] * rule_weights.mantissa[binary_rule],
                outside.exponent[head] + rule_weights.exponent[binary_rule],
            )
            mantissa *= inside.mantissa[left] * inside.mantissa[right]
            exponent += inside.exponent[left] + inside.exponent[right]
            add_term(state.rule_counts, binary_rule, mantissa, exponent)
            if min(left, right) < epsilon_node_count:
                add_term(state.epsilon_counts, min(left, right), mantissa, exponent)


def _compute_epsilon_rule_counts(
    forest: EpsilonForest, weights: SemiringWeights, root_counts: ExtendedFloatArray
) -> dict[int, float]:
    """Return the expected uses of binary rules inside ε-derivations with the given `root_counts`.

    The expected visits to the nodes of each component solve a linear system.
    """
    entry_counts = [math.exp(root_counts.get_log(node)) for node in range(len(forest.label))]
    rule_counts = {}
    for component in reversed(forest.components):
        if not any(entry_counts[node] for node in component):
            continue
        edges = _list_epsilon_edges(forest, weights, component)
        constants = {node: entry_counts[node] for node in component}
        visit_counts = solve_linear_system(_build_expectation_matrix(component, edges), constants)
        # Rounding can move a spectral radius of exactly 1 just below 1.
        inflated_matrix = _build_expectation_matrix(component, edges, 1 + ROUNDING_TOLERANCE)
        if visit_counts is None or solve_linear_system(inflated_matrix, constants) is None:
            raise SkeletaError(
                "cannot compute expected rule counts: "
                "the grammar's derivations of the empty string have no finite expected size"
            )
        for edge in edges:
            rule_counts[edge.binary_rule] = visit_counts[edge.head] * edge.probability
            for child in edge.children:
                entry_counts[child] += rule_counts[edge.binary_rule]
    return rule_counts


def _build_expectation_matrix(
    component: range, edges: Sequence[_EpsilonEdge], scale: float = 1.0
) -> dict[int, defaultdict[int, float]]:
    """Return, by child and then by parent, the expected number of children times `scale`."""
    matrix = {node: defaultdict[int, float](float) for node in component}
    for edge in edges:
        for child in edge.children:
            if child in component:
                matrix[child][edge.head] += scale * edge.probability
    return matrix


def _list_epsilon_edges(
    forest: EpsilonForest, weights: SemiringWeights, component: range
) -> list[_EpsilonEdge]:
    """Return the hyperedges into the nodes of `component` that have a positive probability."""
    get_log_inside = weights.epsilon_nodes.get_log
    edges = []
    for head in component:
        for binary_rule, left, right in forest.incoming_edges[head]:
            log_probability = (
                weights.binary_rules.get_log(binary_rule)
                + get_log_inside(left)
                + get_log_inside(right)
                - get_log_inside(head)
            )
            if math.isfinite(log_probability):
                probability = math.exp(log_probability)
                edges.append(_EpsilonEdge(head, binary_rule, (left, right), probability))
    return edges
