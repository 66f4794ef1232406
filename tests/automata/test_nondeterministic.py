from hypothesis import given

from skeleta.automata.nondeterministic import NondeterministicAutomaton
from tests.automata.families import build_grammar
from tests.automata.skeletons import convert_to_skeleton
from tests.oracles import enumerate_skeletons, generate_grammars


@given(generate_grammars(), generate_grammars())
def test_automaton_accepts_exactly_the_skeletons_as_in_proposition_1(grammar, other_grammar):
    expected = enumerate_skeletons(grammar, 4)
    automaton = NondeterministicAutomaton(grammar, [grammar.start])
    start_id = automaton.symbol_ids[grammar.start]
    for nested in expected | enumerate_skeletons(other_grammar, 4):
        assert (start_id in automaton.run(convert_to_skeleton(nested))) == (nested in expected)


def test_leaves_with_the_same_transitions_share_an_id():
    automaton = NondeterministicAutomaton(build_grammar("S -> N c", "N -> a | b"), ["S"])
    ids = {leaf.word: leaf_id for leaf, leaf_id in automaton.leaf_states.items()}
    assert ids["a"] == ids["b"] != ids["c"]
