from collections import Counter

import nltk
import pytest
from hypothesis import example, given
from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.grammar import Terminal
from skeleta.grammar.transform.cnf import convert_to_cnf
from skeleta.syntax import read, write
from tests.oracles import (
    approximate_sentence_probabilities,
    count_trees_by_sentence,
    generate_grammars,
)


def convert_text(text):
    return convert_to_cnf(read(text).grammar)


def assert_is_cnf(grammar):
    for lhs, rhs, _ in grammar.rules:
        assert list(map(type, rhs)) in ([str, str], [Terminal], [])
        if not rhs:
            assert lhs == grammar.start
            assert lhs not in grammar.rhs_symbols


def assert_is_equivalent_pcfg(result, grammar):
    """Assert that `result` is a normalized CNF with the sentences and weights of `grammar`."""
    assert_is_cnf(result)
    nltk.PCFG.fromstring(write(result))
    totals = Counter()
    for lhs, _, weight in result.rules:
        totals[lhs] += float(weight)
    # Weights that NLTK accepts are not renormalized, so its tolerance applies.
    assert totals == pytest.approx(dict.fromkeys(totals, 1), abs=nltk.PCFG.EPSILON)
    expected, has_converged = approximate_sentence_probabilities(grammar)
    actual, _ = approximate_sentence_probabilities(result)
    assert actual == pytest.approx(expected, abs=1e-9 if has_converged else 1e-2)


@given(generate_grammars())
def test_cnf_preserves_the_sentences(grammar):
    result = convert_to_cnf(grammar)
    assert_is_cnf(result)
    assert count_trees_by_sentence(result, 4).keys() == count_trees_by_sentence(grammar, 4).keys()
    nltk.CFG.fromstring(write(result))


@given(generate_grammars(weighted=True))
@example(read("S -> A A [0.5] | [0.5]\nA -> B [1.0]\nB -> S [1.0]").grammar)
@example(read("S -> S S [0.4] | [0.4] | 'a' S [0.2]").grammar)
@example(read("S -> S A [1/12] | [1/2] | S S [5/12]\nA -> 'a' S [1.0]").grammar)
@example(read("S -> S S A [2/5] | 'a' [3/5]\nA -> [2/3] | S 'a' A [1/3]").grammar)
def test_cnf_preserves_sentence_probabilities(grammar):
    assert_is_equivalent_pcfg(convert_to_cnf(grammar), grammar)


@given(generate_grammars(weighted=True, zero_weights=True, max_rules=10))
@example(read("S -> S [1.0] | 'a' [0.0] | 'a' S B [0.0]\nB -> 'a' [1.0] | [0.0]").grammar)
def test_cnf_preserves_sentence_probabilities_with_zero_weights_and_epsilon_rules(grammar):
    assert_is_equivalent_pcfg(convert_to_cnf(grammar), grammar)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param(
            "S -> A 'x' [0.5] | 'y' [0.5]\nA -> 'b' [0.0] | [1.0]",
            snapshot(
                [
                    "S -> A T_x [0]",
                    "S -> 'y' [0.5]",
                    "S -> 'x' [0.5]",
                    "A -> 'b' [1]",
                    "T_x -> 'x' [1]",
                ]
            ),
            id="nullable nonterminal whose other rule has weight 0",
        ),
        pytest.param(
            "S -> A 'x' [0.5] | 'y' [0.5]\nA -> A [1.0] | 'b' [0.0]",
            snapshot(
                [
                    "S -> A T_x [0]",
                    "S -> 'y' [0.5]",
                    "A -> 'b' [1]",
                    "T_x -> 'x' [1]",
                    "S -> Nothing Nothing [0.5]",
                    "Nothing -> Nothing Nothing [1]",
                ]
            ),
            id="unit cycle whose exit has weight 0",
        ),
        pytest.param(
            "S -> S S [0.5] | [0.5] | 'a' [0.0]",
            snapshot(
                [
                    "S0 -> ε [1]",
                    "S0 -> S S [0]",
                    "S0 -> 'a' [0]",
                    "S -> S S [0.5]",
                    "S -> 'a' [0.5]",
                ]
            ),
            id="critical grammar whose only terminal has weight 0",
        ),
        pytest.param(
            "S -> 'a' B [1.0]\nB -> C C [0.5] | 'b' [0.5]\nC -> [1.0] | 'c' [0.0] | 'd' [0.0]",
            snapshot(
                [
                    "S -> T_a B [0.5]",
                    "S -> 'a' [0.5]",
                    "B -> C C [0]",
                    "B -> 'b' [1]",
                    "B -> 'c' [0]",
                    "B -> 'd' [0]",
                    "C -> 'c' [0.5]",
                    "C -> 'd' [0.5]",
                    "T_a -> 'a' [1]",
                ]
            ),
            id="weight 0 two levels below the start symbol",
        ),
        pytest.param(
            "S -> 'a' A [0.25] | 'b' B [0.745] | Loop [0.005]\nA -> S S [1.0]\n"
            "B -> 'b' [0.5] | [0.5]\nLoop -> Loop [1.0]",
            snapshot(
                [
                    "S0 -> T_a A [0.245]",
                    "S0 -> T_b B [0.3725]",
                    "S0 -> 'b' [0.3725]",
                    "S -> T_a A [0.2475]",
                    "S -> T_b B [0.3762]",
                    "S -> 'b' [0.3762]",
                    "A -> S S [1]",
                    "B -> 'b' [1]",
                    "T_a -> 'a' [1]",
                    "T_b -> 'b' [1]",
                ]
            ),
            id="recursive start symbol with a total weight just below 1",
        ),
    ],
)
def test_cnf_weights_sum_to_one(text, expected):
    result = convert_text(text)
    assert_is_equivalent_pcfg(result, read(text).grammar)
    assert [f"{rule} [{float(rule.weight):.4g}]" for rule in result.rules] == expected


def test_cnf_splits_long_rules_and_inlines_unit_rules():
    text = write(convert_text("S -> A B B [0.25] | A [0.75]\nA -> 'a' [1.0]\nB -> 'b' [1.0]"))
    assert text == snapshot("""\
%start S
S -> A B_B [0.25] | 'a' [0.75]
A -> 'a' [1.0]
B -> 'b' [1.0]
B_B -> B B [1.0]
""")
    assert nltk.PCFG.fromstring(text).is_chomsky_normal_form()


def test_cnf_preserves_the_empty_sentence():
    assert count_trees_by_sentence(convert_text("S -> 'a' S 'b' |"), 2) == {(): 1, ("a", "b"): 1}


def test_cnf_sums_over_a_unit_cycle():
    result = convert_text("S -> T [0.5] | 'x' [0.5]\nT -> S [1.0]")
    assert write(result) == "%start S\nS -> 'x' [1.0]\n"


def test_cnf_rejects_an_infinite_total_weight():
    with pytest.raises(SkeletaError, match="infinite total weight"):
        convert_text("S -> S [1.0] | 'x' [0.5]")


def test_cnf_of_a_long_rule_of_nullable_symbols_is_small():
    assert len(convert_text("S ->" + " A" * 2000 + "\nA -> 'a' |").rules) < 200


def test_cnf_handles_a_deep_chain_of_unit_rules():
    text = "".join(f"A{level} -> A{level + 1} | 'w{level}'\n" for level in range(5000))
    grammar = read(text).grammar
    assert convert_to_cnf(grammar).size == (1, 5000)
    with pytest.raises(OutOfBudgetError, match="time budget"):
        convert_to_cnf(grammar, Budget(0))
