"""Split right-hand sides into two symbols each."""

from collections.abc import Callable
from fractions import Fraction

from skeleta.grammar.model import Grammar, Rhs, Rule, Symbol


def binarize_grammar(
    grammar: Grammar,
    make_helper_name: Callable[[Rhs], str],
    *,
    should_split: Callable[[Rhs], bool] | None = None,
    isolate_terminals: bool = False,
) -> Grammar:
    """Replace each half of a long right-hand side by a helper nonterminal, repeatedly.

    The split is balanced. If one symbol were split off at a time, removing ε-rules and unit rules
    from the result would square the length of the rule. Equal halves share a helper.

    Args:
        grammar: The grammar to binarize.
        make_helper_name: Returns an unused name for the helper with the given right-hand side.
        should_split: Selects the right-hand sides, and their halves, to split. The default is all.
        isolate_terminals: Also replace each terminal of a split rule by a preterminal.

    Returns:
        The rules of `grammar` at their original indices, followed by one rule for each helper.
        That rule has weight 1 if `grammar.is_weighted`, so every sentence keeps its weight.
    """
    helper_names: dict[Rhs, str] = {}

    # The two functions recurse to a depth that is logarithmic in the length of `rhs`.
    def split_rhs(rhs: Rhs) -> Rhs:
        if len(rhs) < 2 or (should_split is not None and not should_split(rhs)):
            return rhs
        middle = len(rhs) // 2
        return replace_by_symbol(rhs[:middle]), replace_by_symbol(rhs[middle:])

    def replace_by_symbol(symbols: Rhs) -> Symbol:
        if len(symbols) == 1 and (isinstance(symbols[0], str) or not isolate_terminals):
            return symbols[0]
        rhs = split_rhs(symbols)
        if rhs not in helper_names:
            helper_names[rhs] = make_helper_name(rhs)
        return helper_names[rhs]

    rules = []
    for rule in grammar.rules:
        rhs = split_rhs(rule.rhs)
        rules.append(rule if rhs is rule.rhs else Rule(rule.lhs, rhs, rule.weight))
    helper_weight = Fraction(1) if grammar.is_weighted else None
    rules += [Rule(name, rhs, helper_weight) for rhs, name in helper_names.items()]
    return Grammar(grammar.start, tuple(rules))
