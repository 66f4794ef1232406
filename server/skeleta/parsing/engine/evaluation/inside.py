"""The inside algorithm: the total weight of each node's derivations."""

import math

from skeleta import jit
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import CELL_COUNT, LEAF, NODE_COUNT, Chart
from skeleta.parsing.engine.earley.lookahead import EncodedSentence
from skeleta.parsing.engine.evaluation.hyperedges import (
    STEPS_PER_CELL,
    HyperedgeBuffer,
    make_hyperedge_buffer,
    unpack_cell,
)
from skeleta.parsing.engine.numeric.arrays import FloatArray, IntArray, make_int_array
from skeleta.parsing.engine.numeric.extended_float import (
    ExtendedFloatArray,
    add_product,
    add_term,
    make_extended_array,
)
from skeleta.parsing.engine.tables.build import KernelTables
from skeleta.parsing.engine.tables.weights import SemiringWeights


def compute_inside_weights(
    tables: KernelTables,
    sentence: EncodedSentence,
    chart: Chart,
    weights: SemiringWeights,
    budget: Budget,
) -> ExtendedFloatArray:
    """Return each node's number of derivations or inside probability, according to `weights`."""
    inside = make_extended_array(chart.counters[NODE_COUNT])
    inside.mantissa[: tables.epsilon_node_count] = weights.epsilon_nodes.mantissa
    inside.exponent[: tables.epsilon_node_count] = weights.epsilon_nodes.exponent
    edges = make_hyperedge_buffer(tables, chart, weights.unary_arcs)
    candidate_weight, next_cell = sentence.candidate_weight, make_int_array(1)
    _run_inside_pass(budget, tables, weights, candidate_weight, chart, edges, inside, next_cell)
    return inside


@kernel
def _run_inside_pass(
    tables: KernelTables,
    weights: SemiringWeights,
    candidate_weight: FloatArray,
    chart: Chart,
    edges: HyperedgeBuffer,
    inside: ExtendedFloatArray,
    next_cell: IntArray,
    max_steps: int,
) -> int:
    """Invariant: the inside weights of the cells before `next_cell[0]` are final."""
    nodes, step_count = chart.nodes, 0
    for cell in range(next_cell[0], chart.counters[CELL_COUNT]):
        if step_count >= max_steps:
            next_cell[0] = cell
            return jit.PAUSED
        for node in range(chart.cells.first_node[cell], chart.cells.first_node[cell + 1]):
            if nodes.binary_rule[node] == LEAF:
                weight = 1.0 if weights.is_counting else candidate_weight[nodes.left[node]]
                add_term(inside, node, weight, 0.0)
            elif weights.is_counting and tables.is_cyclic[nodes.label[node]]:
                inside.mantissa[node], inside.exponent[node] = 1.0, math.inf
        edge_count = unpack_cell(tables, weights.unary_arcs, chart, cell, edges)
        for edge in range(edge_count):
            head, binary_rule = edges.head[edge], edges.binary_rule[edge]
            left, right = edges.left[edge], edges.right[edge]
            add_product(
                inside, head, weights.binary_rules, binary_rule, inside, left, inside, right
            )
        step_count += STEPS_PER_CELL + edge_count
    return jit.FINISHED
