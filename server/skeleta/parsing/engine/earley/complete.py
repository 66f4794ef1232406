"""The second phase of filling a cell: complete its symbol nodes, and store its active items."""

from skeleta import jit
from skeleta.parsing.engine.earley.agenda import Agenda, CurrentCell, is_predicted, predict_symbol
from skeleta.parsing.engine.earley.chart import (
    GROUP_COUNT,
    ITEM_COUNT,
    NIL,
    NODE_COUNT,
    PENDING_EDGE_COUNT,
    Chart,
)
from skeleta.parsing.engine.earley.leo import select_waiting_groups
from skeleta.parsing.engine.numeric.arrays import push_heap
from skeleta.parsing.engine.tables.build import KernelTables


@jit.helper
def complete_cell(
    tables: KernelTables, lookahead: bytearray, chart: Chart, agenda: Agenda, cell: CurrentCell
) -> int:
    """Complete the symbol nodes of `cell`, and list in `agenda` the items of its prefix nodes.

    An item is listed only if the next token is in the FIRST set of the symbol that it waits for.
    Return the number of listed items.
    """
    continuations, item_count = tables.continuations, 0
    for node in range(cell.first_node, chart.counters[NODE_COUNT]):
        label = chart.nodes.label[node]
        if label >= tables.first_prefix:
            for index in range(continuations.offsets[label], continuations.offsets[label + 1]):
                binary_rule = continuations.values[index]
                # Branch-free: the next item overwrites one that fails the lookahead test.
                agenda.new_item_rule[item_count] = binary_rule
                agenda.new_item_left[item_count] = node
                item_count += lookahead[cell.first_offset + tables.binary_rules.right[binary_rule]]
        elif (
            is_predicted(chart, agenda, cell, label)
            and cell.end <= agenda.last_completable_end[label]
        ):
            first_group = select_waiting_groups(chart, agenda.prediction_at_start[label], node)
            _complete_node(chart, agenda, node, first_group)
    return item_count


@jit.helper
def add_item_groups(
    tables: KernelTables, chart: Chart, agenda: Agenda, cell: CurrentCell, item_count: int
) -> None:
    """Predict each symbol that the listed items wait for, and add an empty group for it.

    The rows for the items of each group are reserved, and `add_active_items` fills them.
    """
    counters, groups, rules = chart.counters, chart.groups, tables.binary_rules
    for index in range(_count_items_by_symbol(tables, agenda, item_count)):
        binary_rule = agenda.new_group_rule[index]
        symbol, lhs = rules.right[binary_rule], rules.lhs[binary_rule]
        group, group_size = counters[GROUP_COUNT], agenda.new_item_count[symbol]
        parent = agenda.prediction_at_start[lhs] if lhs < tables.first_prefix else NIL
        prediction = predict_symbol(chart, agenda, symbol, group_size, parent)
        groups.first_item[group] = groups.end_item[group] = counters[ITEM_COUNT]
        groups.origin[group] = cell.start
        groups.next_group[group] = chart.predictions.first_group[prediction]
        chart.predictions.first_group[prediction] = group
        counters[GROUP_COUNT] += 1
        counters[ITEM_COUNT] += group_size
        agenda.new_item_count[symbol] = 0


@jit.helper
def add_active_items(tables: KernelTables, chart: Chart, agenda: Agenda, item_count: int) -> None:
    """Append each listed item to the group that `add_item_groups` added for its symbol."""
    items, end_item, rules = chart.items, chart.groups.end_item, tables.binary_rules
    for index in range(item_count):
        binary_rule, left = agenda.new_item_rule[index], agenda.new_item_left[index]
        group = chart.predictions.first_group[agenda.prediction_at_end[rules.right[binary_rule]]]
        item = end_item[group]
        end_item[group] = item + 1
        items.lhs[item] = rules.lhs[binary_rule]
        items.score[item] = tables.rule_score[binary_rule] + chart.nodes.score[left]
        items.binary_rule[item] = binary_rule
        items.left[item] = left


@jit.helper
def _complete_node(chart: Chart, agenda: Agenda, node: int, group: int) -> None:
    """Earley's completer: pair `node` with each group of the list that starts at `group`.

    Each pair is a pending edge of the cell that the two span together, which joins the agenda.
    """
    edges, edge = chart.pending_edges, chart.counters[PENDING_EDGE_COUNT]
    while group != NIL:
        origin = chart.groups.origin[group]
        next_edge = agenda.first_pending_edge[origin]
        if next_edge == NIL:
            push_heap(agenda.cell_heap, -origin)
        edges.group[edge], edges.right[edge], edges.next_edge[edge] = group, node, next_edge
        agenda.first_pending_edge[origin] = edge
        edge += 1
        group = chart.groups.next_group[group]
    chart.counters[PENDING_EDGE_COUNT] = edge


@jit.helper
def _count_items_by_symbol(tables: KernelTables, agenda: Agenda, item_count: int) -> int:
    """Fill `new_item_count` and `new_group_rule`. Return the number of distinct symbols."""
    counts, symbol_count = agenda.new_item_count, 0
    for index in range(item_count):
        binary_rule = agenda.new_item_rule[index]
        symbol = tables.binary_rules.right[binary_rule]
        # Branch-free: the next rule overwrites one whose symbol is already listed.
        agenda.new_group_rule[symbol_count] = binary_rule
        symbol_count += counts[symbol] == 0
        counts[symbol] += 1
    return symbol_count
