"""The incoming hyperedges of one node (its backward star), for top-down traversals in Python."""

from bisect import bisect_right
from collections import defaultdict
from typing import Final, NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import CELL_COUNT, Chart
from skeleta.parsing.engine.evaluation.hyperedges import (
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
from skeleta.parsing.engine.tables.build import KernelTables, ParserTables

_NONE: Final = -1
_MAX_UNPACKS_PER_CELL = 8
_MAX_SAVED_EDGE_COUNT = 2_000_000


class _EdgeIndex(NamedTuple):
    """The hyperedges of one unpacked cell, as a linked list for each head."""

    cell: IntArray
    """One element."""
    edge_count: IntArray
    """One element."""
    first_edge: IntArray
    """By the offset of a node in the cell."""
    next_edge: IntArray


class IncomingEdges(NamedTuple):
    """The hyperedges into one node, as parallel arrays."""

    score: FloatArray
    """The score of the best derivation that has the hyperedge at its top."""
    binary_rule: IntArray
    left: IntArray
    right: IntArray


def find_cell(chart: Chart, node: int) -> int:
    """Return the cell of `node`, which must not be an ε-node."""
    return bisect_right(chart.cells.first_node, node, hi=chart.counters[CELL_COUNT]) - 1


class IncomingEdgeFinder:
    """Finds incoming hyperedges. Consecutive queries in the same cell unpack it only once.

    A cell that is unpacked repeatedly is saved, because a traversal can alternate between cells.
    """

    def __init__(self, parser_tables: ParserTables, chart: Chart, budget: Budget) -> None:
        self._tables = parser_tables.kernel_tables
        self._epsilon_forest = parser_tables.epsilon_forest
        self._chart = chart
        self._budget = budget
        self._buffer = make_hyperedge_buffer(self._tables, chart, self._tables.unary_arcs)
        self._index = _EdgeIndex(
            cell=make_int_array(1, _NONE),
            edge_count=make_int_array(1),
            first_edge=make_int_array(self._tables.label_count),
            next_edge=make_int_array(len(self._buffer.head)),
        )
        self._unpack_counts = defaultdict[int, int](int)
        self._saved_cells: dict[int, tuple[HyperedgeBuffer, _EdgeIndex]] = {}
        self._saved_edge_count = 0
        self._output = _make_incoming_edges(len(self._buffer.head))

    def find_edges(self, node: int) -> IncomingEdges:
        tables, chart, output = self._tables, self._chart, self._output
        if node < tables.epsilon_node_count:
            return self._find_epsilon_edges(node)
        cell = find_cell(chart, node)
        edges, index = self._saved_cells.get(cell) or (self._buffer, self._index)
        needs_unpacking = index.cell[0] != cell
        count = _select_incoming_edges(
            self._budget, tables, chart, edges, index, output, cell, node
        )
        if needs_unpacking:
            self._unpack_counts[cell] += 1
            if self._unpack_counts[cell] >= _MAX_UNPACKS_PER_CELL:
                self._save_unpacked_cell(cell)
        scores, binary_rules, lefts, rights = output
        return IncomingEdges(scores[:count], binary_rules[:count], lefts[:count], rights[:count])

    def _save_unpacked_cell(self, cell: int) -> None:
        edges, index, count = self._buffer, self._index, self._index.edge_count[0]
        if self._saved_edge_count > _MAX_SAVED_EDGE_COUNT:
            self._saved_cells.clear()
            self._saved_edge_count = 0
        self._saved_edge_count += count
        self._saved_cells[cell] = (
            edges._replace(
                binary_rule=edges.binary_rule[:count],
                left=edges.left[:count],
                right=edges.right[:count],
            ),
            index._replace(
                cell=index.cell[:],
                first_edge=index.first_edge[: len(self._chart.get_cell_nodes(cell))],
                next_edge=index.next_edge[:count],
            ),
        )

    def _find_epsilon_edges(self, node: int) -> IncomingEdges:
        edges = self._epsilon_forest.incoming_edges[node]
        output = _make_incoming_edges(len(edges))
        for index, edge in enumerate(edges):
            _store_edge(self._tables, self._chart, output, index, *edge)
        return output


def _make_incoming_edges(capacity: int) -> IncomingEdges:
    return IncomingEdges(
        score=make_float_array(capacity),
        binary_rule=make_int_array(capacity),
        left=make_int_array(capacity),
        right=make_int_array(capacity),
    )


@kernel
def _select_incoming_edges(
    tables: KernelTables,
    chart: Chart,
    edges: HyperedgeBuffer,
    index: _EdgeIndex,
    output: IncomingEdges,
    cell: int,
    node: int,
    max_steps: int,
) -> int:
    """Copy the hyperedges into `node` to `output`, and return their number. It never pauses."""
    first_node = chart.cells.first_node[cell]
    if index.cell[0] != cell:
        index.cell[0] = cell
        for offset in range(chart.cells.first_node[cell + 1] - first_node):
            index.first_edge[offset] = _NONE
        index.edge_count[0] = unpack_cell(tables, tables.unary_arcs, chart, cell, edges)
        for edge in range(index.edge_count[0] - 1, -1, -1):
            offset = edges.head[edge] - first_node
            index.next_edge[edge], index.first_edge[offset] = index.first_edge[offset], edge
    count, edge = 0, index.first_edge[node - first_node]
    while edge != _NONE:
        binary_rule, left, right = edges.binary_rule[edge], edges.left[edge], edges.right[edge]
        _store_edge(tables, chart, output, count, binary_rule, left, right)
        count, edge = count + 1, index.next_edge[edge]
    return count


@jit.helper
def _store_edge(
    tables: KernelTables,
    chart: Chart,
    output: IncomingEdges,
    index: int,
    binary_rule: int,
    left: int,
    right: int,
) -> None:
    node_scores = chart.nodes.score
    output.score[index] = tables.rule_score[binary_rule] + node_scores[left] + node_scores[right]
    output.binary_rule[index], output.left[index], output.right[index] = binary_rule, left, right
