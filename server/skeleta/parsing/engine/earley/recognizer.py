"""The main loop of Earley's algorithm (1970), with Viterbi scores as in Stolcke (1995).

It runs on binary rules, with one token of lookahead for both prediction and completion. The cells
that end at a position are filled one at a time, shortest first. An array from labels to nodes is
then enough to detect duplicates, and spans without nodes take no time.

The predictor is here, the scanner is in `derive_nodes`, and the completer is in `complete`.
"""

import sys
from typing import Final

from skeleta import jit
from skeleta.budget import Budget
from skeleta.parsing.engine import kernel
from skeleta.parsing.engine.earley.agenda import (
    Agenda,
    CurrentCell,
    allow_completions,
    make_agenda,
    predict_symbol,
)
from skeleta.parsing.engine.earley.chart import (
    CELL_COUNT,
    MAX_CELL_EDGE_COUNT,
    NIL,
    NODE_COUNT,
    PACKED_EDGE_COUNT,
    PENDING_EDGE_COUNT,
    POSITION,
    PREDICTION_COUNT,
    Chart,
    acquire_chart,
    exceeds_row_limits,
    reserve_capacity,
)
from skeleta.parsing.engine.earley.complete import add_active_items, add_item_groups, complete_cell
from skeleta.parsing.engine.earley.derive_nodes import (
    apply_pending_edges,
    apply_unary_closure,
    scan_token,
)
from skeleta.parsing.engine.earley.leo import update_reduction_paths
from skeleta.parsing.engine.earley.lookahead import (
    EncodedSentence,
    LookaheadCache,
    get_row_offset,
    load_lookahead,
    make_lookahead_cache,
)
from skeleta.parsing.engine.evaluation.hyperedges import STEPS_PER_CELL
from skeleta.parsing.engine.numeric.arrays import (
    CsrMultimap,
    IntArray,
    is_heap_empty,
    make_int_array,
    pop_heap,
    push_heap,
)
from skeleta.parsing.engine.tables.build import KernelTables, ParserTables

_NEEDS_CAPACITY: Final = 1


class Recognizer:
    """Parses the longest viable prefix of `sentence`. Its length is `chart.counters[POSITION]`.

    Args:
        leo_origin_limit: See `Chart.leo_origin_limit`. The default allows every Leo item.
        is_prefix: Whether any token may follow the last one.
        use_follow_sets: Whether to omit the nodes that the next token cannot follow.
    """

    def __init__(
        self,
        parser_tables: ParserTables,
        sentence: EncodedSentence,
        budget: Budget,
        *,
        leo_origin_limit: IntArray | None = None,
        is_prefix: bool = False,
        use_follow_sets: bool = True,
    ) -> None:
        tables, position_count = parser_tables.kernel_tables, sentence.length + 1
        if leo_origin_limit is None:
            leo_origin_limit = make_int_array(position_count, position_count)
        self._tables = tables
        self._sentence = sentence
        self._budget = budget
        self.chart = acquire_chart(parser_tables.epsilon_nodes, leo_origin_limit)
        self._agenda = make_agenda(tables, position_count)
        self._cache = make_lookahead_cache(
            tables, sentence, is_prefix=is_prefix, use_follow_sets=use_follow_sets
        )

    def fill_chart(self) -> Chart:
        """Finish the parse, and return `chart`."""
        self.extend_chart(sys.maxsize)
        return self.chart

    def extend_chart(self, max_cell_count: int) -> bool:
        """Parse until `chart` exceeds `max_cell_count`. Return whether the parse is finished."""
        arguments = self._tables, self._sentence, self._cache, self.chart, self._agenda
        while self.chart.counters[CELL_COUNT] <= max_cell_count:
            row_limits = reserve_capacity(self._tables, self.chart)
            row_limits[CELL_COUNT] = min(row_limits[CELL_COUNT], max_cell_count)
            if _run_earley(self._budget, *arguments, row_limits) == jit.FINISHED:
                return True
        return False

    def restrict_completions(self, completable_symbols: CsrMultimap) -> None:
        """From the next position on, complete only the nonterminals in `completable_symbols`.

        Its key is the number of tokens that follow a position.
        """
        self._agenda = self._agenda._replace(completable_symbols=completable_symbols)
        for label in range(self._tables.first_nonterminal, self._tables.first_prefix):
            self._agenda.last_completable_end[label] = self.chart.counters[POSITION]


@kernel
def _run_earley(
    tables: KernelTables,
    sentence: EncodedSentence,
    cache: LookaheadCache,
    chart: Chart,
    agenda: Agenda,
    row_limits: IntArray,
    max_steps: int,
) -> int:
    """Fill the cells on the agenda, predict, and go to the next position.

    Invariant: the cells and predictions before `counters[POSITION]` are final, and `cache` holds
    the lookahead of the token at that position.
    """
    counters = chart.counters
    remaining_steps = max_steps  # Counting down is measurably faster than counting up.
    while True:
        position = counters[POSITION]
        first_offset = get_row_offset(cache, sentence.token_type[max(position, 0)])
        follow_offset = first_offset + tables.first_prefix
        while True:
            if remaining_steps <= 0:
                return jit.PAUSED
            if exceeds_row_limits(counters, row_limits):
                return _NEEDS_CAPACITY
            if is_heap_empty(agenda.cell_heap):
                break
            start = -pop_heap(agenda.cell_heap)
            cell = CurrentCell(start, position, counters[NODE_COUNT], first_offset, follow_offset)
            remaining_steps -= _fill_cell(tables, sentence, cache.flags, chart, agenda, cell)
        if position >= 0:
            remaining_steps -= _predict(tables, sentence, cache.flags, chart, agenda, first_offset)
            update_reduction_paths(chart, position)
            has_predictions = chart.first_prediction[position] < counters[PREDICTION_COUNT]
            if position == sentence.length or not has_predictions:
                return jit.FINISHED
            push_heap(agenda.cell_heap, -position)
        counters[POSITION] = position + 1
        counters[PENDING_EDGE_COUNT] = NIL + 1
        allow_completions(agenda, position + 1, sentence.length)
        remaining_steps -= load_lookahead(
            tables, sentence, cache, sentence.token_type[position + 1]
        )


@jit.helper
def _fill_cell(
    tables: KernelTables,
    sentence: EncodedSentence,
    lookahead: bytearray,
    chart: Chart,
    agenda: Agenda,
    cell: CurrentCell,
) -> int:
    """Derive the nodes of `cell`, and run the completer on them. Return the number of steps."""
    predictions = range(chart.first_prediction[cell.start], chart.first_prediction[cell.start + 1])
    for prediction in predictions:
        agenda.prediction_at_start[chart.predictions.symbol[prediction]] = prediction
    edge_count = 0
    if cell.start + 1 == cell.end:  # A packed edge spans at least two tokens.
        scan_token(tables, sentence, chart, agenda, cell)
    else:
        edge_count = apply_pending_edges(tables, lookahead, chart, agenda, cell)
    edge_count += apply_unary_closure(tables, lookahead, chart, agenda, cell)
    _append_cell(chart, cell, edge_count)

    item_count = complete_cell(tables, lookahead, chart, agenda, cell)
    if item_count:
        add_item_groups(tables, chart, agenda, cell, item_count)
        add_active_items(tables, chart, agenda, item_count)
    return STEPS_PER_CELL + len(predictions) + edge_count + item_count


@jit.helper
def _append_cell(chart: Chart, cell: CurrentCell, edge_count: int) -> None:
    """Record `cell`, with the nodes and packed edges that were added since the previous cell."""
    counters, cells = chart.counters, chart.cells
    index = counters[CELL_COUNT]
    cells.start[index], cells.end[index] = cell.start, cell.end
    cells.first_node[index + 1] = counters[NODE_COUNT]
    cells.first_packed_edge[index + 1] = counters[PACKED_EDGE_COUNT]
    counters[CELL_COUNT] = index + 1
    counters[MAX_CELL_EDGE_COUNT] = max(counters[MAX_CELL_EDGE_COUNT], edge_count)


@jit.helper
def _predict(
    tables: KernelTables,
    sentence: EncodedSentence,
    lookahead: bytearray,
    chart: Chart,
    agenda: Agenda,
    first_offset: int,
) -> int:
    """Earley's predictor: close the predictions of the position under the left-corner relation.

    A symbol is predicted only if the next token is in its FIRST set. Return the number of steps.
    """
    position, rules, corners = chart.counters[POSITION], tables.binary_rules, tables.left_corners
    if position == 0:
        for root in range(sentence.first_root, sentence.end_root):
            if lookahead[first_offset + root]:
                predict_symbol(chart, agenda, root, 1, NIL)
    step_count, prediction = 1, chart.first_prediction[position]
    while prediction < chart.counters[PREDICTION_COUNT]:
        symbol = chart.predictions.symbol[prediction]
        step_count += 1 + corners.offsets[symbol + 1] - corners.offsets[symbol]
        for index in range(corners.offsets[symbol], corners.offsets[symbol + 1]):
            binary_rule = corners.values[index]
            if lookahead[first_offset + rules.right[binary_rule]]:
                parent = prediction if rules.lhs[binary_rule] == symbol else NIL
                predict_symbol(chart, agenda, rules.right[binary_rule], 1, parent)
        prediction += 1
    chart.first_prediction[position + 1] = prediction
    return step_count
