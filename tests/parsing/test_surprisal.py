import math
from collections import defaultdict

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import skeleta
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.parsing.surprisal import compute_prefix_probabilities
from skeleta.syntax import read
from tests.oracles import generate_grammars


def iterate_prefix_probability(grammar, prefix, max_iterations=300):
    """Sum over the grammar's intersection with the automaton of `prefix` followed by anything.

    Returns None if the fixed-point iteration does not converge.
    """
    final_state = len(prefix)

    def list_transitions(symbol, state, table):
        if not isinstance(symbol, Terminal):
            return table.get((symbol, state), {}).items()
        if state == final_state:
            return [(state, 1.0)]
        return [(state + 1, 1.0)] if prefix[state] == symbol.word else []

    table = {}
    for _ in range(max_iterations):
        next_table = defaultdict(lambda: defaultdict(float))
        for lhs, rhs, weight in grammar.rules:
            for origin in range(final_state + 1):
                weights = {origin: float(weight)}
                for symbol in rhs:
                    next_weights = defaultdict(float)
                    for state, left in weights.items():
                        for target, right in list_transitions(symbol, state, table):
                            next_weights[target] += left * right
                    weights = next_weights
                for state, value in weights.items():
                    next_table[lhs, origin][state] += value
        has_converged = all(
            math.isclose(value, table.get(key, {}).get(state, -1), rel_tol=1e-12)
            for key, row in next_table.items()
            for state, value in row.items()
        )
        table = next_table
        if has_converged:
            return table.get((grammar.start, 0), {}).get(final_state, 0.0)
    return None


@given(
    generate_grammars(weighted=True, zero_weights=True),
    st.lists(st.sampled_from("ab"), min_size=1, max_size=4),
)
def test_prefix_probabilities_equal_fixed_point_iteration(grammar, words):
    expected = [iterate_prefix_probability(grammar, words[:end]) for end in range(len(words) + 1)]
    assume(None not in expected)
    prefixes = compute_prefix_probabilities(grammar, words)
    actual = list(map(math.exp, [prefixes.log_total, *prefixes.log_probabilities]))
    assert actual == pytest.approx(expected, rel=1e-8, abs=1e-300)


@pytest.mark.parametrize(
    ("text", "sentence", "expected"),
    [
        ("S -> S 'a' [0.25] | 'b' [0.75]", "b a a", [1, 0.25, 0.0625]),
        ("S -> S S [0.5] | 'a' [0.5]", "a a a", [1, 0.5, 0.375]),
        ("S -> A [0.5] | 'a' [0.5]\nA -> S [0.5] | 'b' [0.5]", "a a", [2 / 3, 0]),
        ("S -> E 'a' [1]\nE -> [0.9] | 'a' [0.1]", "a a", [1, 0.1]),
        ("S -> 'a' S [0.5] | 'a' [0.5]", "a x a", [1, 0, 0]),
    ],
    ids=["left recursion", "critical", "unit cycle", "empty rule", "unknown word"],
)
def test_prefix_probabilities_equal_closed_forms(text, sentence, expected):
    report = skeleta.parse(text, sentence, surprisal=True)
    assert list(map(math.exp, report.prefix_log_probabilities)) == pytest.approx(expected)


def test_prefix_probabilities_do_not_underflow():
    grammar = read("S -> S 'a' [0.001] | 'a' [0.999]").grammar
    prefixes = compute_prefix_probabilities(grammar, ["a"] * 500)
    assert prefixes.log_probabilities[-1] == pytest.approx(499 * math.log(0.001))


def test_surprisal_is_infinite_at_impossible_word_and_undefined_after_it():
    report = skeleta.parse("S -> 'a' [0.25] | 'b' [0.75]", "a b b", surprisal=True)
    assert report.surprisals == [pytest.approx(2), math.inf, None]


@pytest.mark.parametrize(
    ("text", "message"),
    [("S -> 'a'", "a probability on every rule"), ("S -> S S [2] | 'a' [2]", "an infinite sum")],
)
def test_prefix_probabilities_reject_grammar_without_distribution(text, message):
    with pytest.raises(SkeletaError, match=message):
        compute_prefix_probabilities(read(text).grammar, ["a"])
