from hypothesis import given

from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.transform.trim import remove_rules, trim_grammar
from tests.automata.families import build_grammar
from tests.oracles import count_trees_by_sentence, generate_grammars


@given(generate_grammars())
def test_trim_grammar_preserves_trees_and_is_idempotent(grammar):
    trimmed = trim_grammar(grammar)
    assert count_trees_by_sentence(trimmed, 3) == count_trees_by_sentence(grammar, 3)
    assert compute_productive(trimmed) == set(trimmed.nonterminals)
    assert trim_grammar(trimmed) is trimmed


def test_trim_grammar_treats_only_selected_undefined_nonterminals_as_leaves():
    grammar = build_grammar("S -> a | X | Y", "Unused -> a")
    assert trim_grammar(grammar) == build_grammar("S -> a")
    trimmed = trim_grammar(grammar, undefined_as_leaves=True, excluded_leaves={"Y"})
    assert trimmed == build_grammar("S -> a | X")


def test_remove_rules_deletes_by_index():
    grammar = build_grammar("S -> a | b | a")
    assert remove_rules(grammar, [0]) == build_grammar("S -> b | a")
    assert remove_rules(grammar, []) is grammar
