"""LALR(1) tables, which the parser, the ambiguity search and the conflict report share.

`lalr` builds the automaton of an `indexed_grammar`. `tables` resolves its conflicts by the
grammar's precedence declarations, and `glr` parses with the actions that remain.
"""
