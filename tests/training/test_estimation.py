import math
from collections import Counter
from fractions import Fraction
from itertools import islice, pairwise

import nltk
import pytest
from hypothesis import assume, given

from skeleta.corpus.treebank import read_trees
from skeleta.errors import SkeletaError
from skeleta.generation.enumeration import list_shortest_sentences
from skeleta.grammar import Rule, Terminal
from skeleta.syntax import read, write
from skeleta.training.inside_outside import run_inside_outside
from skeleta.training.relative_frequency import estimate_weights, induce_treebank_grammar
from tests.oracles import count_trees_by_sentence, generate_grammars

TREES = [
    "(S (NP owls) (VP (V hunt) (NP mice)))",
    "(S (NP mice) (VP (V hide)))",
    "(S (NP (NP owls) and (NP mice)) (VP (V hunt)))",
]


def get_weights(grammar):
    return [rule.weight for rule in grammar.rules]


def test_induce_treebank_grammar_matches_nltk():
    productions = [p for tree in TREES for p in nltk.Tree.fromstring(tree).productions()]
    expected = nltk.induce_pcfg(nltk.Nonterminal("S"), productions)
    actual = nltk.PCFG.fromstring(write(induce_treebank_grammar(list(read_trees(" ".join(TREES))))))
    assert actual.start() == expected.start()
    assert {(p.lhs(), p.rhs()): p.prob() for p in actual.productions()} == pytest.approx(
        {(p.lhs(), p.rhs()): p.prob() for p in expected.productions()}
    )


def test_induce_treebank_grammar_adds_start_symbol_for_different_roots():
    grammar = induce_treebank_grammar(list(read_trees("(S a) (ROOT b) (S c)")))
    assert grammar.rules[:2] == (
        Rule("ROOT_", ("S",), Fraction(2, 3)),
        Rule("ROOT_", ("ROOT",), Fraction(1, 3)),
    )


def test_estimate_weights_handles_duplicates_smoothing_and_unused_nonterminals():
    grammar = read("S -> 'a' | 'a' | 'b'\nT -> 'c' [0.2] | 'd' [0.6]\nU -> 'e' | 'f'").grammar
    counts = {Rule("S", (Terminal("a"),)): 3}
    estimated = estimate_weights(grammar, counts)
    assert get_weights(estimated) == [0.5, 0.5, 0, 0.25, 0.75, 0.5, 0.5]
    smoothed = estimate_weights(grammar, counts, Fraction(1))
    assert get_weights(smoothed)[:3] == [Fraction(2, 5), Fraction(2, 5), Fraction(1, 5)]


def test_inside_outside_iteration_matches_expected_counts_from_nltk(samples):
    text = (samples / "astronomer.pcfg").read_text()
    corpus = [tuple(f"I saw an astronomer{' with telescope' * n}".split()) for n in (0, 1, 1, 2)]
    counts, totals, log_likelihood = Counter(), Counter(), 0
    for words in corpus:
        trees = list(nltk.InsideChartParser(nltk.PCFG.fromstring(text)).parse(words))
        total = sum(tree.prob() for tree in trees)
        log_likelihood += math.log(total)
        for tree in trees:
            for production in tree.productions():
                counts[str(production)] += tree.prob() / total
                totals[str(production.lhs())] += tree.prob() / total

    first, second = islice(run_inside_outside(read(text).grammar, corpus), 2)
    assert first.likelihood.log_perplexity == pytest.approx(-log_likelihood / 24)
    assert list(map(float, get_weights(second.grammar))) == pytest.approx(
        [counts[str(rule)] / totals[rule.lhs] for rule in second.grammar.rules]
    )


@given(generate_grammars())
def test_inside_outside_likelihood_is_monotonic_and_result_loads_in_nltk(grammar):
    corpus = sorted(count_trees_by_sentence(grammar, 3))[:3]
    # A critical `S -> S S | ε` has no expected size, which the parser reports as an error.
    assume(
        corpus
        and all(list_shortest_sentences(grammar, name, 2) != [()] for name in grammar.nonterminals)
    )
    iterations = list(islice(run_inside_outside(grammar, [*corpus, ("z",)]), 4))
    assert {iteration.likelihood.skipped_count for iteration in iterations} == {1}
    log_likelihoods = [iteration.likelihood.log_probability for iteration in iterations]
    assert all(after > before - 1e-9 for before, after in pairwise(log_likelihoods))
    assert len(nltk.PCFG.fromstring(write(iterations[-1].grammar)).productions()) == len(
        grammar.rules
    )


def test_inside_outside_converges_to_relative_frequencies():
    grammar = read("S -> 'a' S | 'b'").grammar
    *_, last = run_inside_outside(grammar, [("a", "a", "a", "b")])
    assert get_weights(last.grammar) == [0.75, 0.25]


def test_inside_outside_rejects_corpus_without_parses():
    with pytest.raises(SkeletaError, match="no sentence"):
        next(run_inside_outside(read("S -> 'a'").grammar, [("b",)]))
