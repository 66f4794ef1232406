from skeleta.grammar import Terminal
from skeleta.grammar.transform.rename import rename_symbols
from tests.automata.families import build_grammar


def test_rename_symbols_replaces_all_symbols_simultaneously():
    grammar = build_grammar("S -> A a X", "A -> b", "B -> b")
    renaming = {"S": "A", "A": "S", Terminal("a"): Terminal("c"), "X": Terminal("x")}
    renamed = rename_symbols(grammar, renaming)
    assert renamed == build_grammar("A -> S c x", "S -> b", "B -> b")
    assert renamed.rules[2] is grammar.rules[2]
