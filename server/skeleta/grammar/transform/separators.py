"""Makes the spaces between words explicit, for notations whose sentences are raw text."""

from collections.abc import Sequence

from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.helper_structure import sort_helpers
from skeleta.grammar.helpers import HelperName, is_helper
from skeleta.grammar.model import Grammar, Rhs, Symbol, Terminal
from skeleta.grammar.transform.expression_builder import ExpressionBuilder, find_nonempty_symbols
from skeleta.grammar.transform.fresh_names import make_fresh_name

_SEPARATOR = Terminal(" ")


def insert_separators(grammar: Grammar, start_name: str) -> Grammar:
    """Return a grammar for the sentences of `grammar` with exactly one space between words.

    A nullable nonterminal loses the empty string, and is optional, with its space, at each use.

    Args:
        grammar: A grammar without unproductive rules.
        start_name: The name of a new start symbol, which is added if the old one is nullable.
    """
    return _SeparatorInserter(grammar).transform_grammar(start_name)


class _SeparatorInserter:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._builder = ExpressionBuilder(grammar)
        self._nullable = compute_nullable(grammar)
        self._nonempty_symbols = find_nonempty_symbols(grammar)
        self._expressions: dict[Symbol, Rhs] = {}
        """For each helper, its non-empty strings."""

    def transform_grammar(self, start_name: str) -> Grammar:
        grammar, builder, rules = self._grammar, self._builder, self._builder.rules
        for helper in sort_helpers(grammar):
            if helper in self._nonempty_symbols:
                self._expressions[helper] = self._transform_helper(helper)
        for name in grammar.nonterminals:
            if not is_helper(name):
                rules[name] = self._transform_alternatives(rules[name])
        start = grammar.start
        if start in self._nullable:
            sentence = (start,) if start in self._nonempty_symbols else ()
            start = make_fresh_name(start_name, rules)
            rules[start] = [builder.build_repetition(sentence, 0, 1)]
        return builder.build_grammar(start)

    def _transform_helper(self, name: HelperName) -> Rhs:
        builder = self._builder
        if builder.find_repeated_item(name) is None:
            return builder.build_group(self._transform_alternatives(builder.rules[name]))
        item, minimum, maximum = self._get_repetition(name)
        remaining_maximum = None if maximum is None else maximum - 1
        return item + builder.build_repetition(
            (_SEPARATOR, *item), max(minimum - 1, 0), remaining_maximum
        )

    def _get_repetition(self, symbol: Symbol) -> tuple[Rhs, int, int | None]:
        """Return a non-empty expression, and how often `symbol` repeats it at least and at most."""
        item = self._builder.find_repeated_item(symbol)
        minimum, maximum = 1, None
        if item is not None and isinstance(symbol, HelperName):
            minimum, maximum = symbol.bounds
        else:
            item, maximum = symbol, 1
        return (
            self._expressions.get(item, (item,)),
            0 if item in self._nullable else minimum,
            maximum,
        )

    def _transform_alternatives(self, rhs_list: Sequence[Rhs]) -> list[Rhs]:
        alternatives = []
        for rhs in rhs_list:
            symbols = [symbol for symbol in rhs if symbol in self._nonempty_symbols]
            required = [index for index, item in enumerate(symbols) if item not in self._nullable]
            if required:
                alternatives.append(self._join_symbols(symbols, required[0]))
            else:  # One alternative for each symbol that can be the first non-empty one.
                alternatives += [self._join_symbols(symbols[i:], 0) for i in range(len(symbols))]
        return alternatives

    def _join_symbols(self, symbols: Sequence[Symbol], anchor_index: int) -> Rhs:
        """Return `symbols`, each with its space on the side of the non-empty `anchor_index`."""
        parts: list[Symbol] = []
        for index, symbol in enumerate(symbols):
            item, minimum, maximum = self._get_repetition(symbol)
            if index == anchor_index:
                parts += self._expressions.get(symbol, (symbol,))
            else:
                spaced_item = (*item, _SEPARATOR) if index < anchor_index else (_SEPARATOR, *item)
                parts += self._builder.build_repetition(spaced_item, minimum, maximum)
        return tuple(parts)
