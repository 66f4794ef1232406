"""The expressions for which helper nonterminals stand, recovered from their rules."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.cache import cache_per_grammar, get_rules
from skeleta.grammar.characters import Ranges, collect_ranges
from skeleta.grammar.helpers import HelperKind, HelperName
from skeleta.grammar.model import Grammar, Rhs, Symbol, Terminal


@cache_per_grammar
def sort_helpers(grammar: Grammar) -> Sequence[HelperName]:
    """Return each helper after the other helpers in its rules."""
    helpers: dict[str, HelperName] = {
        name: name for name in grammar.helpers if isinstance(name, HelperName)
    }
    dependencies = {
        name: [
            helpers[symbol]
            for rule in get_rules(grammar, name)
            for symbol in rule.rhs
            if isinstance(symbol, str) and symbol in helpers and symbol != name
        ]
        for name in helpers.values()
    }
    return list(TopologicalSorter(dependencies).static_order())


def get_rhs_list(grammar: Grammar, name: str) -> list[Rhs]:
    return [rule.rhs for rule in get_rules(grammar, name)]


def find_repeated_item(name: Symbol, rhs_list: Sequence[Rhs]) -> Symbol | None:
    """Return the item that `name` repeats, or None if it is no repetition or has no copies."""
    if isinstance(name, HelperName) and name.kind is HelperKind.REPETITION and rhs_list:
        return next((symbol for symbol in rhs_list[-1] if symbol != name), None)
    return None


def collect_class_ranges(rhs_list: Sequence[Rhs]) -> Ranges:
    """Return the characters of a character class that has the right-hand sides `rhs_list`."""
    return collect_ranges(symbol.word for (symbol,) in rhs_list if isinstance(symbol, Terminal))


def find_named_users(grammar: Grammar, symbol: Symbol) -> list[str]:
    """Return the named nonterminals whose rules contain `symbol`, also inside an operator."""
    uses = index_symbol_uses(grammar)
    users: dict[str, None] = {}
    queue, visited = [symbol], {symbol}
    for used_symbol in queue:
        for rule_index in uses.get(used_symbol, ()):
            lhs = grammar.rules[rule_index].lhs
            if not isinstance(lhs, HelperName):
                users[lhs] = None
            elif lhs not in visited:
                visited.add(lhs)
                queue.append(lhs)
    return list(users)
