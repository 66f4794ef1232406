"""The exact number of derivations of a node.

The inside pass with counting weights shows whether the count is infinite, and estimates it. A count
that a float cannot hold exactly is computed in a residue number system: modulo enough coprime
moduli to reconstruct it by the Chinese remainder theorem.
"""

import math
from array import array
from collections.abc import Sequence
from itertools import batched
from typing import Final, NamedTuple

from skeleta import jit, limits
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import CELL_COUNT, LEAF, NODE_COUNT, Chart
from skeleta.parsing.engine.evaluation.hyperedges import (
    STEPS_PER_CELL,
    HyperedgeBuffer,
    make_hyperedge_buffer,
    unpack_cell,
)
from skeleta.parsing.engine.numeric.arrays import (
    FloatArray,
    IntArray,
    make_float_array,
    make_int_array,
)
from skeleta.parsing.engine.numeric.extended_float import ExtendedFloatArray
from skeleta.parsing.engine.tables.build import KernelTables, ParserTables

_EXACT_FLOAT_LIMIT = 2.0**53
_MAX_MODULUS = 2**26 - 1
"""A float holds the product of two residues of this size exactly."""

_ROUNDING_CONSTANT: Final = 1.5 * 2.0**52
"""Adding and subtracting this rounds a float to an integer, in a way that vectorizes."""

_MAX_RESIDUES_PER_PASS = 8_000_000


class _ResidueMatrix(NamedTuple):
    """`residues` has a row for each node, with a column for each modulus."""

    modulus_count: int
    moduli: FloatArray
    reciprocals: FloatArray
    residues: FloatArray


def count_derivations(
    parser_tables: ParserTables,
    chart: Chart,
    estimates: ExtendedFloatArray,
    node: int,
    budget: Budget,
) -> int | float:
    """Return the exact number of derivations of `node`, or `math.inf`.

    Args:
        estimates: The inside weights of `chart` under the counting weights.

    Raises:
        LimitError: The count exceeds `MAX_COUNT_DIGITS`.
    """
    if estimates.exponent[node] == 0 and estimates.mantissa[node] < _EXACT_FLOAT_LIMIT:
        return int(estimates.mantissa[node])
    if (log_count := estimates.get_log(node)) == math.inf:
        return math.inf
    limits.MAX_COUNT_DIGITS.check_size(math.ceil(log_count / math.log(10)))
    moduli = _find_coprime_moduli(min_bits=log_count / math.log(2) + 2)
    moduli_per_pass = max(1, _MAX_RESIDUES_PER_PASS // chart.counters[NODE_COUNT])
    count, product = 0, 1
    for batch in batched(moduli, moduli_per_pass, strict=False):
        residues = _compute_residues(parser_tables, chart, node, batch, budget)
        for modulus, residue in zip(batch, residues, strict=True):
            # Garner's algorithm: `count` is correct modulo `product`.
            inverse = pow(product % modulus, -1, modulus)
            digit = (int(residue) - count % modulus) * inverse % modulus
            count += digit * product
            product *= modulus
    return count


def _find_coprime_moduli(min_bits: float) -> list[int]:
    """Return pairwise coprime numbers whose product has more than `min_bits` bits."""
    moduli, product, candidate = [], 1, _MAX_MODULUS
    while product.bit_length() <= min_bits:
        if math.gcd(product % candidate, candidate) == 1:
            moduli.append(candidate)
            product *= candidate
        candidate -= 2
    return moduli


def _compute_residues(
    parser_tables: ParserTables, chart: Chart, node: int, moduli: Sequence[int], budget: Budget
) -> FloatArray:
    """Return the count of `node` modulo each of `moduli`.

    The residues of nodes with infinite counts are meaningless, and no finite count uses them.
    """
    tables, modulus_count = parser_tables.kernel_tables, len(moduli)
    matrix = _ResidueMatrix(
        modulus_count,
        moduli=array("d", moduli),
        reciprocals=array("d", [1 / modulus for modulus in moduli]),
        residues=make_float_array(chart.counters[NODE_COUNT] * modulus_count),
    )
    matrix.residues[:modulus_count] = make_float_array(modulus_count, 1.0)  # `EMPTY_PREFIX_NODE`
    for head, epsilon_edges in enumerate(parser_tables.epsilon_forest.incoming_edges):
        budget.raise_if_expired()
        for _, left, right in epsilon_edges:
            _add_row_product(matrix, head, left, right)
    edges = make_hyperedge_buffer(tables, chart, tables.unary_arcs)
    _run_modular_inside_pass(budget, tables, chart, edges, matrix, make_int_array(1))
    return matrix.residues[node * modulus_count : (node + 1) * modulus_count]


@kernel
def _run_modular_inside_pass(
    tables: KernelTables,
    chart: Chart,
    edges: HyperedgeBuffer,
    matrix: _ResidueMatrix,
    next_cell: IntArray,
    max_steps: int,
) -> int:
    """Invariant: the residues of the cells before `next_cell[0]` are final."""
    modulus_count, step_count = matrix.modulus_count, 0
    for cell in range(next_cell[0], chart.counters[CELL_COUNT]):
        if step_count >= max_steps:
            next_cell[0] = cell
            return jit.PAUSED
        for node in range(chart.cells.first_node[cell], chart.cells.first_node[cell + 1]):
            if chart.nodes.binary_rule[node] == LEAF:
                for index in range(node * modulus_count, (node + 1) * modulus_count):
                    matrix.residues[index] = 1.0
        edge_count = unpack_cell(tables, tables.unary_arcs, chart, cell, edges)
        for edge in range(edge_count):
            _add_row_product(matrix, edges.head[edge], edges.left[edge], edges.right[edge])
        step_count += STEPS_PER_CELL + edge_count * modulus_count
    return jit.FINISHED


@jit.helper
def _add_row_product(matrix: _ResidueMatrix, head: int, left: int, right: int) -> None:
    """Add the product of the rows `left` and `right` to the row `head`. Residues are signed."""
    row_length, moduli, reciprocals, residues = matrix
    for column in range(row_length):
        value = residues[left * row_length + column] * residues[right * row_length + column]
        value += residues[head * row_length + column]
        quotient = (value * reciprocals[column] + _ROUNDING_CONSTANT) - _ROUNDING_CONSTANT
        residues[head * row_length + column] = value - quotient * moduli[column]
