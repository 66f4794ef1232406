import pytest
from hypothesis import given

from skeleta.automata import difference
from skeleta.errors import LimitError
from skeleta.learning import GrammarTeacher, StateCover, learn
from tests.automata.families import build_grammar
from tests.oracles import generate_grammars


def build_cover(grammar, roots=None):
    teacher = GrammarTeacher(grammar, roots)
    return StateCover(teacher, learn(teacher))


@given(generate_grammars())
def test_learned_grammar_preserves_the_skeletons_of_every_root(grammar):
    for roots in [grammar.start], grammar.nonterminals:
        cover = build_cover(grammar, roots)
        learned = cover.build_grammar()
        assert learned.start == grammar.start
        assert difference(grammar, learned, [(root, root) for root in roots]) is None
        unproductive_roots = set(roots) - cover.states_by_nonterminal.keys()
        assert len(learned.rules) == cover.rule_count + len(unproductive_roots)


def test_interchangeable_nonterminals_cover_the_same_states():
    cover = build_cover(build_grammar("S -> A x | B x | C y", "A -> a", "B -> b", "C -> c"))
    states = cover.states_by_nonterminal
    assert states["A"] == states["B"] != states["C"]


def test_states_are_named_after_nonterminals():
    cover = build_cover(build_grammar("S -> N V", "N -> owls | hunt", "V -> hunt | hoot"))
    assert set(cover.build_grammar().nonterminals) == {"S", "N_1", "N_2", "V"}


def test_start_symbol_copies_the_rules_of_several_final_states():
    learned = build_cover(build_grammar("S -> a | b | A c", "A -> a")).build_grammar()
    assert sorted(map(str, learned.rules)) == ["A -> 'a'", "S -> 'a'", "S -> 'b'", "S -> A 'c'"]


def test_grammar_above_the_rule_limit_is_counted_but_not_built():
    cover = build_cover(build_grammar("S -> " + " A" * 30 + " | B", "A -> a | b", "B -> a"))
    assert cover.rule_count == 2**30 + 3
    with pytest.raises(LimitError, match="has 1,073,741,827 rules"):
        cover.build_grammar()
