"""The grammar of the reversed sentences."""

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar, Rule


@cache_per_grammar
def build_mirror_grammar(grammar: Grammar) -> Grammar:
    """Return `grammar` without weights, and with each right-hand side reversed."""
    return Grammar(grammar.start, tuple(Rule(lhs, rhs[::-1]) for lhs, rhs, _ in grammar.rules))
