"""Hypothesis strategies for pairs of grammars that are equivalent or nearly so."""

from fractions import Fraction
from itertools import product

from hypothesis import strategies as st

from skeleta.grammar import Grammar, Rule
from tests.oracles import generate_grammars


@st.composite
def generate_similar_grammars(draw, weighted=False):
    """Generate a grammar, and a copy with one nonterminal split and possibly one rule changed."""
    original = draw(generate_grammars(weighted=weighted))
    split_name = draw(st.sampled_from(original.nonterminals))
    rules = []
    for lhs, rhs, weight in original.rules:
        choices = [(symbol, "Z") if symbol == split_name else (symbol,) for symbol in rhs]
        is_movable = lhs == split_name and lhs != original.start
        new_lhs = "Z" if is_movable and draw(st.booleans()) else lhs
        rules += [Rule(new_lhs, new_rhs, weight) for new_rhs in product(*choices)]
    if weighted:
        rules += [Rule(name, (name,), Fraction(0)) for name in (split_name, "Z")]
    if draw(st.booleans()):
        index = draw(st.integers(0, len(rules) - 1))
        rules[index] = rules[index]._replace(rhs=draw(st.sampled_from(rules)).rhs)
    return original, Grammar(original.start, tuple(rules))
