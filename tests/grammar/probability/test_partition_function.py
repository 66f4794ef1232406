import math
import random
from fractions import Fraction

import pytest
from hypothesis import given

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.probability.partition_function import (
    compute_log_epsilon_weights,
    compute_partition_function,
    find_divergent_cycles,
)
from tests.oracles import generate_grammars

X = Terminal("x")


def build_weighted_grammar(*triples):
    """Build rules from (lhs, rhs, weight). Each letter is a symbol; only `x` is a terminal."""
    rules = [
        Rule(lhs, tuple(X if letter == "x" else letter for letter in rhs), Fraction(weight))
        for lhs, rhs, weight in triples
    ]
    return Grammar(rules[0].lhs, tuple(rules))


def build_ring_grammar(size, branch_weight, leaf_weight, choose_right_child=None):
    """Build `size` nonterminals that each have the total weight of `S -> S S | 'x'`."""
    rules = []
    for index in range(size):
        left = (index + 1) % size
        right = left if choose_right_child is None else choose_right_child(index)
        rules.append(Rule(f"N{index}", (f"N{left}", f"N{right}"), Fraction(branch_weight)))
        rules.append(Rule(f"N{index}", (X,), Fraction(leaf_weight)))
    return Grammar("N0", tuple(rules))


def sum_trees_up_to_height(grammar, height, terminal_weight):
    """Return the total weight of the trees up to `height`, which converges from below."""
    rules = [(lhs, rhs, float(weight)) for lhs, rhs, weight in grammar.rules]
    totals = dict.fromkeys(grammar.nonterminals, 0.0)
    for _ in range(height):
        next_totals = dict.fromkeys(totals, 0.0)
        for lhs, rhs, weight in rules:
            factors = [totals.get(symbol, terminal_weight) for symbol in rhs]
            next_totals[lhs] += weight * math.prod(factors)
        totals = next_totals
    return totals


@pytest.mark.parametrize(
    ("branch_weight", "leaf_weight", "expected"),
    [
        ("0.6", "0.4", 2 / 3),
        ("0.5", "0.5", 1.0),
        ("0.4", "0.6", 1.0),
        ("0.5000000001", "0.4999999999", 4999999999 / 5000000001),
        ("1", "0.25", 0.5),
        ("0.25", "1", 2.0),
        ("1", "0.2500001", math.inf),
        ("1", "0", 0.0),
    ],
)
def test_partition_function_solves_binary_branching(branch_weight, leaf_weight, expected):
    grammar = build_weighted_grammar(("S", "SS", branch_weight), ("S", "x", leaf_weight))
    assert compute_partition_function(grammar)["S"] == pytest.approx(expected, rel=1e-15)


def test_partition_function_is_exact_for_nested_critical_components():
    names = "ABCDEFGH"
    triples = []
    for name, child in zip(names, [*names[1:], "x"], strict=True):
        triples += [(name, name * 3, "1/3"), (name, child, "2/3")]
    assert compute_partition_function(build_weighted_grammar(*triples)) == dict.fromkeys(names, 1.0)


def test_divergence_propagates_only_through_productive_rules():
    grammar = build_weighted_grammar(
        ("S", "SA", "0.5"), ("S", "x", "0.5"), ("A", "A", 1), ("A", "x", 1), ("B", "AU", 1)
    )
    assert compute_partition_function(grammar) == {"S": math.inf, "A": math.inf, "B": 0.0}


@given(generate_grammars(weighted=True))
def test_total_and_epsilon_weights_are_the_limits_of_iteration(grammar):
    epsilon_weights = {
        name: math.exp(log_weight)
        for name, log_weight in compute_log_epsilon_weights(grammar).items()
    }
    for terminal_weight, totals in (1, compute_partition_function(grammar)), (0, epsilon_weights):
        for name, lower_bound in sum_trees_up_to_height(grammar, 600, terminal_weight).items():
            # Iteration converges slowly to a critical value, which in a normalized grammar is 1.
            tolerance = 0.2 if totals.get(name) == 1 else 0.01
            assert lower_bound - 1e-12 <= totals.get(name, 0) <= lower_bound + tolerance


def test_log_epsilon_weight_can_be_below_the_float_range():
    half = Fraction(1, 2)
    rules = [Rule(f"N{level}", (f"N{level + 1}",) * 2, Fraction(1)) for level in range(20)]
    grammar = Grammar("N0", (*rules, Rule("N20", (), half), Rule("N20", (X,), half)))
    assert compute_log_epsilon_weights(grammar)["N0"] == pytest.approx(2**20 * math.log(0.5))


@pytest.mark.parametrize(
    ("branch_weight", "expected"), [("0.6", 2 / 3), ("0.5", 1.0), ("0.3", 1.0)]
)
@pytest.mark.parametrize("has_random_edges", [False, True])
def test_partition_function_solves_a_large_component(branch_weight, expected, has_random_edges):
    size = 500
    generator = random.Random(0)

    def choose_right_child(index):
        return generator.randrange(size) if has_random_edges else index

    leaf_weight = 1 - Fraction(branch_weight)
    grammar = build_ring_grammar(size, branch_weight, leaf_weight, choose_right_child)
    assert list(compute_partition_function(grammar).values()) == pytest.approx([expected] * size)


@pytest.mark.parametrize(
    ("branch_weight", "leaf_weight"),
    [("0.6", "0.4"), ("0.501", "0.499"), ("0.6", "0.6"), ("0.5", "1e-200")],
)
def test_kleene_iteration_does_not_change_the_solution(branch_weight, leaf_weight):
    expected = compute_partition_function(build_ring_grammar(1, branch_weight, leaf_weight))["N0"]
    totals = compute_partition_function(build_ring_grammar(1001, branch_weight, leaf_weight))
    assert totals["N0"] == pytest.approx(expected, rel=1e-12, abs=0)


def test_partition_function_raises_when_the_budget_is_expired():
    with pytest.raises(OutOfBudgetError, match="time budget"):
        compute_partition_function(build_ring_grammar(1, "0.6", "0.4"), Budget(0))


@pytest.mark.parametrize(
    ("triples", "expected"),
    [
        ([("S", "S", 1), ("S", "x", "0.005")], [["S"]]),
        ([("S", "S", "0.999"), ("S", "x", "0.005")], []),
        ([("S", "SS", "0.505"), ("S", "x", "0.5")], []),
        ([("S", "SS", "0.505"), ("S", "", "0.5")], [["S"]]),
        ([("S", "SS", "0.5"), ("S", "", "0.5")], []),
        ([("S", "SS", "0.5"), ("S", "", "0.5"), ("S", "x", "0.001")], [["S"]]),
        ([("S", "SE", 1), ("S", "x", "0.001"), ("E", "", 1)], [["S"]]),
    ],
)
def test_find_divergent_cycles_reports_only_infinite_totals(triples, expected):
    assert find_divergent_cycles(build_weighted_grammar(*triples)) == expected
