"""Unpack the hyperedges of one cell. Every pass over a chart reads it through `unpack_cell`."""

from typing import Final, NamedTuple

from skeleta import jit
from skeleta.parsing.engine.earley.chart import MAX_CELL_EDGE_COUNT, Chart
from skeleta.parsing.engine.numeric.arrays import (
    IntArray,
    is_heap_empty,
    make_int_array,
    pop_heap,
    push_heap,
)
from skeleta.parsing.engine.tables.build import KernelTables
from skeleta.parsing.engine.tables.unary_closure import NO_COMPONENT, UnaryArcs

STEPS_PER_CELL: Final = 10
"""The fixed cost of visiting a cell, in the unit of `max_steps`. A hyperedge costs 1."""


class HyperedgeBuffer(NamedTuple):
    """The hyperedges `head -> left right` between nodes, as parallel arrays, and scratch arrays."""

    head: IntArray
    binary_rule: IntArray
    left: IntArray
    right: IntArray
    node_by_label: IntArray
    """The nodes of the cell. A stale entry is outside the cell's range of nodes."""
    component_heap: IntArray


def make_hyperedge_buffer(tables: KernelTables, chart: Chart, arcs: UnaryArcs) -> HyperedgeBuffer:
    """Return a buffer with capacity for any cell of `chart`, if it is unpacked with `arcs`."""
    capacity = chart.counters[MAX_CELL_EDGE_COUNT] + 1
    if arcs is not tables.unary_arcs:
        capacity += len(arcs.binary_rule)
    return HyperedgeBuffer(
        head=make_int_array(capacity),
        binary_rule=make_int_array(capacity),
        left=make_int_array(capacity),
        right=make_int_array(capacity),
        node_by_label=make_int_array(tables.label_count),
        component_heap=make_int_array(tables.label_count + 1),
    )


@jit.helper
def unpack_cell(
    tables: KernelTables, arcs: UnaryArcs, chart: Chart, cell: int, edges: HyperedgeBuffer
) -> int:
    """Write the hyperedges into the nodes of `cell` to `edges`, and return their number.

    The order is topological: unless a node is on a cycle, all its incoming hyperedges precede all
    those that have it as a child.
    """
    first_node, end_node = chart.cells.first_node[cell], chart.cells.first_node[cell + 1]
    for node in range(first_node, end_node):
        label = chart.nodes.label[node]
        edges.node_by_label[label] = node
        if tables.component[label] != NO_COMPONENT:
            push_heap(edges.component_heap, tables.component[label])
    edge_count = _unpack_packed_edges(chart, cell, edges, first_node, end_node)
    return _unpack_unary_arcs(arcs, edges, edge_count, first_node, end_node)


@jit.helper
def _unpack_packed_edges(
    chart: Chart, cell: int, edges: HyperedgeBuffer, first_node: int, end_node: int
) -> int:
    items, groups, offsets = chart.items, chart.groups, chart.cells.first_packed_edge
    edge_count = 0
    for packed_edge in range(offsets[cell], offsets[cell + 1]):
        group, right = chart.packed_edges.group[packed_edge], chart.packed_edges.right[packed_edge]
        for item in range(groups.first_item[group], groups.end_item[group]):
            head = edges.node_by_label[items.lhs[item]]
            edges.head[edge_count], edges.binary_rule[edge_count] = head, items.binary_rule[item]
            edges.left[edge_count], edges.right[edge_count] = items.left[item], right
            # Branch-free: the next hyperedge overwrites one whose head is not in the cell.
            edge_count += (first_node <= head) & (head < end_node)
    return edge_count


@jit.helper
def _unpack_unary_arcs(
    arcs: UnaryArcs, edges: HyperedgeBuffer, edge_count: int, first_node: int, end_node: int
) -> int:
    previous_component = NO_COMPONENT
    while not is_heap_empty(edges.component_heap):
        component = pop_heap(edges.component_heap)
        if component == previous_component:
            continue
        previous_component = component
        for arc in range(arcs.offsets[component], arcs.offsets[component + 1]):
            head = edges.node_by_label[arcs.target[arc]]
            child, sibling = edges.node_by_label[arcs.source[arc]], arcs.epsilon_node[arc]
            left, right = (sibling, child) if arcs.is_epsilon_left[arc] else (child, sibling)
            edges.head[edge_count], edges.binary_rule[edge_count] = head, arcs.binary_rule[arc]
            edges.left[edge_count], edges.right[edge_count] = left, right
            edge_count += (first_node <= head) & (head < end_node)  # Branch-free, as above.
    return edge_count
