"""The fast path is compared with the lexer, which reads every line if the fast path is disabled."""

from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.syntax import SourceInfo, export_document, format_document, read_source_file
from skeleta.syntax.notations.nltk.parser.fast_path import FastPathScanner
from tests.syntax.invariants import capture_state, check_incremental

LINE_FORMATS = [
    "{lhs} {arrow} {rhs}",
    "{lhs} {arrow} {rhs} {weight}",
    "{lhs} {arrow} {weight} {rhs}",
    "{lhs} {arrow} {rhs} {weight} | {other_rhs} {other_weight}",
    "{weight} {lhs} {arrow} {rhs}",
    "{line_number} {lhs} {arrow} {rhs}",
    "{weight}\t{lhs}\t{rhs}",
    "  | {rhs} {weight}",
]
ARROWS = ["->", "→", "::=", "-->", ":"]
WEIGHTS = ["0", "1", "2", "30", "0.5", "1.5", "2.5e-05", "(0.5)", "[1e-05]", "[0.5]", "[1]", "[01]"]
NAME_SETS = [["S", "A", "B"], ["Top", "NP", "x-y"], ["<s>", "<np>", "np", "<empty>"]]
WORD_SETS = [["'a'", "'b'", "c"], ["a", "dog", "<x>"], ["a", "1", "0.5"]]


@st.composite
def generate_texts(draw):
    """Return a text whose lines are mostly in one spelling, so that its dialect is not neutral."""

    def draw_subset(values):
        return st.sampled_from(draw(st.lists(st.sampled_from(values), min_size=1, max_size=2)))

    line_formats, arrows, weights = map(draw_subset, (LINE_FORMATS, ARROWS, WEIGHTS))
    names, words = draw(st.sampled_from(NAME_SETS)), draw(st.sampled_from(WORD_SETS))
    rhs_texts = st.lists(st.sampled_from(names + words), max_size=2).map(" ".join)
    lines = [
        draw(line_formats).format(
            line_number=line_number,
            lhs=draw(st.sampled_from(names[:3])),
            arrow=draw(arrows),
            rhs=draw(rhs_texts),
            other_rhs=draw(rhs_texts),
            weight=draw(weights),
            other_weight=draw(weights),
        )
        for line_number in range(1, draw(st.integers(2, 9)))
    ]
    return "\n".join(lines)


def read_gr_file(text):
    return read_source_file(text, SourceInfo(path=Path("a.gr"))).documents[0]


def capture_outputs(text):
    document = read_gr_file(text)
    converted_text = None if document.errors else export_document(document)
    return capture_state(document), converted_text, format_document(document)


@given(generate_texts())
def test_fast_path_agrees_with_lexer(text):
    with patch.object(FastPathScanner, "scan_line", return_value=None):
        expected = capture_outputs(text)
    assert capture_outputs(text) == expected


@given(generate_texts(), st.integers(0, 7))
def test_incremental_reading_agrees_after_deleting_or_inserting_line(text, line):
    lines = text.split("\n")
    shorter_text = "\n".join(lines[:line] + lines[line + 1 :])
    check_incremental(text, shorter_text, read_gr_file)
    check_incremental(shorter_text, text, read_gr_file)


@pytest.mark.parametrize(
    "line_format", ["N{0} → 'a'", "<n{0}> ::= a", "N{0} -> 'a' 1.0", "3\tN{0}\ta", "0.5 N{0} --> a"]
)
def test_only_first_line_with_one_spelling_is_tokenized(line_format):
    document = read_gr_file("\n".join(map(line_format.format, range(20))))
    assert len(document.grammar.rules) == 20
    assert [line for line, _ in document.parsed.parse_state.tokenized_statements] == [0]
