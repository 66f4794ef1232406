"""The work queues and scratch arrays of the recognizer."""

import math
from typing import NamedTuple

from skeleta import jit
from skeleta.parsing.engine.earley.chart import NIL, POSITION, PREDICTION_COUNT, Chart
from skeleta.parsing.engine.numeric.arrays import (
    CsrMultimap,
    FloatArray,
    IntArray,
    make_float_array,
    make_int_array,
)
from skeleta.parsing.engine.tables.build import KernelTables


class BestEdgeByLabel(NamedTuple):
    """The highest-scoring incoming hyperedge for each label in the current cell.

    Between cells, every score is -inf.
    """

    score: FloatArray
    item: IntArray
    right: IntArray
    labels: IntArray
    """The labels that have a hyperedge, in order of discovery."""


class Agenda(NamedTuple):
    """The maps to nodes and predictions are never cleared: a stale entry is out of range."""

    cell_heap: IntArray
    """The negated start of each cell that ends at the current position and is not yet filled."""
    first_pending_edge: IntArray
    """By the start of such a cell: the head of its list of pending edges."""
    best_edges: BestEdgeByLabel
    component_heap: IntArray
    """The components whose unary arcs are not yet applied in the current cell."""
    node_by_label: IntArray
    """The nodes of the current cell."""
    prediction_at_start: IntArray
    """By symbol: its prediction at the start of the current cell."""
    prediction_at_end: IntArray
    """By symbol: its prediction at the end of the current cell."""
    new_item_rule: IntArray
    """The binary rule of each active item that the current cell adds."""
    new_item_left: IntArray
    """The prefix node of each of those items."""
    new_group_rule: IntArray
    """For each group that the current cell adds, the binary rule of its first item."""
    new_item_count: IntArray
    """By symbol: the number of new items that wait for it. Between cells, every count is 0."""
    last_completable_end: IntArray
    """By symbol: a node of it that ends after this position is not completed."""
    completable_symbols: CsrMultimap
    """See `Recognizer.restrict_completions`. Without a restriction, every list is empty."""


class CurrentCell(NamedTuple):
    """The cell that is being filled, and the lookahead of the token after it."""

    start: int
    end: int
    first_node: int
    first_offset: int
    """`lookahead[first_offset + symbol]` is whether the next token is in FIRST(symbol)."""
    follow_offset: int
    """`lookahead[follow_offset + label]` is whether the next token is in FOLLOW(label)."""


def make_agenda(tables: KernelTables, position_count: int) -> Agenda:
    symbol_count, label_count = tables.first_prefix, tables.label_count
    # Branch-free loops write one element past the end of a list, and a heap stores its size.
    max_item_count = len(tables.continuations.values) + 1
    return Agenda(
        cell_heap=make_int_array(position_count + 1),
        first_pending_edge=make_int_array(position_count, NIL),
        best_edges=BestEdgeByLabel(
            score=make_float_array(label_count, -math.inf),
            item=make_int_array(label_count),
            right=make_int_array(label_count),
            labels=make_int_array(label_count + 1),
        ),
        component_heap=make_int_array(label_count + 1),
        node_by_label=make_int_array(label_count),
        prediction_at_start=make_int_array(symbol_count),
        prediction_at_end=make_int_array(symbol_count),
        new_item_rule=make_int_array(max_item_count),
        new_item_left=make_int_array(max_item_count),
        new_group_rule=make_int_array(symbol_count + 1),
        new_item_count=make_int_array(symbol_count),
        last_completable_end=make_int_array(symbol_count, position_count),
        completable_symbols=CsrMultimap(make_int_array(position_count + 1), make_int_array(1)),
    )


@jit.helper
def allow_completions(agenda: Agenda, position: int, sentence_length: int) -> None:
    """Allow the `completable_symbols` of `position` to be completed there."""
    offsets, symbols = agenda.completable_symbols
    suffix_length = sentence_length - position
    for index in range(offsets[suffix_length], offsets[suffix_length + 1]):
        agenda.last_completable_end[symbols[index]] = position


@jit.helper
def is_predicted(chart: Chart, agenda: Agenda, cell: CurrentCell, symbol: int) -> bool:
    """Return whether `symbol` is predicted at the start of `cell`. `&` avoids a branch."""
    prediction, offsets = agenda.prediction_at_start[symbol], chart.first_prediction
    return (offsets[cell.start] <= prediction) & (prediction < offsets[cell.start + 1])


@jit.helper
def predict_symbol(chart: Chart, agenda: Agenda, symbol: int, use_count: int, parent: int) -> int:
    """Add `use_count` uses to the prediction of `symbol` at the current position, and return it.

    If there is no such prediction, create it with `parent`.
    """
    predictions, prediction = chart.predictions, agenda.prediction_at_end[symbol]
    if prediction < chart.first_prediction[chart.counters[POSITION]]:
        prediction = agenda.prediction_at_end[symbol] = chart.counters[PREDICTION_COUNT]
        chart.counters[PREDICTION_COUNT] += 1
        predictions.symbol[prediction] = symbol
        predictions.first_group[prediction] = NIL
        predictions.use_count[prediction] = 0
        predictions.parent[prediction] = parent
    predictions.use_count[prediction] += use_count
    return prediction
