"""Replace symbols in rules and grammars."""

from collections.abc import Mapping
from typing import Any, cast

from skeleta.grammar.model import Grammar, Rule, Symbol

type Renaming = Mapping[Any, Symbol]
"""Maps old symbols to new symbols. A defined nonterminal must map to a nonterminal.

The key type is `Any` because `Mapping` is invariant in it, and callers pass `Mapping[str, str]`.
"""


def rename_rule(rule: Rule, renaming: Renaming) -> Rule:
    """Apply `renaming` to both sides of `rule`. Return `rule` itself if it has no such symbol."""
    lhs, rhs, weight = rule
    if not renaming.keys().isdisjoint(rhs):
        rhs = tuple([renaming.get(symbol, symbol) for symbol in rhs])
    elif lhs not in renaming:
        return rule
    return Rule(cast(str, renaming.get(lhs, lhs)), rhs, weight)


def rename_symbols(grammar: Grammar, renaming: Renaming) -> Grammar:
    """Apply `renaming` to the start symbol and all rules, simultaneously for all symbols.

    Rule indices are preserved. Rules that become equal are not merged.
    """
    start = str(renaming.get(grammar.start, grammar.start))
    return Grammar(start, tuple([rename_rule(rule, renaming) for rule in grammar.rules]))
