import math
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.corpus.sentences import read_positive_sentences
from skeleta.parsing import parse
from skeleta.parsing.trace import iter_trace_steps
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.syntax import read
from tests.oracles import count_trees_by_sentence, generate_grammars
from tests.parsing.helpers import SHORT_SENTENCES, BnfPrinter, read_grammar


def trace_text(grammar_text, sentence, **options):
    return list(iter_trace_steps(read_grammar(grammar_text), sentence.split(), **options))


def test_trace_expands_matches_and_backtracks():
    steps = trace_text("S -> N V | V N\nN -> 'flight' | 'book'\nV -> 'book'", "book flight")
    assert [(step.kind, step.position, " ".join(step.stack)) for step in steps] == [
        ("expand", 0, "N V"),
        ("expand", 0, "'book' V"),
        ("match", 1, "V"),
        ("mismatch", 1, "V"),
        ("backtrack", 0, "S"),
        ("expand", 0, "V N"),
        ("expand", 0, "'book' N"),
        ("match", 1, "N"),
        ("expand", 1, "'flight'"),
        ("match", 2, ""),
        ("accept", 2, ""),
    ]
    assert [step.rule for step in steps if step.kind == "expand"] == [0, 3, 1, 4, 2]


def test_trace_formats_rules_and_symbols_with_printer():
    steps = trace_text("S -> 'a' B\nB -> 'b'", "a c", printer=BnfPrinter())
    assert [(step.text, step.stack) for step in steps] == [
        ('`<S> ::= "a" <B>`', ('"a"', "<B>")),
        ('"a"', ("<B>",)),
        ('`<B>` does not start with "c"', ("<B>",)),
        ("no path is left: there is no tree", ("<S>",)),
    ]


@pytest.mark.parametrize("strategy", TraceStrategy)
@pytest.mark.parametrize(
    "grammar_text",
    [
        "L -> L 'and' 'x' | 'x'",
        "L -> L O | L 'and' L | 'x'\nO ->",
        "L -> T | 'x' | 'and' | L L\nT -> L",
    ],
)
def test_trace_terminates_on_left_recursion_epsilon_rules_and_cycles(grammar_text, strategy):
    assert trace_text(grammar_text, "x and x", strategy=strategy)[-1].kind == "accept"
    assert trace_text(grammar_text, "x and y", strategy=strategy)[-1].kind == "reject"


@given(
    generate_grammars(max_rules=6, max_rank=2),
    st.sampled_from(SHORT_SENTENCES),
    st.sampled_from(TraceStrategy),
)
def test_trace_accepts_exactly_the_language(grammar, words, strategy):
    *_, last_step = islice(iter_trace_steps(grammar, words, strategy=strategy), 100_000)
    is_sentence = words in count_trees_by_sentence(grammar, 3)
    assert last_step.kind == ("accept" if is_sentence else "reject")


@given(generate_grammars(max_rules=6, max_rank=2, weighted=True), st.data())
def test_best_first_trace_reaches_viterbi_tree_in_order_of_probability(grammar, data):
    words = data.draw(st.sampled_from(sorted(count_trees_by_sentence(grammar, 3)) or [()]))
    steps = list(iter_trace_steps(grammar, words, strategy=TraceStrategy.BEST_FIRST))
    log_probabilities = [step.log_probability for step in steps if step.kind == "expand"]
    assert log_probabilities == sorted(log_probabilities, reverse=True)
    for best_parse in islice(parse(grammar, words).trees(), 1):
        assert steps[-1].log_probability == pytest.approx(best_parse.log_probability)


def test_best_first_trace_switches_to_likelier_astronomer_tree(samples):
    grammar_text = (samples / "astronomer.pcfg").read_text()
    sentence = "I saw an astronomer with telescope"
    steps = trace_text(grammar_text, sentence, strategy=TraceStrategy.BEST_FIRST)
    assert "switch" in {step.kind for step in steps}
    assert math.exp(steps[-1].log_probability) == pytest.approx(0.000334884375)


@pytest.mark.slow
def test_trace_reaches_first_word_of_each_atis_sentence(corpus):
    grammar = read((corpus / "nltk/atis.cfg").read_text("latin-1")).grammar
    lines = (corpus / "nltk/atis_sentences.txt").read_text("latin-1").splitlines()
    for words in read_positive_sentences(lines, grammar):
        steps = islice(iter_trace_steps(grammar, words), 200)
        assert any(step.kind == "match" for step in steps), words
