from fractions import Fraction

import pytest
from hypothesis import given

from skeleta.automata import find_weighted_difference
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.probability.weights import ROUNDING_TOLERANCE
from tests.automata.equivalence.strategies import generate_similar_grammars
from tests.automata.skeletons import convert_to_nested_tuple, count_inner_nodes, count_nodes
from tests.oracles import enumerate_skeletons

MAX_INNER_NODES = 5


@given(generate_similar_grammars(weighted=True))
def test_weighted_difference_is_a_smallest_one_by_brute_force(grammars):
    result = find_weighted_difference(*grammars)
    first, second = (enumerate_skeletons(grammar, MAX_INNER_NODES) for grammar in grammars)
    differing = [key for key in first | second if first.get(key, 0) != second.get(key, 0)]
    if result is None:
        assert differing == []
        return
    nested = convert_to_nested_tuple(result.skeleton)
    assert result.weights[0] != result.weights[1]
    assert result.size == count_nodes(nested)
    assert result.size <= min(map(count_nodes, differing), default=result.size)
    if count_inner_nodes(nested) <= MAX_INNER_NODES:
        assert result.weights == (first.get(nested, 0), second.get(nested, 0))


def build_branching_grammar(name, weight):
    return Grammar(name, (Rule(name, (name, name), weight), Rule(name, (), 1 - weight)))


@pytest.mark.parametrize("name", ["S", "Renamed"])
def test_weighted_difference_allows_rounding_only_within_the_tolerance(name):
    exact = build_branching_grammar("S", Fraction(1, 3))
    precise = build_branching_grammar(name, Fraction("0.33333333333333333"))
    imprecise = build_branching_grammar(name, Fraction("0.3333333333"))
    assert find_weighted_difference(exact, precise).size == 1
    assert find_weighted_difference(exact, precise, tolerance=ROUNDING_TOLERANCE) is None
    assert find_weighted_difference(exact, imprecise, tolerance=ROUNDING_TOLERANCE).size == 1
