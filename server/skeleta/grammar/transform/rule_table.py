"""The intermediate representation of ε-removal and unit removal.

Weights are `Decimal`, because a sum over ε-trees can be irrational or far below the smallest float.
"""

from decimal import Decimal

from skeleta.grammar.model import Grammar, Rhs, Rule

type RuleTable = dict[str, dict[Rhs, Decimal]]
"""The weight of each rule, by `lhs` and `rhs`. In an unweighted grammar every weight is 0."""

ZERO = Decimal(0)
ONE = Decimal(1)

DIVERGENCE_MESSAGE = (
    "the weights give some sentence an infinite total weight:"
    " make the weights of each nonterminal sum to 1"
)


def build_unweighted_grammar(start: str, table: RuleTable) -> Grammar:
    """Return the rules of `table` in order, without weights."""
    rules = [Rule(lhs, rhs) for lhs, weights in table.items() for rhs in weights]
    return Grammar(start, tuple(rules))
