import pytest
from hypothesis import given

from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.analysis.unreachable import find_unreachable_components, infer_start_symbol
from tests.oracles import generate_grammars


@given(generate_grammars(nonterminals="SABCDE", max_rank=2))
def test_components_partition_the_unreachable_nonterminals(grammar):
    unreachable = set(grammar.nonterminals) - compute_reachable(grammar, ["S"])
    components = find_unreachable_components(grammar)
    members = [name for root, dependents in components for name in (root, *dependents)]
    assert sorted(members) == sorted(unreachable)
    for root, dependents in components:
        descendants = compute_reachable(grammar, [root])
        ancestors = {name for name in unreachable if root in compute_reachable(grammar, [name])}
        assert descendants >= {*dependents, *ancestors}


@pytest.mark.parametrize(
    ("rules_text", "expected"),
    [
        ("N; S N V; V", "S"),
        ("N; VP S; S N VP", "S"),
        ("Term; Sum Term Sum", "Sum"),
        ("S NP; NP; ROOT S", "ROOT"),
        ("Digit; List Item; Item Name; Name", "List"),
        ("S NP; NP; Question S", None),
        ("S; A B; B C; C", None),
        ("Sum Term; Term; Spare", None),
        ("Sum Term; Term; Print Sum; Return Sum", None),
    ],
)
def test_infer_start_symbol_requires_clear_evidence(rules_text, expected):
    rules = tuple(Rule(lhs, tuple(rhs)) for lhs, *rhs in map(str.split, rules_text.split(";")))
    assert infer_start_symbol(Grammar(rules[0].lhs, rules)) == expected
