"""The immutable grammar model and parse trees.

The sub-packages hold algorithms on a `Grammar`: `analysis` computes its properties, `transform`
builds other grammars from it, and `probability` works on its weights. None depends on a notation.
"""

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar, Rhs, Rule, Size, Symbol, Terminal
from skeleta.grammar.tree import Tree

__all__ = ["Grammar", "Rhs", "Rule", "Size", "Symbol", "Terminal", "Tree", "cache_per_grammar"]
