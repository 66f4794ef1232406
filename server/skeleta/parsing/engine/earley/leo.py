"""Leo's optimization (1991), which keeps right recursion linear where lookahead does not.

A *deterministic reduction path* is a chain of predictions, each of which has a single use that
completes the next one, its parent. On a long path, a node of the lowest prediction is completed
directly with the *topmost* item group of the path. The chart records this as a *Leo item*.

The nodes along the path are omitted, so a chart with a Leo item below its root serves only to
identify those items. A second run of the recognizer, in which they are disallowed, gives the
complete forest of the root. The evaluation passes therefore never reach a Leo item from the root.
"""

from typing import Final, NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.chart import (
    CELL_COUNT,
    LEO_ITEM_COUNT,
    NIL,
    NODE_COUNT,
    POSITION,
    Chart,
)
from skeleta.parsing.engine.evaluation.hyperedges import (
    STEPS_PER_CELL,
    HyperedgeBuffer,
    make_hyperedge_buffer,
    unpack_cell,
)
from skeleta.parsing.engine.numeric.arrays import IntArray, make_int_array
from skeleta.parsing.engine.tables.build import KernelTables

_MIN_PATH_LENGTH: Final = 8
_MAX_SPARSE_CELLS_PER_TOKEN: Final = 8
"""No Leo item is created while the chart is this sparse: lookahead keeps most lists linear."""


class _MarkingState(NamedTuple):
    """The state of the search for the nodes and Leo items that are reachable from the root."""

    is_node_reachable: bytearray
    is_prediction_visited: bytearray
    origin_limit: IntArray
    remaining_cell_count: IntArray
    """One element."""
    remaining_leo_item_count: IntArray
    """One element."""


@jit.helper
def update_reduction_paths(chart: Chart, position: int) -> None:
    """Set the `path_length` and the `topmost_group` of each prediction at `position`.

    A prediction with a single use was created by that use, so its parent precedes it.
    """
    predictions = chart.predictions
    for prediction in range(chart.first_prediction[position], chart.first_prediction[position + 1]):
        parent = predictions.parent[prediction]
        if predictions.use_count[prediction] == 1 and parent != NIL:
            topmost_group = predictions.topmost_group[parent]
            if topmost_group == NIL:
                topmost_group = predictions.first_group[prediction]
            predictions.path_length[prediction] = predictions.path_length[parent] + 1
            predictions.topmost_group[prediction] = topmost_group
        else:
            predictions.path_length[prediction] = 0
            predictions.topmost_group[prediction] = NIL


@jit.helper
def select_waiting_groups(chart: Chart, prediction: int, node: int) -> int:
    """Return the head of the list of groups with which to complete `node`.

    This is the list of `prediction`, or the topmost group of its path. In the second case, a Leo
    item is added to the chart.
    """
    counters, predictions = chart.counters, chart.predictions
    first_group = predictions.first_group[prediction]
    if predictions.path_length[prediction] < _MIN_PATH_LENGTH or first_group == NIL:
        return first_group
    topmost_group = predictions.topmost_group[prediction]
    leo_item, position = counters[LEO_ITEM_COUNT], counters[POSITION]
    is_sparse = leo_item == 0 and counters[CELL_COUNT] <= _MAX_SPARSE_CELLS_PER_TOKEN * position
    if is_sparse or chart.groups.origin[topmost_group] >= chart.leo_origin_limit[position]:
        return first_group
    chart.leo_items.node[leo_item], chart.leo_items.prediction[leo_item] = node, prediction
    counters[LEO_ITEM_COUNT] = leo_item + 1
    return topmost_group


def compute_leo_origin_limit(
    tables: KernelTables, chart: Chart, root: int, budget: Budget
) -> IntArray | None:
    """Return the limits that disallow the Leo items below `root`, or None if there are none."""
    if chart.counters[LEO_ITEM_COUNT] == 0:
        return None
    state = _MarkingState(
        is_node_reachable=bytearray(chart.counters[NODE_COUNT]),
        is_prediction_visited=bytearray(len(chart.predictions.symbol)),
        origin_limit=chart.leo_origin_limit[:],
        remaining_cell_count=make_int_array(1, chart.counters[CELL_COUNT]),
        remaining_leo_item_count=make_int_array(1, chart.counters[LEO_ITEM_COUNT]),
    )
    state.is_node_reachable[root] = True
    edges = make_hyperedge_buffer(tables, chart, tables.unary_arcs)
    _mark_reachable_nodes(budget, tables, chart, edges, state)
    return None if state.origin_limit == chart.leo_origin_limit else state.origin_limit


@kernel
def _mark_reachable_nodes(
    tables: KernelTables, chart: Chart, edges: HyperedgeBuffer, state: _MarkingState, max_steps: int
) -> int:
    """Propagate reachability from the last cell to the first.

    Invariant: the cells from `remaining_cell_count` on have marked all their children.
    """
    step_count = 0
    while state.remaining_cell_count[0]:
        if step_count >= max_steps:
            return jit.PAUSED
        state.remaining_cell_count[0] -= 1
        cell = state.remaining_cell_count[0]
        edge_count = unpack_cell(tables, tables.unary_arcs, chart, cell, edges)
        _mark_children(edges, edge_count, state.is_node_reachable, chart.cells.first_node[cell])
        _disallow_reachable_leo_items(chart, cell, state)
        step_count += STEPS_PER_CELL + edge_count
    return jit.FINISHED


@jit.helper
def _mark_children(
    edges: HyperedgeBuffer, edge_count: int, is_reachable: bytearray, first_node: int
) -> None:
    """Mark both children of each hyperedge into a marked node, until the cell gains no mark."""
    has_changed = True
    while has_changed:
        has_changed = False
        for edge in range(edge_count - 1, -1, -1):
            if is_reachable[edges.head[edge]]:
                for child in (edges.left[edge], edges.right[edge]):
                    has_changed |= child >= first_node and not is_reachable[child]
                    is_reachable[child] = 1


@jit.helper
def _disallow_reachable_leo_items(chart: Chart, cell: int, state: _MarkingState) -> None:
    """Lower the origin limit at the end of `cell` for each of its Leo items with a marked node."""
    leo_items, remaining_count = chart.leo_items, state.remaining_leo_item_count
    first_node, end = chart.cells.first_node[cell], chart.cells.end[cell]
    while remaining_count[0] and leo_items.node[remaining_count[0] - 1] >= first_node:
        remaining_count[0] -= 1
        leo_item = remaining_count[0]
        if state.is_node_reachable[leo_items.node[leo_item]]:
            prediction = leo_items.prediction[leo_item]
            origin = chart.groups.origin[chart.predictions.topmost_group[prediction]]
            state.origin_limit[end] = min(state.origin_limit[end], origin)
            _mark_reduction_path(chart, prediction, state)


@jit.helper
def _mark_reduction_path(chart: Chart, prediction: int, state: _MarkingState) -> None:
    """Mark the prefix nodes of the items on the path from `prediction`, which a Leo item skips."""
    predictions = chart.predictions
    while predictions.path_length[prediction] and not state.is_prediction_visited[prediction]:
        state.is_prediction_visited[prediction] = 1
        group = predictions.first_group[prediction]
        if group != NIL:
            state.is_node_reachable[chart.items.left[chart.groups.first_item[group]]] = 1
        prediction = predictions.parent[prediction]
