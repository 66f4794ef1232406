"""Bisimulation and simulation, compared with their definitions."""

from functools import partial
from itertools import product

import pytest
from hypothesis import given

from skeleta.automata.relations.bisimulation import (
    compute_backward_bisimulation,
    compute_forward_bisimulation,
)
from skeleta.automata.relations.simulation import (
    compute_downward_simulation,
    compute_upward_simulation,
)
from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.syntax import read
from tests.oracles import generate_grammars

TRIMMED_GRAMMARS = generate_grammars(nonterminals="SABCD", max_rules=12, max_rank=2).map(
    partial(trim_grammar, undefined_as_leaves=True)
)


def compute_greatest_relation(grammar, is_simulated, *, symmetric):
    """Return the greatest relation on nonterminals whose pairs all satisfy `is_simulated`."""
    relation = set(product(grammar.nonterminals, repeat=2))
    relation |= {(symbol, symbol) for symbol in grammar.rhs_symbols}
    while violations := {pair for pair in relation if not is_simulated(grammar, relation, *pair)}:
        relation -= violations
        if symmetric:
            relation -= {(second, first) for first, second in violations}
    return {(first, second) for first, second in relation if first in grammar.rule_indices_by_lhs}


def is_simulated_downward(grammar, relation, symbol, simulator):
    rhs_list = [rule.rhs for rule in grammar.rules if rule.lhs == symbol]
    simulator_rhs_list = [rule.rhs for rule in grammar.rules if rule.lhs == simulator]
    return all(
        any(
            len(rhs) == len(other) and relation.issuperset(zip(rhs, other, strict=True))
            for other in simulator_rhs_list
        )
        for rhs in rhs_list
    )


def list_occurrences(grammar, symbol):
    """Return the left-hand side and the siblings of each occurrence of `symbol`."""
    return [
        (lhs, (rhs[:position], rhs[position + 1 :]))
        for lhs, rhs, _ in grammar.rules
        for position in range(len(rhs))
        if rhs[position] == symbol
    ]


def is_simulated_upward(grammar, relation, symbol, simulator):
    if symbol == grammar.start and simulator != symbol:
        return False
    return all(
        any(
            siblings == other_siblings and (parent, other_parent) in relation
            for other_parent, other_siblings in list_occurrences(grammar, simulator)
        )
        for parent, siblings in list_occurrences(grammar, symbol)
    )


def list_equivalent_pairs(classes):
    pairs = product(classes, repeat=2)
    return {(first, second) for first, second in pairs if classes[first] == classes[second]}


def list_preorder_pairs(grammar, simulators):
    return {(name, simulator) for name in grammar.nonterminals for simulator in simulators[name]}


@given(TRIMMED_GRAMMARS)
def test_relations_are_greatest_fixpoints_of_their_definitions(grammar):
    roots = [grammar.start] if grammar.rules else []
    downward = partial(compute_greatest_relation, grammar, is_simulated_downward)
    upward = partial(compute_greatest_relation, grammar, is_simulated_upward)

    backward_classes = compute_backward_bisimulation(grammar)
    assert list_equivalent_pairs(backward_classes) == downward(symmetric=True)
    forward_classes, _ = compute_forward_bisimulation(grammar, roots)
    assert list_equivalent_pairs(forward_classes) == upward(symmetric=True)
    simulators = compute_downward_simulation(grammar, UNLIMITED)
    assert list_preorder_pairs(grammar, simulators) == downward(symmetric=False)
    simulators = compute_upward_simulation(grammar, roots, UNLIMITED)
    assert list_preorder_pairs(grammar, simulators) == upward(symmetric=False)


def test_backward_bisimulation_distinguishes_weights():
    grammar = read(
        "S -> A B C [1]\nA -> 'a' [.5] | 'b' [.5]\nB -> 'a' [.4] | 'b' [.6]\n"
        "C -> 'b' [.5] | 'a' [.25] | 'a' [.25]"
    ).grammar
    assert compute_backward_bisimulation(grammar) == {"S": "S", "A": "A", "B": "B", "C": "A"}


def test_backward_bisimulation_distinguishes_each_level_of_deep_chains():
    depth = 5_000
    rules = [
        Rule(f"{prefix}{level}", (f"{prefix}{level + 1}",))
        for prefix in "AB"
        for level in range(depth)
    ]
    rules += [Rule(f"{prefix}{depth}", (Terminal("a"),)) for prefix in "AB"]
    classes = compute_backward_bisimulation(Grammar("A0", tuple(rules)))
    assert all(classes[f"B{level}"] == f"A{level}" for level in range(depth))


@pytest.mark.parametrize("compute", [compute_backward_bisimulation, compute_downward_simulation])
def test_relation_raises_without_budget(compute):
    with pytest.raises(OutOfBudgetError, match="time budget"):
        compute(read("S -> A B\nA -> 'a'\nB -> 'a'").grammar, Budget(0))
