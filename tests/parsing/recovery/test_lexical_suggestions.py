from hypothesis import assume, given
from hypothesis import strategies as st

from skeleta.budget import UNLIMITED
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.parsing.recovery.lexical_suggestions import find_lexical_suggestions
from tests.oracles import count_trees_by_sentence, generate_grammars


@given(generate_grammars(max_rules=10), st.lists(st.sampled_from("abz"), min_size=1, max_size=3))
def test_preterminal_is_suggested_iff_its_new_rule_makes_sentence_parse(grammar, words):
    def parses_with_new_rule(name):
        extended_grammar = Grammar("S", (*grammar.rules, Rule(name, (Terminal("z"),))))
        return tuple(words) in count_trees_by_sentence(extended_grammar, 3)

    assume("z" in words)
    lexical_rhs_list = [(Terminal("a"),), (Terminal("b"),)]
    preterminals = {rule.lhs for rule in grammar.rules if rule.rhs in lexical_rhs_list}
    valid_names = set(filter(parses_with_new_rule, preterminals))
    positions = [index for index, word in enumerate(words) if word == "z"]
    suggestions = find_lexical_suggestions(grammar, words, "S", positions, UNLIMITED)
    suggested_names = {suggestion.preterminal for suggestion in suggestions}
    assert suggested_names <= valid_names
    assert len(suggested_names) == min(3, len(valid_names))
