"""Each search and proof method in isolation, compared with brute force."""

from itertools import accumulate
from math import lcm

import pytest
from hypothesis import example, given, settings

from skeleta.ambiguity.approximation.regular import run_approximation_test
from skeleta.ambiguity.enumeration import run_enumeration
from skeleta.ambiguity.lr.counterexample_search import NoveltySearch, ShortestWitnessSearch
from skeleta.ambiguity.lr.noncanonical_test import run_noncanonical_test
from skeleta.ambiguity.lr.product_parser import ProductParser
from skeleta.ambiguity.reduced_grammar import ReducedGrammar
from skeleta.ambiguity.search_state import SearchState
from skeleta.lr.lalr import LalrAutomaton
from tests.ambiguity.helpers import (
    MAX_BRUTE_FORCE_LENGTH,
    assert_valid_witness,
    find_shortest_witness_length,
    generate_mixed_grammars,
    parse_grammar,
)

MAX_SEARCH_COST = 8_000


def run_steps(method, max_steps):
    """Return the value of the generator `method`, or None if it needs more than `max_steps`."""
    try:
        for _ in range(max_steps):
            next(method)
    except StopIteration as stop:
        return stop.value
    return None


def build_product_parser(indexed_grammar):
    automaton = LalrAutomaton(indexed_grammar)
    list(automaton.build_tables())
    list(automaton.find_conflicts())
    parser = ProductParser(automaton)
    list(parser.build_tables())
    return parser


def is_lalr(indexed_grammar):
    return not build_product_parser(indexed_grammar).automaton.conflicts


def passes_noncanonical_test(indexed_grammar, depth):
    return run_steps(run_noncanonical_test(build_product_parser(indexed_grammar), depth), 3_000)


SEARCHES = {
    "enumeration": run_enumeration,
    "shortest": lambda state: ShortestWitnessSearch(
        build_product_parser(state.grammar), state
    ).run(),
    "novelty": lambda state: NoveltySearch(build_product_parser(state.grammar), state, 0).run(),
}

PROOFS = {
    "LALR": is_lalr,
    "LALR reversed": lambda grammar: is_lalr(grammar.build_reversed()),
    "noncanonical 1": lambda grammar: passes_noncanonical_test(grammar, 1),
    "noncanonical 2": lambda grammar: passes_noncanonical_test(grammar, 2),
    "noncanonical 4": lambda grammar: passes_noncanonical_test(grammar, 4),
    "noncanonical reversed": lambda grammar: passes_noncanonical_test(grammar.build_reversed(), 3),
    "regular": lambda grammar: run_steps(run_approximation_test(grammar), 100_000),
}


def run_search(name, grammar):
    """Return the result of one search at its first witness, or at `MAX_SEARCH_COST`."""
    state = SearchState(ReducedGrammar(grammar))
    for total_cost in accumulate(SEARCHES[name](state)):
        if state.best_cause or total_cost > MAX_SEARCH_COST:
            break
    return state.build_result()


@settings(max_examples=3 * settings().max_examples)
@given(generate_mixed_grammars())
def test_proofs_fail_for_ambiguous_grammar(grammar):
    if find_shortest_witness_length(grammar) is not None:
        indexed_grammar = ReducedGrammar(grammar)
        assert [name for name, run_proof in PROOFS.items() if run_proof(indexed_grammar)] == []


@settings(max_examples=2 * settings().max_examples)
@given(generate_mixed_grammars())
@example(parse_grammar("S -> N N 'x'; N ->"))
@example(parse_grammar("S -> N S | 'x'; N ->"))
def test_searches_agree_with_brute_force(grammar):
    expected_length = find_shortest_witness_length(grammar)
    for name in SEARCHES:
        result = run_search(name, grammar)
        assert_valid_witness(grammar, result)
        if expected_length is not None:
            assert result.proof is None, name
            assert result.checked_length is None or result.checked_length < expected_length, name
            if result.witness is not None and name != "novelty":
                assert (result.shortest, len(result.witness)) == (True, expected_length), name
        elif result.witness is not None:
            assert len(result.witness) > MAX_BRUTE_FORCE_LENGTH, name


@pytest.mark.parametrize(
    ("successful_proof", "failing_proof", "text"),
    [
        ("LALR", "LALR reversed", "S -> 'x' L A | 'y' L B; L -> L 'l' | 'l'; A -> 'a'; B -> 'a'"),
        ("LALR reversed", "LALR", "S -> A L 'x' | B L 'y'; L -> L 'l' | 'l'; A -> 'a'; B -> 'a'"),
        ("noncanonical 2", "LALR", "S -> A L 'x' | B L 'y'; L -> '(' L ')' |; A -> 'a'; B -> 'a'"),
        ("regular", "noncanonical 4", "S -> 'a' S 'a' | 'b' S 'b' | 'a' | 'b' |"),
        (
            "regular",
            "LALR",
            "S -> E '+' E | 'e'; E -> '(' S ')' | '(' S ')' P; P -> 'p' P 'p' | 'p'",
        ),
    ],
)
def test_proof_succeeds_where_another_fails(successful_proof, failing_proof, text):
    indexed_grammar = ReducedGrammar(parse_grammar(text))
    assert PROOFS[successful_proof](indexed_grammar) is True
    assert PROOFS[failing_proof](indexed_grammar) is False


@pytest.mark.parametrize(
    ("name", "text", "expected_proof"),
    [
        ("enumeration", "S -> A A 'x' | A 'y'; A -> 'a' | 'b' 'c'", "listing every sentence"),
        *(
            (
                name,
                "S -> A 'w' 'x' S | B 'w' 'y'; A -> 'a'; B -> 'a'",
                "following each LALR(1) conflict to a dead end",
            )
            for name in ("shortest", "novelty")
        ),
    ],
)
def test_exhausted_search_is_proof(name, text, expected_proof):
    assert run_search(name, parse_grammar(text)).proof == expected_proof


@pytest.mark.parametrize(("first_period", "second_period"), [(2, 3), (4, 6), (7, 9)])
def test_shortest_witness_search_finds_least_common_multiple(first_period, second_period):
    first_rhs, second_rhs = " 'x'" * first_period, " 'x'" * second_period
    grammar = parse_grammar(
        f"S -> A | B; A -> A {first_rhs} | {first_rhs}; B -> B {second_rhs} | {second_rhs}"
    )
    assert len(run_search("shortest", grammar).witness) == lcm(first_period, second_period)


@pytest.mark.parametrize("name", SEARCHES)
def test_search_finds_each_cause_with_common_suffix(name):
    grammar = parse_grammar("S -> A 'x' | B 'x' | C 'x'; A -> 'a'; B -> 'a'; C -> 'a'")
    state = SearchState(ReducedGrammar(grammar))
    list(SEARCHES[name](state))
    assert {cause.rule_indices for cause in state.build_result().causes} >= {(0, 1), (0, 2)}
