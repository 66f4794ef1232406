"""Replaces the tokens of a Lark grammar by rules for their characters.

The result has every sentence that Lark accepts. It has no other unless one of its notes says so.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, product

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rhs, Symbol, Terminal
from skeleta.grammar.characters import Ranges, intersect_ranges, merge_ranges, subtract_ranges
from skeleta.grammar.transform.expression_builder import ExpressionBuilder
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.syntax.notations.lark.lexer import TERMINAL_NAME
from skeleta.syntax.notations.lark.matcher import TokenMatcher
from skeleta.syntax.notations.lark.pattern_converter import PatternConverter, add_rule
from skeleta.syntax.notations.lark.token_boundaries import (
    SEPARATOR,
    TokenEdges,
    compute_token_edges,
    iter_absorbing_pairs,
    require_separators,
)
from skeleta.syntax.protocol import TokenExpansion
from skeleta.text.messages import format_list, format_source_text, format_symbol_list

_CONSEQUENCE = "so the result may accept texts that Lark rejects"


def expand_tokens(
    grammar: Grammar,
    patterns: Mapping[Terminal, str],
    ignored_terminals: Iterable[Terminal],
    *,
    is_lalr: bool,
) -> TokenExpansion:
    """Return `grammar` over characters, with the ignored text after each token and at the start.

    Raises:
        SkeletaError: A terminal has no pattern, or its pattern has a backreference.
    """
    ignored = list(dict.fromkeys(ignored_terminals))
    if missing := [item.word for item in (*grammar.terminals, *ignored) if item not in patterns]:
        raise SkeletaError(
            f"cannot convert the grammar: it has no pattern for {format_symbol_list(missing)}"
        )
    expander = _TokenExpander(grammar, patterns, ignored)
    notes = list(expander.iter_notes(is_lalr=is_lalr))
    return TokenExpansion(expander.build_grammar(), notes)


class _TokenExpander:
    def __init__(
        self, grammar: Grammar, patterns: Mapping[Terminal, str], ignored: list[Terminal]
    ) -> None:
        self._patterns, self._ignored, self._tokens = patterns, ignored, grammar.terminals
        analyzer = PatternConverter(ExpressionBuilder(Grammar(grammar.start, ())))
        self._matchers = {
            terminal: analyzer.convert_pattern(patterns[terminal], terminal.word).matcher
            for terminal in (*self._tokens, *ignored)
        }
        self._edges = {
            terminal: compute_token_edges(matcher) if matcher else TokenEdges()
            for terminal, matcher in self._matchers.items()
        }
        self._runs = [item for item in ignored if _is_character_run(self._matchers[item])]
        self._terminators = {
            terminal: ranges for terminal in ignored if (ranges := self._find_terminator(terminal))
        }
        self._grammar = require_separators(grammar, self._edges) if ignored else grammar

    def _find_terminator(self, comment: Terminal) -> Ranges:
        """Return the characters that end a line comment, if they only start ignored runs."""
        edges = self._edges[comment]
        others = (self._edges[item] for item in self._edges if item not in self._runs)
        if comment in self._runs or edges.possible_extensions != edges.certain_extensions:
            return ()
        if not all(map(edges.absorbs_start, others)):
            return ()
        run_characters = merge_ranges(i for run in self._runs for i in self._edges[run].first)
        return subtract_ranges(run_characters, edges.certain_extensions)

    def build_grammar(self) -> Grammar:
        grammar = self._grammar
        builder = ExpressionBuilder(grammar)
        converter = PatternConverter(builder)

        def convert_terminal(terminal: Terminal) -> Rhs:
            return converter.convert_pattern(self._patterns[terminal], terminal.word).rhs

        items, final_comments = [], []
        for terminal in self._ignored:
            if terminal in self._runs:  # A repetition of `X+` would be ambiguous.
                items.append(converter.build_class(self._edges[terminal].first))
            elif terminator := self._terminators.get(terminal):
                final_comments.append(convert_terminal(terminal))
                items.append(final_comments[-1] + converter.build_class(terminator))
            else:
                items.append(convert_terminal(terminal))
        expansions: dict[Symbol, Rhs] = {}
        ignored: Rhs = ()
        if items:
            choice = builder.build_group(items)
            expansions[SEPARATOR] = (builder.wrap_expression(choice),)
            ignored = (add_rule(builder, "ignored", builder.build_repetition(choice, 0, None)),)
        for terminal in self._tokens:
            rhs = convert_terminal(terminal)
            if TERMINAL_NAME.fullmatch(terminal.word) and self._patterns[terminal] != terminal.word:
                rhs = (add_rule(builder, terminal.word, rhs),)
            expansions[terminal] = (builder.wrap_expression(rhs + ignored),)
        for name in grammar.nonterminals:
            builder.rules[name] = [
                tuple([part for symbol in rhs for part in expansions.get(symbol, (symbol,))])
                for rhs in builder.rules[name]
            ]
        if not ignored:
            return builder.build_grammar(grammar.start)
        ending = builder.build_group([*final_comments, ()])
        return builder.build_grammar(add_rule(builder, "root", (*ignored, grammar.start, *ending)))

    def iter_notes(self, *, is_lalr: bool) -> Iterator[str]:
        """Yield a note for each kind of restriction of Lark's lexer that the rules lack."""
        if names := [item.word for item, matcher in self._matchers.items() if not matcher]:
            yield (
                "cannot express the lookarounds, anchors or backtracking of"
                f" {format_symbol_list(names)}, {_CONSEQUENCE}"
            )
        grammar = trim_grammar(self._grammar, [self._grammar.start])
        pairs = [*iter_absorbing_pairs(grammar, self._edges), *self._iter_ignored_pairs()]
        if text := _format_pairs((pair for pair in pairs if self._has_matchers(pair)), "before"):
            yield f"cannot express where a token ends without a lexer, for {text}, {_CONSEQUENCE}"
        if is_lalr and (text := _format_pairs(self._iter_competing_pairs(), "or")):
            yield f"cannot express how the LALR lexer chooses {text}, {_CONSEQUENCE}"

    def _has_matchers(self, terminals: Iterable[Terminal]) -> bool:
        return all(self._matchers[terminal] for terminal in terminals)

    def _iter_ignored_pairs(self) -> Iterator[tuple[Terminal, Terminal]]:
        """Yield the pairs with an ignored terminal in which the first may absorb the second."""
        pairs = (*product(self._edges, self._ignored), *product(self._ignored, self._tokens))
        for left, right in pairs:
            edges, following = self._edges[left], self._edges[right]
            if left in self._terminators or not edges.may_absorb_start(following):
                continue
            # The remainder of a run is a run, so it does not matter how much of it is absorbed.
            overlap = intersect_ranges(edges.possible_extensions, following.first)
            is_harmless = (
                left not in self._tokens and right in self._runs and right not in self._tokens
            )
            if not is_harmless or subtract_ranges(overlap, edges.certain_extensions):
                yield left, right

    def _iter_competing_pairs(self) -> Iterator[tuple[Terminal, Terminal]]:
        for first, second in combinations(self._edges, 2):
            matchers = self._matchers[first], self._matchers[second]
            if matchers[0] and matchers[1] and matchers[0].can_compete(matchers[1]):
                yield first, second
        yield from ((item, item) for item in self._ignored if item in self._tokens)


def _is_character_run(matcher: TokenMatcher | None) -> bool:
    """Return whether the texts of `matcher` are those of `[...]` or of `[...]+`."""
    if matcher is None or matcher.final_states != matcher.transitions.keys() - {0}:
        return False
    classes = {matcher.collect_characters(state) for state in matcher.final_states}
    return classes in ({()}, {matcher.collect_characters(0)})


def _format_pairs(pairs: Iterable[tuple[Terminal, Terminal]], conjunction: str) -> str:
    return format_list(
        f"{format_source_text(left.word)} {conjunction} {format_source_text(right.word)}"
        for left, right in dict.fromkeys(pairs)
    )
