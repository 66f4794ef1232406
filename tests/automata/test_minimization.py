import pytest
from hypothesis import given

from skeleta.automata.minimization import minimum_automaton
from tests.automata.families import build_exponential_state_grammar, build_grammar
from tests.automata.skeletons import convert_to_skeleton
from tests.oracles import enumerate_skeletons, generate_grammars


@given(generate_grammars(), generate_grammars())
def test_minimum_automaton_accepts_exactly_the_skeletons(grammar, other_grammar):
    expected = enumerate_skeletons(grammar, 4)
    automaton = minimum_automaton(grammar)
    for nested in expected | enumerate_skeletons(other_grammar, 4):
        assert automaton.accepts(convert_to_skeleton(nested)) == (nested in expected)


@pytest.mark.parametrize(
    ("grammar", "state_count"),
    [
        (build_exponential_state_grammar(4), 16),
        (build_grammar("S -> A x | B x", "A -> a", "B -> b"), 2),
    ],
)
def test_minimum_automaton_has_one_state_per_congruence_class(grammar, state_count):
    assert len(minimum_automaton(grammar).states) == state_count
