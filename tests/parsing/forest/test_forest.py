"""Counts and probabilities on inputs with known answers."""

import math
from itertools import islice

import pytest

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Tree
from skeleta.parsing import parse
from tests.parsing.helpers import list_probabilities, parse_text


def test_forest_ranks_astronomer_trees(astronomer_forest):
    assert astronomer_forest.count == 2
    assert list_probabilities(astronomer_forest) == pytest.approx(
        [0.000334884375, 0.00022325625], rel=1e-12
    )
    assert math.exp(astronomer_forest.log_probability) == pytest.approx(0.000558140625, rel=1e-12)


@pytest.mark.parametrize(
    ("grammar_text", "sentence", "expected_count"),
    [
        ("S -> O O 'x'\nO -> 'y' |", "y x", 2),
        ("S -> S O | 'x'\nO ->", "x", math.inf),
        ("S -> 'x' | C 'y'\nC -> C | 'x'", "x", 1),
        ("N -> N N | 'x'", "x " * 20, 1_767_263_190),
        ("N -> N N | 'x'", "x " * 45, math.comb(88, 44) // 45),
        ("S -> 'x' | Missing", "x", 1),
        ("S -> 'x' Missing", "x", 0),
        ("S -> A A\nA -> B | C\nB ->\nC ->", "", 4),
        ("S -> " + "A " * 70 + "\nA -> B | C\nB ->\nC ->", "", 2**70),
    ],
)
def test_count_is_exact(grammar_text, sentence, expected_count):
    assert parse_text(grammar_text, sentence).count == expected_count


@pytest.mark.parametrize(
    ("grammar_text", "sentence", "expected_count", "best_probability", "total_probability"),
    [
        ("S -> D 'owls' [1.0]\nD -> 'the' [0.7] | [0.3]", "owls", 1, 0.3, 0.3),
        ("S -> T [0.5] | 'x' [0.5]\nT -> S [1.0]", "x", math.inf, 0.5, 1.0),
        ("N -> N N [0.4] | 'x' [0.6]", "x " * 13, 208_012, 2.19122e-08, 4.558002e-03),
        ("S -> 'x' [0.3] | 'x' [0.3] | 'y' [0.4]", "x", 1, 0.6, 0.6),
        ("S -> S S [0.5] | [0.5]", "", math.inf, 0.5, 1.0),
        ("S -> 'x' [0.0] | 'y' [1.0]", "x", 1, 0.0, 0.0),
        ("S -> S [1.0] | 'x' [0.0]", "x", math.inf, 0.0, 0.0),
        ("S -> A [3] | 'x' [2]\nA -> 'x' [5]", "x", 2, 15, 17),
    ],
)
def test_probabilities_match_closed_forms(
    grammar_text, sentence, expected_count, best_probability, total_probability
):
    forest = parse_text(grammar_text, sentence)
    assert forest.count == expected_count
    assert list_probabilities(forest)[0] == pytest.approx(best_probability, rel=1e-5)
    assert math.exp(forest.log_probability) == pytest.approx(total_probability, rel=1e-6)


@pytest.mark.parametrize("weight", ["1.0", "1.5"])
def test_divergent_sum_has_trees_but_no_probability(weight):
    forest = parse_text(f"S -> S [{weight}] | 'x' [0.005]", "x")
    assert (forest.log_probability, forest.rule_counts()) == (None, {})
    assert len({tree for tree, _ in islice(forest.trees(), 5)}) == 5


def test_divergent_cycle_affects_only_sentences_that_use_it():
    grammar_text = "S -> 'x' [0.5] | C 'y' [0.5]\nC -> C [1.0] | 'x' [0.005]"
    assert parse_text(grammar_text, "x").log_probability == pytest.approx(math.log(0.5))
    assert parse_text(grammar_text, "x y").log_probability is None


def test_probabilities_do_not_underflow():
    forest = parse_text("S -> 'x' S [0.0001] | 'x' [0.9999]", "x " * 90)
    for log_probability in forest.log_probability, next(forest.trees()).log_probability:
        assert log_probability / math.log(10) == pytest.approx(-356.00004, abs=1e-5)
    assert forest.rule_counts() == pytest.approx({0: 89, 1: 1})
    forest = parse_text("S -> 'x' [1e-400] | 'y' [1.0]", "x")
    assert forest.log_probability == pytest.approx(-400 * math.log(10))


def test_probability_survives_beside_likelier_unused_constituent():
    grammar_text = (
        "S -> A 'a' 'a' [0.5] | B 'a' 'b' [0.5]\nA -> A 'x' [0.9] | [0.1]\nB -> B 'x' [1e-9] | [1]"
    )
    forest = parse_text(grammar_text, "x " * 200 + "a b")
    assert forest.log_probability == pytest.approx(math.log(0.5) + 200 * math.log(1e-9))


def test_partially_weighted_grammar_has_no_probability():
    forest = parse_text("C -> 'r' [1.0] | 'g'", "r")
    assert forest.log_probability is None
    assert list(forest.trees()) == [(Tree("C", ["r"]), None)]


@pytest.mark.parametrize(
    "grammar_text",
    [
        "S -> S S [0.5] | [0.5]",
        "S -> S S [0.3] | S [0.4] | [0.3]",
        "S -> S S [0.1] | S [0.8] | [0.1]",
        "S -> S S [0.35] | S [0.3] | [0.35]",
        "S -> S S S [0.2] | S [0.4] | [0.4]",
    ],
)
def test_rule_counts_reject_critical_epsilon_derivations(grammar_text):
    with pytest.raises(SkeletaError, match="empty string have no finite expected size"):
        parse_text(grammar_text, "").rule_counts()


def test_rule_counts_accept_nearly_critical_epsilon_derivations():
    counts = parse_text("S -> S S [0.499] | [0.501]", "").rule_counts()
    assert counts == pytest.approx({0: 249.5, 1: 250.5})


def test_parse_accepts_any_start_symbol():
    grammar_text = "S -> N V\nN -> 'owls'\nV -> 'hoot'\nUnused -> V V"
    assert parse_text(grammar_text, "hoot hoot", "Unused").count == 1
    assert not parse_text(grammar_text, "owls", "Unknown").accepted


def test_parse_accepts_grammar_without_rules():
    forest = parse(Grammar("", ()), ["x"])
    assert (forest.count, forest.position, forest.expected, forest.pieces()) == (0, 0, [], [])
