"""Where Lark's greedy match of a token would continue into the next token.

Such tokens need ignored text between them. A rule can require that text if all tokens that can meet
at one of its positions need it.
"""

from collections.abc import Iterator, Mapping
from functools import cache, reduce
from typing import NamedTuple

from skeleta.grammar import Grammar, Rhs, Symbol, Terminal
from skeleta.grammar.analysis.first_follow import compute_first_set, compute_follow_set
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.helper_structure import sort_helpers
from skeleta.grammar.characters import ALL_CHARACTERS, Ranges, intersect_ranges, subtract_ranges
from skeleta.grammar.helpers import HelperName, is_helper
from skeleta.grammar.transform.expression_builder import ExpressionBuilder
from skeleta.grammar.transform.mirror import build_mirror_grammar
from skeleta.syntax.notations.lark.matcher import TokenMatcher

SEPARATOR = Terminal("\nseparator")
"""Stands for one ignored text that must be present."""


class TokenEdges(NamedTuple):
    """The characters at the ends of a terminal's matches.

    Attributes:
        first: Those with which a match can start.
        possible_extensions: Those with which some match could continue.
        certain_extensions: Those that make every match longer, and so cannot follow one.
    """

    first: Ranges = ALL_CHARACTERS
    possible_extensions: Ranges = ALL_CHARACTERS
    certain_extensions: Ranges = ()

    def absorbs_start(self, following: TokenEdges) -> bool:
        """Return whether no match of `following` can come directly after a match of this one."""
        return not subtract_ranges(following.first, self.certain_extensions)

    def may_absorb_start(self, following: TokenEdges) -> bool:
        return bool(intersect_ranges(following.first, self.possible_extensions))


def compute_token_edges(matcher: TokenMatcher) -> TokenEdges:
    return TokenEdges(
        matcher.collect_characters(0),
        matcher.collect_characters(*matcher.final_states),
        reduce(intersect_ranges, matcher.list_extensions()),
    )


def require_separators(grammar: Grammar, edges: Mapping[Terminal, TokenEdges]) -> Grammar:
    """Return `grammar` with `SEPARATOR` between the symbols whose tokens can never be adjacent."""
    builder, nullable = ExpressionBuilder(grammar), compute_nullable(grammar)
    mirrored = build_mirror_grammar(grammar)
    expressions: dict[Symbol, Rhs] = {}
    nonempty_expressions: dict[Symbol, Rhs] = {}

    @cache
    def needs_separator(left: Symbol, right: Symbol) -> bool:
        return left not in nullable and all(
            edges[last].absorbs_start(edges[first])
            for last in compute_first_set(mirrored, left)
            for first in compute_first_set(grammar, right)
        )

    def convert_rhs(rhs: Rhs) -> Rhs:
        symbols: list[Symbol] = []
        for index, symbol in enumerate(rhs):
            expression = expressions.get(symbol, (symbol,))
            if index and needs_separator(rhs[index - 1], symbol):
                if symbol not in nullable:
                    expression = SEPARATOR, *expression
                elif symbol in nonempty_expressions:
                    expression = SEPARATOR, *nonempty_expressions[symbol]
                    expression = builder.build_repetition(expression, 0, 1)
            symbols += expression
        return tuple(symbols)

    def convert_repetition(name: HelperName, item: Symbol) -> Rhs:
        (minimum, maximum), expression = name.bounds, expressions.get(item, (item,))
        is_separated = maximum != 1 and needs_separator(item, item)
        if is_separated:
            bounds = max(minimum - 1, 0), maximum and maximum - 1
            nonempty = expression + builder.build_repetition((SEPARATOR, *expression), *bounds)
            nonempty_expressions[name] = nonempty
            return builder.build_repetition(nonempty, min(minimum, 1), 1)
        if item not in nullable and maximum in (1, None):
            nonempty_expressions[name] = builder.build_repetition(expression, 1, maximum)
        is_unchanged = expression == (item,)
        return (name,) if is_unchanged else builder.build_repetition(expression, *name.bounds)

    for name in sort_helpers(grammar):
        if (item := builder.find_repeated_item(name)) is not None:
            expressions[name] = convert_repetition(name, item)
        elif (rhs_list := list(map(convert_rhs, builder.rules[name]))) != builder.rules[name]:
            expressions[name] = builder.build_group(rhs_list)
    for lhs in grammar.nonterminals:
        if not is_helper(lhs):
            builder.rules[lhs] = list(map(convert_rhs, builder.rules[lhs]))
    return builder.build_grammar(grammar.start)


def iter_absorbing_pairs(
    grammar: Grammar, edges: Mapping[Terminal, TokenEdges]
) -> Iterator[tuple[Terminal, Terminal]]:
    """Yield each token that may continue into an adjacent token of a sentence, with that one."""
    for left in grammar.terminals:
        if left != SEPARATOR and edges[left].possible_extensions:
            for right in compute_follow_set(grammar, left).terminals:
                if right != SEPARATOR and edges[left].may_absorb_start(edges[right]):
                    yield left, right
