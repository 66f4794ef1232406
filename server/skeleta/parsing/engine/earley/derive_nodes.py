"""The first phase of filling a cell: create its nodes, each with its Viterbi derivation."""

import math

from skeleta import jit
from skeleta.parsing.engine.earley.agenda import Agenda, BestEdgeByLabel, CurrentCell, is_predicted
from skeleta.parsing.engine.earley.chart import (
    LEAF,
    MAY_BE_AMBIGUOUS,
    NIL,
    NODE_COUNT,
    PACKED_EDGE_COUNT,
    Chart,
)
from skeleta.parsing.engine.earley.lookahead import EncodedSentence
from skeleta.parsing.engine.numeric.arrays import is_heap_empty, pop_heap, push_heap
from skeleta.parsing.engine.tables.build import KernelTables
from skeleta.parsing.engine.tables.unary_closure import NO_COMPONENT


@jit.helper
def scan_token(
    tables: KernelTables, sentence: EncodedSentence, chart: Chart, agenda: Agenda, cell: CurrentCell
) -> None:
    """Earley's scanner: create a leaf for each candidate of the single token in `cell`."""
    token_type, candidates = sentence.token_type[cell.start], sentence.candidates
    for candidate in range(candidates.offsets[token_type], candidates.offsets[token_type + 1]):
        node = _add_node(tables, chart, agenda, candidates.values[candidate])
        chart.nodes.score[node] = sentence.candidate_score[candidate]
        chart.nodes.binary_rule[node] = LEAF
        chart.nodes.left[node] = candidate


@jit.helper
def apply_pending_edges(
    tables: KernelTables, lookahead: bytearray, chart: Chart, agenda: Agenda, cell: CurrentCell
) -> int:
    """Move the pending edges of `cell` into the chart, and create the nodes that they derive.

    Return the number of hyperedges that they stand for.
    """
    pending_edges, packed_edges, groups = chart.pending_edges, chart.packed_edges, chart.groups
    edge_count = label_count = 0
    packed_edge = chart.counters[PACKED_EDGE_COUNT]
    pending_edge = agenda.first_pending_edge[cell.start]
    while pending_edge != NIL:
        group, right = pending_edges.group[pending_edge], pending_edges.right[pending_edge]
        pending_edge = pending_edges.next_edge[pending_edge]
        packed_edges.group[packed_edge], packed_edges.right[packed_edge] = group, right
        packed_edge += 1
        edge_count += groups.end_item[group] - groups.first_item[group]
        label_count = _relax_packed_edge(chart, agenda.best_edges, group, right, label_count)
    chart.counters[PACKED_EDGE_COUNT] = packed_edge
    chart.counters[MAY_BE_AMBIGUOUS] |= edge_count > label_count
    agenda.first_pending_edge[cell.start] = NIL
    _add_best_edge_nodes(tables, lookahead, chart, agenda, cell, label_count)
    return edge_count


@jit.helper
def apply_unary_closure(
    tables: KernelTables, lookahead: bytearray, chart: Chart, agenda: Agenda, cell: CurrentCell
) -> int:
    """Close `cell` under unary arcs. Return the number of arcs in the visited components.

    The arcs of a cyclic component are relaxed forward and backward in turn until no score improves
    (Yen 1970).
    """
    arcs, arc_count, previous_component = tables.unary_arcs, 0, NO_COMPONENT
    while not is_heap_empty(agenda.component_heap):
        component = pop_heap(agenda.component_heap)
        first_arc, end_arc = arcs.offsets[component], arcs.offsets[component + 1]
        needs_pass = component != previous_component  # The heap can hold duplicates.
        previous_component = component
        arc_count += needs_pass * (end_arc - first_arc)
        is_backward = False
        while needs_pass:
            needs_pass = False
            for index in range(first_arc, end_arc):
                arc = first_arc + end_arc - 1 - index if is_backward else index
                if _relax_unary_arc(tables, lookahead, chart, agenda, cell, arc):
                    needs_pass |= tables.component[arcs.target[arc]] == component
            is_backward = not is_backward
    return arc_count


@jit.helper
def _add_node(tables: KernelTables, chart: Chart, agenda: Agenda, label: int) -> int:
    """Add a node without a derivation to the current cell, and schedule its unary arcs."""
    node = chart.counters[NODE_COUNT]
    chart.counters[NODE_COUNT] = node + 1
    chart.nodes.label[node] = label
    chart.nodes.score[node] = -math.inf
    agenda.node_by_label[label] = node
    if tables.component[label] != NO_COMPONENT:
        push_heap(agenda.component_heap, tables.component[label])
    return node


@jit.helper
def _relax_packed_edge(
    chart: Chart, best_edges: BestEdgeByLabel, group: int, right: int, label_count: int
) -> int:
    """Update `best_edges` with each hyperedge of a packed edge. Return the new `label_count`.

    This loop dominates the time on a dense chart, and its conditions are unpredictable, so it is
    branch-free: a worse edge is written to the entry of label 0, which is never a left-hand side.
    """
    items, right_score = chart.items, chart.nodes.score[right]
    for item in range(chart.groups.first_item[group], chart.groups.end_item[group]):
        label, score = items.lhs[item], items.score[item] + right_score
        best_score = best_edges.score[label]
        best_edges.labels[label_count] = label
        label_count += best_score == -math.inf
        best_edges.score[label] = max(best_score, score)
        entry = label * (score > best_score)
        best_edges.item[entry], best_edges.right[entry] = item, right
    return label_count


@jit.helper
def _add_best_edge_nodes(
    tables: KernelTables,
    lookahead: bytearray,
    chart: Chart,
    agenda: Agenda,
    cell: CurrentCell,
    label_count: int,
) -> None:
    """Add a node for each label in `best_edges` that the next token can follow, and reset it."""
    nodes, items, best_edges = chart.nodes, chart.items, agenda.best_edges
    for index in range(label_count):
        label = best_edges.labels[index]
        if lookahead[cell.follow_offset + label]:
            node, item = _add_node(tables, chart, agenda, label), best_edges.item[label]
            nodes.score[node] = best_edges.score[label]
            nodes.binary_rule[node] = items.binary_rule[item]
            nodes.left[node], nodes.right[node] = items.left[item], best_edges.right[label]
        best_edges.score[label] = -math.inf


@jit.helper
def _relax_unary_arc(
    tables: KernelTables,
    lookahead: bytearray,
    chart: Chart,
    agenda: Agenda,
    cell: CurrentCell,
    arc: int,
) -> bool:
    """Apply `arc` in `cell`, and return whether it improved the score of its target.

    Only a strict improvement changes a backpointer, so the backpointers have no cycle.
    """
    arcs, nodes = tables.unary_arcs, chart.nodes
    label, child = arcs.target[arc], agenda.node_by_label[arcs.source[arc]]
    is_applicable = (  # `&` makes this one branch instead of three.
        lookahead[cell.follow_offset + label]
        & is_predicted(chart, agenda, cell, tables.owner[label])
        & (child >= cell.first_node)
    )
    if not is_applicable:
        return False
    node = agenda.node_by_label[label]
    if node < cell.first_node:
        node = _add_node(tables, chart, agenda, label)
    else:
        chart.counters[MAY_BE_AMBIGUOUS] = 1
    binary_rule, epsilon_node = arcs.binary_rule[arc], arcs.epsilon_node[arc]
    left, right = (epsilon_node, child) if arcs.is_epsilon_left[arc] else (child, epsilon_node)
    score = tables.rule_score[binary_rule] + nodes.score[left] + nodes.score[right]
    if score <= nodes.score[node]:
        return False
    nodes.score[node], nodes.binary_rule[node] = score, binary_rule
    nodes.left[node], nodes.right[node] = left, right
    return True
