import pytest

from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import find_reachable_undefined, find_useful_rules
from tests.automata.families import build_grammar


@pytest.mark.parametrize("is_reversed", [False, True])
def test_find_useful_rules_handles_a_deep_chain(is_reversed):
    rules = [Rule(f"N{level}", (f"N{level + 1}",)) for level in range(20_000)]
    rules.append(Rule("N20000", (Terminal("x"),)))
    if is_reversed:
        rules.reverse()
    assert len(find_useful_rules(Grammar("N0", tuple(rules)), ["N0"])) == len(rules)


def test_find_reachable_undefined_lists_names_in_order_of_first_use():
    grammar = build_grammar("S -> Z A", "A -> Y Z", "Unused -> X")
    assert find_reachable_undefined(grammar, ["S"]) == ["Z", "Y"]
    assert find_reachable_undefined(Grammar("Y", grammar.rules), ["S", "Y"]) == ["Y", "Z"]
    assert find_reachable_undefined(Grammar("S", ()), ["S"]) == []
