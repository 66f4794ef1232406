"""Recognize definitions that are so short that they can exist for their name alone."""

from typing import cast

from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.dependencies import index_alternatives
from skeleta.grammar.helpers import is_helper

_MAX_ROLE_RULE_LENGTH = 4
_MAX_SHORT_RULE_COUNT = 3
_MAX_SHORT_SYMBOL_COUNT = 6


def is_role_name(grammar: Grammar, name: str) -> bool:
    """Return whether `name` has a single short rule, as `table -> NAME` does."""
    alternatives = index_alternatives(grammar)
    first, *others = alternatives[name]
    if others:
        return False
    # A group or a repetition counts as the distinct symbols in it.
    symbols = list(first)
    helpers = set()
    for symbol in symbols:  # The list grows during the iteration.
        if is_helper(symbol) and symbol in alternatives and symbol not in helpers:
            helpers.add(symbol)
            rhs_list = alternatives[cast(str, symbol)]
            symbols += {item for rhs in rhs_list for item in rhs[1:]}  # Without the marker.
    return sum(symbol not in helpers for symbol in symbols) <= _MAX_ROLE_RULE_LENGTH


def is_short_definition(grammar: Grammar, name: str) -> bool:
    """Return whether `name` has a few symbols in a few rules, and is not a list of words.

    A list of words is the definition most likely to be extended in one copy only.
    """
    rhs_list = index_alternatives(grammar)[name]
    if len(rhs_list) > _MAX_SHORT_RULE_COUNT:
        return False
    is_word_list = all(
        rhs and all(isinstance(symbol, Terminal) for symbol in rhs) for rhs in rhs_list
    )
    return not is_word_list and sum(map(len, rhs_list)) <= _MAX_SHORT_SYMBOL_COUNT
