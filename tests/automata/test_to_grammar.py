from hypothesis import given

from skeleta.automata import corresponding_grammar
from skeleta.automata.minimization import minimum_automaton
from tests.automata.families import build_grammar
from tests.oracles import enumerate_skeletons, generate_grammars


@given(generate_grammars())
def test_corresponding_grammar_has_the_accepted_skeletons_as_in_proposition_2(grammar):
    result = corresponding_grammar(minimum_automaton(grammar))
    assert enumerate_skeletons(result, 5).keys() == enumerate_skeletons(grammar, 5).keys()


def test_state_names_avoid_undefined_nonterminals():
    result = corresponding_grammar(minimum_automaton(build_grammar("S -> Q0 a")))
    assert [str(rule) for rule in result.rules] == ["Q1 -> Q0 'a'"]
