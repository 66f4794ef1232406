from collections import Counter
from itertools import islice

import pytest
from hypothesis import given

from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.enumeration import iter_shortest_sentences, list_shortest_sentences
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import build_doubling_grammar, make_polling_budget, read_grammar


@given(generate_grammars(max_rules=9, max_rank=4))
def test_enumeration_yields_each_sentence_once_by_length(grammar):
    sentences = list(iter_shortest_sentences(grammar, max_length=5))
    assert sorted(sentences) == sorted(count_trees_by_sentence(grammar, 5))
    assert sentences == sorted(sentences, key=len)


def test_enumeration_of_dyck_language_matches_catalan_numbers():
    sentences = islice(iter_shortest_sentences(read_grammar("S -> '(' S ')' S |")), 23)
    assert Counter(map(len, sentences)) == {0: 1, 2: 1, 4: 2, 6: 5, 8: 14}


@pytest.mark.parametrize("rules", ["S -> S 'a' | 'a'", "S -> 'a' S | 'a'", "S -> S S | 'a'"])
def test_enumeration_yields_short_and_long_sentences_once(rules):
    sentences = islice(iter_shortest_sentences(read_grammar(rules)), 100)
    assert list(sentences) == [("a",) * length for length in range(1, 101)]


def test_enumeration_distinguishes_long_sentences_by_words_only():
    padding = "'x' " * 70
    grammar = read_grammar(f"S -> A {padding} | P A | 'x' P", f"P -> {padding}", "A -> 'x' | 'y'")
    sentences = sorted(map("".join, iter_shortest_sentences(grammar)))
    assert sentences == ["x" * 71, "x" * 70 + "y", "y" + "x" * 70]


def test_enumeration_of_finite_language_terminates_despite_cycles():
    grammar = read_grammar("S -> T | 'x' | S O", "T -> S", "O ->")
    assert list(iter_shortest_sentences(grammar)) == [("x",)]


def test_enumeration_rejects_exponentially_long_sentence():
    with pytest.raises(LimitError, match=r"more than 10\^18 words"):
        next(iter_shortest_sentences(build_doubling_grammar("'x'")))


def test_enumeration_skips_exponential_epsilon_derivation():
    assert next(iter_shortest_sentences(build_doubling_grammar(""))) == ()


def test_enumeration_handles_deep_chain_and_long_rule():
    chain_rules = (f"A{index} -> 'x' A{index + 1}" for index in range(3000))
    grammar = read_grammar(*chain_rules, "A3000 -> " + "'y' " * 3000)
    assert list(iter_shortest_sentences(grammar)) == [("x",) * 3000 + ("y",) * 3000]


def test_enumeration_handles_long_nullable_rule():
    sentences = iter_shortest_sentences(read_grammar("S -> " + "A " * 3000, "A -> 'x' |"))
    assert list(map(len, islice(sentences, 10))) == list(range(10))


def test_enumeration_stops_at_budget():
    budget, clock = make_polling_budget(1000)
    with pytest.raises(OutOfBudgetError, match="time budget"):
        list(iter_shortest_sentences(read_grammar("S -> 'a' | 'b' S"), budget=budget))
    assert next(clock) == 1001


def test_list_shortest_sentences_limits_count_and_length():
    grammar = read_grammar("S -> L", "L -> L 'x' |")
    assert list_shortest_sentences(grammar, "L", 3) == [(), ("x",), ("x", "x")]
    assert list_shortest_sentences(build_doubling_grammar("'x'"), "A0") == []
    assert list_shortest_sentences(read_grammar("S -> Undefined"), "Undefined") == []
