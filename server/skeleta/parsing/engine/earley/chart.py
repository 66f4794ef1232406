"""The chart: append-only tables of parallel arrays, which together hold a packed parse forest.

- A *cell* is a non-empty span of the sentence. Cells are ordered by end and then by length, so each
  comes after the cells of its children.
- A *node* is a label over a cell: a symbol node or an intermediate node, in the terms of Scott
  (2008).
- An *active item* is a prefix node with a binary rule that continues it: an Earley item
  `A -> α • X β`, which waits for the symbol `X`.
- An *item group* is the active items of one cell that wait for the same symbol.
- A *prediction* is a symbol that is expected at a position, with the item groups that wait for it.
- A *packed edge* pairs an item group with a node of the symbol that it waits for. It stands for one
  hyperedge of the forest for each item of the group.
"""

from array import array
from collections import deque
from contextlib import suppress
from typing import Any, Final, NamedTuple

from skeleta import jit, limits
from skeleta.parsing.engine.numeric.arrays import (
    FloatArray,
    IntArray,
    append_zeros,
    make_float_array,
    make_int_array,
)
from skeleta.parsing.engine.tables.build import KernelTables
from skeleta.parsing.engine.tables.epsilon_forest import ForestNodes

NIL: Final = 0
"""The null index. Row 0 of the item groups, predictions and pending edges is unused."""

LEAF: Final = -1
"""The `binary_rule` of a terminal's node. Its `left` is the index of the token's candidate."""

# The indices of `Chart.counters`. The first `TABLE_COUNT` are in the order of the chart's tables.
NODE_COUNT: Final = 0
CELL_COUNT: Final = 1
ITEM_COUNT: Final = 2
GROUP_COUNT: Final = 3
PREDICTION_COUNT: Final = 4
LEO_ITEM_COUNT: Final = 5
PACKED_EDGE_COUNT: Final = 6
PENDING_EDGE_COUNT: Final = 7
POSITION: Final = 8
"""The number of tokens that have been read, or -1 before the recognizer starts."""
MAX_CELL_EDGE_COUNT: Final = 9
"""The greatest number of hyperedges in one cell."""
MAY_BE_AMBIGUOUS: Final = 10
"""0 if no node of a cell has two incoming hyperedges."""

TABLE_COUNT: Final = 8

_MAX_POOLED_BYTES = 32_000_000
_EVALUATION_BYTES_PER_NODE = 48
"""The size of a node's count, inside weight and outside weight, which the limit includes."""


class Cells(NamedTuple):
    """The nodes and the packed edges of a cell extend to the first ones of the next cell."""

    start: IntArray
    end: IntArray
    first_node: IntArray
    first_packed_edge: IntArray


class ActiveItems(NamedTuple):
    lhs: IntArray
    """The left-hand side of `binary_rule`."""
    score: FloatArray
    """The Viterbi score of `left` plus the score of `binary_rule`."""
    binary_rule: IntArray
    left: IntArray
    """The prefix node."""


class ItemGroups(NamedTuple):
    """A group has the items from `first_item` up to, and excluding, `end_item`."""

    first_item: IntArray
    end_item: IntArray
    origin: IntArray
    """The start position of the items' cell."""
    next_group: IntArray
    """The next group of the same prediction, or `NIL`."""


class Predictions(NamedTuple):
    """The fields after `first_group` describe the deterministic reduction paths of `leo`."""

    symbol: IntArray
    first_group: IntArray
    use_count: IntArray
    """The number of items that wait for the symbol, including those with a nullable prefix."""
    parent: IntArray
    """The prediction that the first use completes, or `NIL` if that use completes no rule."""
    path_length: IntArray
    topmost_group: IntArray


class LeoItems(NamedTuple):
    """Each node that was completed with its prediction's `topmost_group`, in increasing order."""

    node: IntArray
    prediction: IntArray


class PackedEdges(NamedTuple):
    group: IntArray
    right: IntArray


class PendingEdges(NamedTuple):
    """The packed edges of the cells on the agenda, as linked lists. Cleared at each position."""

    group: IntArray
    right: IntArray
    next_edge: IntArray


class Chart(NamedTuple):
    """The rows of a table beyond its counter hold stale values."""

    nodes: ForestNodes
    cells: Cells
    items: ActiveItems
    groups: ItemGroups
    predictions: Predictions
    leo_items: LeoItems
    packed_edges: PackedEdges
    pending_edges: PendingEdges
    counters: IntArray
    first_prediction: IntArray
    """By position. Its predictions extend to the first one of the next position."""
    leo_origin_limit: IntArray
    """By end position: a Leo item is allowed only if its topmost group starts before this limit."""

    def get_cell_nodes(self, cell: int) -> range:
        return range(self.cells.first_node[cell], self.cells.first_node[cell + 1])


_chart_pool: deque[Chart] = deque(maxlen=2)
"""Allocating a chart costs as much as filling it. A rejected sentence uses two at a time."""


def acquire_chart(epsilon_nodes: ForestNodes, leo_origin_limit: IntArray) -> Chart:
    """Return a chart that contains only `epsilon_nodes`, for `len(leo_origin_limit)` positions."""
    epsilon_node_count = len(epsilon_nodes.label)
    counters = make_int_array(MAY_BE_AMBIGUOUS + 1)
    counters[NODE_COUNT] = epsilon_node_count
    counters[GROUP_COUNT] = counters[PREDICTION_COUNT] = counters[PENDING_EDGE_COUNT] = NIL + 1
    counters[POSITION] = -1
    chart = _reuse_or_allocate_chart()._replace(
        counters=counters,
        first_prediction=make_int_array(len(leo_origin_limit) + 1, NIL + 1),
        leo_origin_limit=leo_origin_limit,
    )
    for column, values in zip(chart.nodes, epsilon_nodes, strict=True):
        column[:epsilon_node_count] = values  # type: ignore[index]
    chart.cells.first_node[0] = epsilon_node_count
    return chart


def release_chart(chart: Chart) -> None:
    """Allow `acquire_chart` to reuse the memory of `chart`, which must not be read again."""
    if _count_bytes(chart) < _MAX_POOLED_BYTES:
        _chart_pool.append(chart)


def reserve_capacity(tables: KernelTables, chart: Chart) -> IntArray:
    """Grow the tables of `chart` that are nearly full.

    Returns:
        For each table, the greatest row count at which it still has capacity for any one cell.

    Raises:
        LimitError: The chart would exceed `MAX_CHART_MEGABYTES`.
    """
    symbol_count, counters = tables.first_prefix, chart.counters
    max_rows_per_cell = (
        tables.label_count,  # nodes
        2,  # cells
        len(tables.continuations.values),  # items
        symbol_count,  # groups
        symbol_count,  # predictions
        symbol_count,  # leo_items
        0,  # packed_edges: part of `required_rows`
        0,  # pending_edges: part of `required_rows`
    )
    required_rows = (
        *counters[:PACKED_EDGE_COUNT],
        counters[PACKED_EDGE_COUNT] + counters[PENDING_EDGE_COUNT],
        counters[PENDING_EDGE_COUNT] + counters[GROUP_COUNT],
    )
    row_limits = make_int_array(TABLE_COUNT)
    for index, table in enumerate(_get_tables(chart)):
        required, margin = required_rows[index], max_rows_per_cell[index]
        if required + required // 8 + margin >= len(table[0]):
            # Small tables double, and large ones grow by a quarter.
            headroom = max(required // 4, min(required + 64, 1 << 20))
            _grow_table(chart, table, required + headroom + margin - len(table[0]))
        row_limits[index] = len(table[0]) - margin
    return row_limits


@jit.helper
def exceeds_row_limits(counters: IntArray, row_limits: IntArray) -> bool:
    """Return whether the next cell might overflow a table.

    A cell adds at most one packed edge for each pending edge, and one pending edge for each group.
    """
    for table in range(PACKED_EDGE_COUNT):
        if counters[table] > row_limits[table]:
            return True
    return (
        counters[PACKED_EDGE_COUNT] + counters[PENDING_EDGE_COUNT] > row_limits[PACKED_EDGE_COUNT]
        or counters[PENDING_EDGE_COUNT] + counters[GROUP_COUNT] > row_limits[PENDING_EDGE_COUNT]
    )


def _grow_table(chart: Chart, table: tuple[array[Any], ...], added_row_count: int) -> None:
    added_bytes = added_row_count * sum(column.itemsize for column in table)
    evaluation_bytes = chart.counters[NODE_COUNT] * _EVALUATION_BYTES_PER_NODE
    total_bytes = _count_bytes(chart) + added_bytes + evaluation_bytes
    limits.MAX_CHART_MEGABYTES.check_size(total_bytes // 1_000_000)
    for column in table:
        append_zeros(column, added_row_count)


def _reuse_or_allocate_chart() -> Chart:
    with suppress(IndexError):
        return _chart_pool.pop()

    def make_columns(count: int) -> list[IntArray]:
        return [make_int_array(1) for _ in range(count)]

    return Chart(
        ForestNodes(make_int_array(1), make_float_array(1), *make_columns(3)),
        Cells(*make_columns(4)),
        ActiveItems(make_int_array(1), make_float_array(1), *make_columns(2)),
        ItemGroups(*make_columns(4)),
        Predictions(*make_columns(6)),
        LeoItems(*make_columns(2)),
        PackedEdges(*make_columns(2)),
        PendingEdges(*make_columns(3)),
        counters=make_int_array(0),
        first_prediction=make_int_array(0),
        leo_origin_limit=make_int_array(0),
    )


def _get_tables(chart: Chart) -> tuple[tuple[array[Any], ...], ...]:
    return chart[:TABLE_COUNT]


def _count_bytes(chart: Chart) -> int:
    return sum(len(column) * column.itemsize for table in _get_tables(chart) for column in table)
