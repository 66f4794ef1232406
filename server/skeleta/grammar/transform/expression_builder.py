"""Builds groups and repetitions as helper nonterminals, for transformations that need operators."""

from collections.abc import Hashable, Iterable, Sequence

from skeleta.grammar.analysis.helper_structure import find_repeated_item
from skeleta.grammar.characters import CharacterSet
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.helpers import HelperKind, HelperName, expand_repetition, is_helper
from skeleta.grammar.model import Grammar, Rhs, Rule, Symbol, Terminal
from skeleta.limits import MAX_OUTPUT_SYMBOLS


class ExpressionBuilder:
    """The rules of a grammar under transformation. An expression is a sequence of symbols.

    The name of a new helper is not an expression, so only its rules can be printed.

    Attributes:
        rules: The right-hand sides of each nonterminal.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.rules: dict[str, list[Rhs]] = {name: [] for name in grammar.nonterminals}
        for lhs, rhs, _ in grammar.rules:
            self.rules[lhs].append(rhs)
        self._name_by_key: dict[Hashable, HelperName] = {}
        self._symbol_count = 0

    def add_helper(self, kind: HelperKind, rhs_list: Sequence[Rhs]) -> HelperName:
        """Return a helper with the right-hand sides `rhs_list`. Equal ones share a helper."""
        key = kind, *rhs_list
        if key not in self._name_by_key:
            name = self._name_by_key[key] = HelperName(self._make_name(), kind)
            self._add_rules(name, rhs_list)
        return self._name_by_key[key]

    def build_group(self, alternatives: Iterable[Rhs]) -> Rhs:
        """Return an expression for one or more `alternatives`."""
        rhs_list = list(dict.fromkeys(alternatives))
        if len(rhs_list) == 1:
            return rhs_list[0]
        if () in rhs_list:
            return self.build_repetition(self.build_group(filter(None, rhs_list)), 0, 1)
        return (self.add_helper(HelperKind.GROUP, rhs_list),)

    def build_repetition(self, expression: Rhs, minimum: int, maximum: int | None) -> Rhs:
        if maximum == 0 or not expression:
            return ()
        if minimum == maximum == 1:
            return expression
        key = expression, minimum, maximum
        if key not in self._name_by_key:
            item = self.wrap_expression(expression)
            name = HelperName(self._make_name(), HelperKind.REPETITION, (minimum, maximum))
            self._name_by_key[key] = name
            for helper, rhs_list in expand_repetition(name, item, name):
                self._add_rules(helper, rhs_list)
        return (self._name_by_key[key],)

    def wrap_expression(self, expression: Rhs) -> Symbol:
        """Return one symbol that derives what `expression` does."""
        if len(expression) == 1:
            return expression[0]
        return self.add_helper(HelperKind.GROUP, [expression])

    def build_class(self, character_set: CharacterSet) -> Rhs:
        """Return a character class. Its terminal may overlap others, so it is only for printing."""
        key = character_set.ranges
        if key not in self._name_by_key:
            name = HelperName(self._make_name(), HelperKind.CHARACTER_CLASS)
            self._name_by_key[key] = name
            self._add_rules(name, [(Terminal(character_set),)])
        return (self._name_by_key[key],)

    def find_repeated_item(self, symbol: Symbol) -> Symbol | None:
        return (
            find_repeated_item(symbol, self.rules[symbol])
            if isinstance(symbol, HelperName)
            else None
        )

    def build_grammar(self, start: str, roots: Iterable[str] | None = None) -> Grammar:
        """Return the rules that `roots` reach. By default every named nonterminal is a root."""
        if roots is None:
            roots = [name for name in self.rules if not is_helper(name)]
        graph: dict[Symbol, list[Symbol]] = {
            name: [symbol for rhs in rhs_list for symbol in rhs]
            for name, rhs_list in self.rules.items()
        }
        reachable = find_reachable([start, *roots], graph)
        rules = (
            Rule(name, rhs) for name in self.rules if name in reachable for rhs in self.rules[name]
        )
        return Grammar(start, tuple(rules))

    def _make_name(self) -> str:
        number = len(self.rules)
        while f"⟨{number}⟩" in self.rules:
            number += len(self.rules)
        return f"⟨{number}⟩"

    def _add_rules(self, name: HelperName, rhs_list: Sequence[Rhs]) -> None:
        self._symbol_count += sum(map(len, rhs_list))
        MAX_OUTPUT_SYMBOLS.check_size(self._symbol_count)
        self.rules[name] = list(rhs_list)


def find_nonempty_symbols(grammar: Grammar) -> set[Symbol]:
    """Return the symbols that derive a non-empty string, in a grammar without unproductive rules.

    An undefined nonterminal counts as a terminal.
    """
    users: dict[Symbol, list[Symbol]] = {
        symbol: [] for symbol in (*grammar.rhs_symbols, *grammar.nonterminals)
    }
    for lhs, rhs, _ in grammar.rules:
        for symbol in rhs:
            users[symbol].append(lhs)
    return find_reachable([*grammar.terminals, *grammar.undefined_nonterminals], users)
