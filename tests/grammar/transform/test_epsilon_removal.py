from hypothesis import given

from skeleta.grammar.transform.epsilon_removal import remove_epsilon_rules
from tests.oracles import count_trees_by_sentence, generate_grammars


@given(generate_grammars(max_rank=5))
def test_remove_epsilon_rules_preserves_the_non_empty_yields_of_each_nonterminal(grammar):
    result = remove_epsilon_rules(grammar)
    assert all(rule.rhs for rule in result.rules)
    for name in grammar.nonterminals:
        expected = count_trees_by_sentence(grammar, 3, name, max_count=1).keys() - {()}
        assert count_trees_by_sentence(result, 3, name, max_count=1).keys() == expected
