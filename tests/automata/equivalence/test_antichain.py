from itertools import count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.automata import difference
from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rule, Terminal
from tests.automata.equivalence.strategies import generate_similar_grammars
from tests.automata.families import (
    build_doubling_grammar,
    build_exponential_state_grammar,
    build_grammar,
)
from tests.automata.skeletons import convert_to_nested_tuple, count_inner_nodes, count_nodes
from tests.oracles import enumerate_skeletons, generate_grammars

MAX_INNER_NODES = 5


@given(generate_similar_grammars() | st.tuples(generate_grammars(), generate_grammars()))
def test_difference_is_a_smallest_one_by_brute_force(grammars):
    result = difference(*grammars)
    first, second = (enumerate_skeletons(grammar, MAX_INNER_NODES).keys() for grammar in grammars)
    if result is None:
        assert first == second
        return
    nested = convert_to_nested_tuple(result.skeleton)
    assert result.size == count_nodes(nested)
    assert result.size <= min(map(count_nodes, first ^ second), default=result.size)
    if count_inner_nodes(nested) <= MAX_INNER_NODES:
        assert nested in (second - first if result.only_in else first - second)


def test_difference_proves_equivalence_beyond_bisimulation():
    first = build_grammar("S -> A x | B x | C y", "A -> a", "B -> b", "C -> a")
    second = build_grammar("S -> A x | C y", "A -> a | b", "C -> a")
    assert difference(first, second) is None


def test_difference_distinguishes_an_undefined_nonterminal_from_a_terminal():
    result = difference(build_grammar("S -> X"), Grammar("S", (Rule("S", (Terminal("X"),)),)))
    assert (str(result.skeleton), result.only_in) == ("(σ (X))", 0)
    assert difference(build_grammar("S -> X"), build_grammar("T -> X")) is None


def test_difference_compares_each_pair_of_roots():
    first, second = build_grammar("S -> a", "N -> b"), build_grammar("S -> a", "M -> b | c")
    assert difference(first, second) is None
    result = difference(first, second, [("S", "S"), ("N", "M")])
    assert (str(result.skeleton), result.only_in, result.roots) == ("(σ c)", 1, ("N", "M"))


def test_difference_reports_only_the_size_of_a_huge_skeleton():
    result = difference(build_doubling_grammar(60, "a"), build_doubling_grammar(60, "b"))
    assert (result.skeleton, result.size) == (None, 3 * 2**60 - 1)


def test_difference_does_not_build_the_subset_automaton():
    def limit_budget_checks():
        return Budget(100_000, clock=count().__next__)

    grammar = build_exponential_state_grammar(30)
    redundant = Grammar(grammar.start, (*grammar.rules, Rule("Any", (Terminal("a"), "N0"))))
    assert difference(grammar, redundant, budget=limit_budget_checks()) is None
    shallower = build_exponential_state_grammar(29)
    assert difference(grammar, shallower, budget=limit_budget_checks()).only_in == 1


def test_difference_raises_when_the_budget_is_expired():
    with pytest.raises(OutOfBudgetError, match="time budget"):
        difference(build_grammar("S -> a"), build_grammar("S -> b"), budget=Budget(0))
