from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.parsing import PartialParse, parse
from skeleta.parsing.parse_input import ParseInput
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import SHORT_SENTENCES, parse_text, read_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")


def test_pieces_cover_sentence_from_left_to_right():
    grammar_text = "S -> N V | N V N Missing\nN -> 'owls' | 'mice'\nV -> 'hunt'"
    forest = parse_text(grammar_text, "owls hunt mice")
    assert forest.pieces() == [PartialParse("S", 0, 2), PartialParse("N", 2, 3)]


@given(generate_grammars(), st.sampled_from(SHORT_SENTENCES))
def test_each_piece_is_longest_constituent_at_its_start(grammar, words):
    yields = {name: count_trees_by_sentence(grammar, 3, name) for name in grammar.nonterminals}
    all_yields = set().union(*yields.values())
    expected_spans, start = [], 0
    while start < len(words):
        ends = [end for end in range(start + 1, len(words) + 1) if words[start:end] in all_yields]
        if ends:
            expected_spans.append((start, max(ends)))
        start = max(ends, default=start + 1)
    pieces = parse(grammar, words).pieces()
    assert [(piece.start, piece.end) for piece in pieces] == expected_spans
    assert all(words[start:end] in yields[label] for label, start, end in pieces)


def test_pieces_read_unmatched_brackets_in_linear_time():
    words = ["("] * 1000 + ["x", ")"]
    forest = parse(read_grammar("S -> '(' S ')' | 'x'"), words)
    original = ParseInput.slice_tokens
    with patch.object(ParseInput, "slice_tokens", autospec=True, side_effect=original) as spy:
        assert forest.pieces() == [PartialParse("S", 999, 1002)]
    windows = (call.args for call in spy.mock_calls)
    assert sum(end - start for _, start, end in windows) < 50 * len(words)
