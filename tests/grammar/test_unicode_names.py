from skeleta.grammar.unicode_names import align_unicode_forms, resolve_nonterminal, resolve_word
from tests.automata.families import build_grammar

COMPOSED, DECOMPOSED = "\u00e9", "e\u0301"


def test_resolve_functions_return_the_form_in_the_grammar():
    grammar = build_grammar(f"N{DECOMPOSED} -> {COMPOSED}")
    assert resolve_word(DECOMPOSED, grammar) == COMPOSED
    assert resolve_nonterminal(f"N{COMPOSED}", grammar) == f"N{DECOMPOSED}"
    assert resolve_word("ü", grammar) == "ü"


def test_align_unicode_forms_uses_the_forms_of_the_reference():
    reference = build_grammar(f"S -> {COMPOSED} N{COMPOSED}")
    grammar = build_grammar(f"S -> {DECOMPOSED} N{DECOMPOSED}")
    assert align_unicode_forms(grammar, reference) == reference


def test_align_unicode_forms_does_not_merge_terminals():
    grammar = build_grammar(f"S -> {COMPOSED} {DECOMPOSED}")
    assert align_unicode_forms(grammar, build_grammar(f"S -> {COMPOSED}")) is grammar
