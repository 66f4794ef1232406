import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.corpus.sentences import (
    format_sentence_line,
    join_sentence,
    read_positive_sentences,
    read_sentences,
    split_sentence,
)
from skeleta.grammar import Grammar, Rule, Terminal

WORDS = ["#", "%", ";", "0", "12", ":", "0:", "0:1", "true", "False:", "x", "a b", "o'clock", "#x"]
WORDS += ["barn owls", 'o"k go', "'d", "é"]
GRAMMAR = Grammar("S", tuple(Rule("S", (Terminal(word),)) for word in WORDS))


@pytest.mark.parametrize(
    ("words", "line"),
    [
        (["x", "#"], "x #"),
        (["#", "x"], "true : # x"),
        (["0", ":", "x"], "true : 0 : x"),
        (["%", "x"], "true : % x"),
        (["False:", "a b"], "true : False: 'a b'"),
        ([], "true :"),
    ],
)
def test_format_sentence_line_adds_prefix_only_where_required(words, line):
    assert format_sentence_line(words) == line


@given(st.lists(st.sampled_from(WORDS), max_size=4))
def test_format_sentence_line_round_trips(words):
    (sentence,) = read_sentences([format_sentence_line(words)], GRAMMAR)
    assert sentence.words == tuple(words)
    assert sentence.expected is None or sentence.expected is True


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("i 'd go at six o'clock", ["i", "'d", "go", "at", "six", "o'clock"]),
        ('the "barn owls" \'o"k go\'', ["the", "barn owls", 'o"k go']),
        ("'tawny owls'", ["'tawny", "owls'"]),
        ("e\u0301", ["é"]),
        (" \t", []),
    ],
)
def test_split_sentence_groups_only_known_terminals(sentence, words):
    assert split_sentence(sentence, GRAMMAR) == words
    assert split_sentence(join_sentence(words), GRAMMAR) == words


def test_read_sentences_parses_expectations_and_skips_comments():
    lines = ["# c", "2085 : a b", "", "True: c", "; d", "e : f"]
    assert list(read_sentences(lines, GRAMMAR)) == [
        (1, ("a", "b"), 2085),
        (3, ("c",), True),
        (5, ("e", ":", "f"), None),
    ]


def test_read_positive_sentences_omits_expected_failures():
    lines = ["a", "0 : b", "2 : c", "false : d"]
    assert read_positive_sentences(lines, GRAMMAR) == [("a",), ("c",)]
