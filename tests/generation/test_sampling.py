from collections import Counter
from itertools import islice

import pytest
from hypothesis import given

from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.sampling import iter_sampled_sentences
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import build_doubling_grammar, make_polling_budget, read_grammar

SAMPLE_COUNT = 4000


def compute_sample_frequencies(grammar_text):
    samples = islice(iter_sampled_sentences(read_grammar(grammar_text)), SAMPLE_COUNT)
    return {" ".join(words): count / SAMPLE_COUNT for words, count in Counter(samples).items()}


@given(generate_grammars(weighted=True))
def test_samples_are_sentences_and_depend_only_on_seed(grammar):
    def draw_samples():
        return list(islice(iter_sampled_sentences(grammar, 7, max_length=4), 5))

    language, samples = count_trees_by_sentence(grammar, 4), draw_samples()
    assert set(samples) <= set(language)
    assert len(samples) == (5 if language else 0)
    assert draw_samples() == samples


def test_sample_frequencies_match_probabilities():
    frequencies = compute_sample_frequencies("S -> 'a' S [0.3] | 'b' [0.5] | 'c' [0.2]")
    actual = [frequencies["b"], frequencies["c"], frequencies["a b"]]
    assert actual == pytest.approx([0.5, 0.2, 0.15], abs=0.02)


def test_sampling_renormalizes_inconsistent_grammar():
    frequencies = compute_sample_frequencies("S -> S S [0.6] | 'x' [0.4]")
    assert [frequencies["x"], frequencies["x x"]] == pytest.approx([0.6, 0.144], abs=0.02)
    grammar = read_grammar("S -> S S [0.999999999] | 'x' [0.000000001]")
    assert next(iter_sampled_sentences(grammar)) == ("x",)


def test_sampling_rejects_exponentially_long_sentence():
    with pytest.raises(LimitError, match=r"more than 10\^18 words"):
        next(iter_sampled_sentences(build_doubling_grammar("'x'")))


def test_sampling_skips_exponential_epsilon_derivation():
    assert next(iter_sampled_sentences(build_doubling_grammar(""))) == ()


def test_sampling_stops_at_budget():
    budget, clock = make_polling_budget(1000)
    with pytest.raises(OutOfBudgetError, match="time budget"):
        list(iter_sampled_sentences(read_grammar("S -> 'a' | 'b' S"), budget=budget))
    assert next(clock) == 1001
