from hypothesis import given

from skeleta.grammar import Rule
from skeleta.grammar.transform.unit_removal import remove_unit_rules
from tests.oracles import count_trees_by_sentence, generate_grammars


@given(generate_grammars())
def test_remove_unit_rules_preserves_the_yields_of_each_nonterminal(grammar):
    result = remove_unit_rules(grammar)
    assert result.nonterminals == grammar.nonterminals
    for name in grammar.nonterminals:
        rules = [rule for rule in result.rules if rule.lhs == name]
        if rules != [Rule(name, (name,))]:
            assert [str] not in [list(map(type, rule.rhs)) for rule in rules]
        expected = count_trees_by_sentence(grammar, 3, name, max_count=1)
        assert count_trees_by_sentence(result, 3, name, max_count=1) == expected
