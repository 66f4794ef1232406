import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from nltk import edit_distance

from skeleta.budget import UNLIMITED, Budget
from skeleta.parsing.recovery.repair import find_closest_sentence
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import read_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

SUM_GRAMMAR = read_grammar("E -> E '+' T | T", "T -> 'x' | '(' E ')'")


@given(generate_grammars(), st.lists(st.sampled_from("abz"), max_size=4))
def test_closest_sentence_has_minimum_distance(grammar, words):
    repair = find_closest_sentence(grammar, words, "S", UNLIMITED)
    language = count_trees_by_sentence(grammar, 7)
    assume(language)
    distance = edit_distance(words, repair.words, transpositions=True)
    assert repair.proved
    assert repair.words in language or len(repair.words) > 7
    assert tuple(repair.tree.words()) == repair.words
    assert distance <= min(edit_distance(words, sentence) for sentence in language)


def test_long_sentence_is_repaired_locally():
    words = list("xx" + "+x" * 200 + "++x")
    repair = find_closest_sentence(SUM_GRAMMAR, words, "E", UNLIMITED)
    assert edit_distance(words, repair.words) == 2
    assert not repair.proved


def test_expired_budget_gives_shortest_sentence():
    repair = find_closest_sentence(SUM_GRAMMAR, ["+"] * 50, "E", Budget(0))
    assert (repair.words, repair.proved) == (("x",), False)
