"""The recognizer on long sentences. Its work is measured by the size of the chart."""

from collections import deque
from itertools import islice
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta import limits
from skeleta.budget import UNLIMITED
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.parsing import complete_chart, parse
from skeleta.parsing.engine.earley import chart, leo, lookahead
from skeleta.parsing.engine.earley.chart import LEO_ITEM_COUNT, NODE_COUNT, PACKED_EDGE_COUNT
from skeleta.parsing.forest.hypergraph import Hypergraph
from skeleta.parsing.parse_input import ParseInput
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import make_polling_budget, read_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

CATALAN_GRAMMAR = read_grammar("S -> S S [0.4] | 'x' [0.6]")


def compute_chart_counters(grammar, words):
    return Hypergraph(ParseInput(grammar, words, UNLIMITED), grammar.start).chart.counters


def compute_chart_size(grammar, words):
    counters = compute_chart_counters(grammar, words)
    return counters[NODE_COUNT] + counters[PACKED_EDGE_COUNT]


def list_log_probabilities(forest):
    return [forest.log_probability, *(log for _, log in islice(forest.trees(), 5))]


@pytest.mark.parametrize(
    "grammar_text",
    [
        "L -> L 'x' | 'x'",
        "L -> 'x' L | 'x'",
        "L -> 'x' L | 'x' L 'y' | 'x'",
        "S -> L 'x' 'x'\nL -> 'x' L | 'x'",
        "S -> L 'x' 'x'\nL -> 'x' M\nM -> L |",
    ],
)
def test_recursive_list_has_linear_chart_and_complete_tree(grammar_text):
    grammar, words = read_grammar(grammar_text), ["x"] * 1200
    assert compute_chart_size(grammar, words) < 4.5 * compute_chart_size(grammar, words[:300])
    [(tree, _)] = parse(grammar, words).trees()
    assert tree.words() == words


@pytest.mark.parametrize(
    "grammar_text",
    [
        "S -> L 'x' 'x'\nL -> 'x' L Optional | 'x'\nOptional -> 'y' |",
        "S -> L 'x' 'x'\nL -> Item L | Item\nItem -> 'x' | 'x' 'x'",
    ],
)
def test_nullable_or_ambiguous_right_recursion_has_linear_chart(grammar_text, monkeypatch):
    monkeypatch.setattr(complete_chart, "_MIN_CELLS_FOR_MIRROR", 0)
    grammar, words = read_grammar(grammar_text), ["x"] * 400
    assert compute_chart_size(grammar, words) < 4.5 * compute_chart_size(grammar, words[:100])
    assert next(parse(grammar, words).trees()).tree.words() == words
    assert parse(grammar, [*words[:100], "z", *words[:100]]).position == 100


@given(generate_grammars(weighted=True), st.data())
def test_mirror_grammar_lookahead_preserves_results(grammar, data):
    longest_sentences = sorted(count_trees_by_sentence(grammar, 6), key=len)[-3:]
    for words in [*longest_sentences, data.draw(st.text("ab", max_size=6))]:
        expected = parse(grammar, words)
        with patch.object(
            complete_chart,
            "_MIN_CELLS_FOR_MIRROR",
            -complete_chart._MAX_LINEAR_CELLS_PER_TOKEN * len(words),
        ):
            actual = parse(grammar, words)
        assert (actual.count, actual.position) == (expected.count, expected.position)
        assert actual.log_probability == pytest.approx(expected.log_probability)
        assert list(islice(actual.trees(), 5)) == list(islice(expected.trees(), 5))


def test_leo_items_are_expanded_inside_skipped_reduction_path():
    grammar = read_grammar(
        "S -> L I '.'", "L -> I L | I", "I -> '(' M 'x' 'x' ')'", "M -> 'x' M | 'x'"
    )
    words = ["(", *["x"] * 40, ")"] * 14 + ["."]
    assert compute_chart_counters(grammar, words)[LEO_ITEM_COUNT] > 0
    [(tree, _)] = parse(grammar, words).trees()
    assert tree.words() == words


@given(generate_grammars(weighted=True, max_rank=2), st.data())
def test_leo_items_and_shared_lookahead_rows_preserve_results(grammar, data):
    longest_sentences = sorted(count_trees_by_sentence(grammar, 6), key=len)[-3:]
    for words in [*longest_sentences, data.draw(st.text("ab", max_size=6))]:
        expected = parse(grammar, words)
        with (
            patch.multiple(leo, _MIN_PATH_LENGTH=1, _MAX_SPARSE_CELLS_PER_TOKEN=0),
            patch.object(lookahead, "_MAX_CACHE_BYTES", 0),
        ):
            actual = parse(grammar, words)
        assert (actual.count, actual.position) == (expected.count, expected.position)
        assert list_log_probabilities(actual) == pytest.approx(list_log_probabilities(expected))


def test_parse_enforces_chart_limit(monkeypatch):
    zero_limit = limits.MAX_CHART_MEGABYTES._replace(maximum=0)
    monkeypatch.setattr(limits, "MAX_CHART_MEGABYTES", zero_limit)
    monkeypatch.setattr(chart, "_chart_pool", deque())
    with pytest.raises(LimitError, match=r"long and ambiguous sentence has 1 megabytes"):
        parse(CATALAN_GRAMMAR, ["x"] * 5000)


def test_parse_stops_at_first_poll_after_deadline():
    budget, clock = make_polling_budget(20)
    with pytest.raises(OutOfBudgetError, match="time budget"):
        parse(CATALAN_GRAMMAR, ["x"] * 5000, budget=budget)
    assert next(clock) == 21
