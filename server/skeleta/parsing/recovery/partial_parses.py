"""Cover a sentence that does not parse with its longest constituents."""

from typing import NamedTuple

from skeleta.grammar.helpers import is_helper
from skeleta.parsing.engine.earley.chart import CELL_COUNT, POSITION, Chart
from skeleta.parsing.engine.earley.recognizer import Recognizer
from skeleta.parsing.parse_input import ParseInput

_INITIAL_WINDOW_LENGTH = 16
_WINDOW_GROWTH_FACTOR = 8
_MAX_WASTED_TOKENS = 10_000
"""The total number of tokens that may be read beyond the constituents and the initial windows."""


class PartialParse(NamedTuple):
    """The nonterminal `label` derives the tokens from `start` to `end`."""

    label: str
    start: int
    end: int


def find_partial_parses(parse_input: ParseInput) -> list[PartialParse]:
    """Return the longest constituent of any nonterminal at each position, from left to right.

    From each of n unmatched opening brackets the parser would read to the end, in quadratic time.
    After `_MAX_WASTED_TOKENS`, only constituents within the initial window are found.
    """
    partial_parses = []
    start = wasted_token_count = 0
    while start < len(parse_input.tokens):
        chart = _parse_window(parse_input, start, may_grow=wasted_token_count < _MAX_WASTED_TOKENS)
        end = start + 1
        if partial_parse := _find_longest_constituent(parse_input, chart, start):
            partial_parses.append(partial_parse)
            end = partial_parse.end
        unused_token_count = start + chart.counters[POSITION] - end
        wasted_token_count += max(0, unused_token_count - _INITIAL_WINDOW_LENGTH)
        start = end
    return partial_parses


def _parse_window(parse_input: ParseInput, start: int, *, may_grow: bool) -> Chart:
    """Parse the tokens from `start` on as any nonterminal.

    The window grows geometrically, so the cost depends on the viable prefix and not on the length
    of the sentence.
    """
    nonterminals = range(parse_input.tables.first_nonterminal, parse_input.tables.first_prefix)
    length = _INITIAL_WINDOW_LENGTH
    while True:
        window = parse_input.slice_tokens(start, start + length).encode_tokens(nonterminals)
        chart = Recognizer(
            parse_input.parser_tables, window, parse_input.budget, use_follow_sets=False
        ).fill_chart()
        is_window_viable = chart.counters[POSITION] == length
        if not (may_grow and is_window_viable and start + length < len(parse_input.tokens)):
            return chart
        length *= _WINDOW_GROWTH_FACTOR


def _find_longest_constituent(
    parse_input: ParseInput, chart: Chart, window_start: int
) -> PartialParse | None:
    for cell in reversed(range(chart.counters[CELL_COUNT])):
        if chart.cells.start[cell] == 0 and (name := _find_top_label(parse_input, chart, cell)):
            return PartialParse(name, window_start, window_start + chart.cells.end[cell])
    return None


def _find_top_label(parse_input: ParseInput, chart: Chart, cell: int) -> str | None:
    """Return the nonterminal of `cell` that is last in the topological order of unary arcs."""
    tables, nodes = parse_input.tables, chart.get_cell_nodes(cell)
    labels = [
        label
        for label in chart.nodes.label[nodes.start : nodes.stop]
        if tables.first_nonterminal <= label < tables.first_prefix
        and not is_helper(parse_input.binarized.symbols[label])
    ]
    if not labels:
        return None
    top_label = max(labels, key=lambda label: tables.component[label])
    return str(parse_input.binarized.symbols[top_label])
