"""The comparison of sentences, and its two proofs, against brute force."""

from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.budget import UNLIMITED, Budget
from skeleta.comparison import compare_grammars, language_equivalence
from skeleta.comparison.derivability import build_candidate_grammars
from skeleta.comparison.regular_equivalence import NotRegularError, find_shortest_difference
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from tests.automata.families import build_grammar
from tests.oracles import count_trees_by_sentence, generate_grammars

MAX_ORACLE_LENGTH = 5

DERIVATION_PROOF = "Each grammar derives every rule of the other."


@st.composite
def generate_edited_pairs(draw):
    """Draw a grammar, and a copy with a rule added, deleted, or with one symbol inlined."""
    grammar = draw(generate_grammars())
    rules = list(grammar.rules)
    lhs, rhs, _ = rule = draw(st.sampled_from(rules))
    positions = [index for index, symbol in enumerate(rhs) if symbol in grammar.rule_indices_by_lhs]
    if draw(st.booleans()) and len(grammar.rule_indices_by_lhs[lhs]) > 1:
        rules.remove(rule)
    if positions and draw(st.booleans()):
        position = draw(st.sampled_from(positions))
        for index in grammar.rule_indices_by_lhs[rhs[position]]:
            inlined_rhs = (*rhs[:position], *grammar.rules[index].rhs, *rhs[position + 1 :])
            rules.append(Rule(lhs, inlined_rhs))
    elif draw(st.booleans()):
        rules.append(Rule(lhs, draw(st.sampled_from(grammar.rules)).rhs))
    return grammar, Grammar(grammar.start, tuple(rules))


GRAMMAR_PAIRS = generate_edited_pairs() | st.tuples(generate_grammars(), generate_grammars())


def enumerate_languages(grammars):
    return [count_trees_by_sentence(grammar, MAX_ORACLE_LENGTH).keys() for grammar in grammars]


@given(GRAMMAR_PAIRS)
def test_sentence_verdict_agrees_with_brute_force(grammars):
    result = compare_grammars(*grammars).language
    first, second = enumerate_languages(grammars)
    if first == second:
        assert result.proof or result.checked_length >= MAX_ORACLE_LENGTH
        return
    words = tuple(result.witness.skeleton.words())
    assert words in (second - first if result.witness.only_in else first - second)
    assert len(words) == min(map(len, first ^ second)) == result.checked_length + 1


@given(GRAMMAR_PAIRS)
def test_candidate_grammars_contain_every_differing_sentence(grammars):
    first, second = enumerate_languages(grammars)
    candidates = enumerate_languages(build_candidate_grammars(*grammars, UNLIMITED))
    assert first - second <= candidates[0] <= first
    assert second - first <= candidates[1] <= second


@given(GRAMMAR_PAIRS)
def test_finite_automata_agree_with_brute_force(grammars):
    try:
        words = find_shortest_difference(*grammars, UNLIMITED)
    except NotRegularError:
        return
    first, second = enumerate_languages(grammars)
    if first == second:
        assert words is None or len(words) > MAX_ORACLE_LENGTH
    else:
        assert tuple(words) in first ^ second
        assert len(words) == min(map(len, first ^ second))


@pytest.mark.parametrize(
    ("first", "second", "proof"),
    [
        (["S -> a T b | c", "T -> S S"], ["S -> a S S b | c"], DERIVATION_PROOF),
        (["S -> a S b | c | a c b"], ["S -> a S b | c"], DERIVATION_PROOF),
        (["S -> A b c", "A -> a | x"], ["T -> a B | x B", "B -> b c"], DERIVATION_PROOF),
        (
            ["S -> a S | a"],
            ["S -> S a | a"],
            "Both languages are regular, and their finite automata agree.",
        ),
        (
            ["S -> T", "T -> a T b | c"],
            ["U -> a U b | c"],
            "Without unit rules, they have the same skeletons.",
        ),
    ],
)
def test_compare_proves_equal_languages(first, second, proof):
    result = compare_grammars(build_grammar(*first), build_grammar(*second))
    assert (result.structure, result.sentences) == ("different", "same")
    assert result.language.proof == proof


def test_compare_leaves_equal_languages_undecided_without_proof():
    result = compare_grammars(build_grammar("S -> a S b S |"), build_grammar("S -> S a S b |"))
    assert result.format_report()[-1] == (
        "Sentences: undecided. They agree on every sentence of up to 7 words."
    )


def test_compare_lists_shorter_sentence_than_sampled_witness(monkeypatch):
    def raise_out_of_budget(*args, **kwargs):
        raise OutOfBudgetError

    monkeypatch.setattr(language_equivalence, "iter_shortest_sentences", raise_out_of_budget)
    first, second = build_grammar("S -> a S b S | T", "T ->"), build_grammar("S -> a S b |")
    result = compare_grammars(first, second, Budget(60))
    assert result.only_in_first[0] == "a b a b"
    assert ("b", "a") in pairwise(result.witness.skeleton.words())
