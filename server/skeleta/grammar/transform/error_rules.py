"""Excludes the error recovery rules of a parser generator from derivations."""

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar, Terminal

_UNDEFINED_NAME = "\nerror"


@cache_per_grammar
def disable_error_rules(grammar: Grammar) -> Grammar:
    """Return `grammar` with the same rule indices, in which a rule with the error token is useless.

    No scanner produces that token, so a sentence that contains it is not an input.
    """
    error_word = grammar.declarations.error_word if grammar.declarations else None
    if error_word is None or (error_token := Terminal(error_word)) not in grammar.terminals:
        return grammar
    rules = tuple(
        rule._replace(rhs=(_UNDEFINED_NAME,)) if error_token in rule.rhs else rule
        for rule in grammar.rules
    )
    return Grammar(grammar.start, rules)
