"""The spelling conventions of a file, inferred from a sample of its statements."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from skeleta.syntax.notations.nltk.parser.deviations import DeviationKind
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import TokenKind, tokenize_line
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement
from skeleta.syntax.notations.nltk.parser.statement import DialectFeature

_SAMPLE_STATEMENT_COUNT = 15
_SAMPLE_TOKEN_COUNT = 50
_MAX_SAMPLE_ALTERNATIVES = 1000
"""A longer line on the fast path has the default style, and is too expensive to tokenize."""


class Style(NamedTuple):
    """The most common spelling of each construct.

    Attributes:
        arrow: The arrow of a rule.
        quote: The ASCII quote character of terminals.
        epsilon: The spelling of an empty alternative, which may be "".
        terminator: The `;` that ends a statement with the space before it, or "".
        column_separator: The whitespace between the columns of `1 S NP VP`.
        has_leading_weights: Whether a weight precedes the left-hand side.
        weight_template: A format string with the delimiters of a weight.
        has_fractions: Whether some weights are written as `1/3`.
        has_percentages: Whether all weights are written as `50%`.
    """

    arrow: str
    quote: str
    epsilon: str
    terminator: str
    column_separator: str
    has_leading_weights: bool
    weight_template: str
    has_fractions: bool
    has_percentages: bool


def infer_style(parse_state: NltkParse) -> Style:
    has_columns = parse_state.dialect.has_column_rules
    feature = DialectFeature.COLUMNS if has_columns else DialectFeature.RULE
    statements = [
        parse_state.resolve_statement(line)
        for line in _sample_statement_lines(parse_state, feature)
        if len(parse_state.statements[line].rules) < _MAX_SAMPLE_ALTERNATIVES
    ]
    tokens = [token for statement in statements for token in statement.syntax.tokens]
    weights = [
        alternative.weight.text
        for statement in statements
        for alternative in statement.valid_alternatives
        if alternative.weight
    ]
    epsilons = (
        occurrence.text
        for _, deviations in parse_state.iter_deviations()
        for occurrence in deviations.occurrences
        if occurrence.kind is DeviationKind.EPSILON
    )
    first_rule_line = parse_state.lines[next(parse_state.iter_rule_lines(), 0)]
    return Style(
        arrow=_find_mode((token.text for token in tokens if token.kind is TokenKind.ARROW), "->"),
        quote=_find_mode(_iter_chosen_quotes(parse_state), "'"),
        epsilon=next(epsilons, ""),
        terminator=_find_mode(map(_get_terminator, statements), ""),
        column_separator="\t" if "\t" in first_rule_line else " ",
        has_leading_weights=_find_mode((item.has_leading_weight for item in statements), False),
        weight_template=_find_mode(map(_get_weight_template, weights), "[{}]"),
        has_fractions=any("/" in weight for weight in weights),
        has_percentages=bool(weights) and all("%" in weight for weight in weights),
    )


def _sample_statement_lines(parse_state: NltkParse, feature: DialectFeature) -> Iterator[int]:
    """Return the first lines of the first few statements that have `feature`."""
    statements = parse_state.statements
    lines = (line for line in parse_state.iter_rule_lines() if feature in statements[line].features)
    return islice(lines, _SAMPLE_STATEMENT_COUNT)


def _find_mode[T](values: Iterable[T], default: T) -> T:
    """Return the most common of `values`, or `default` if there are none."""
    return next((value for value, _ in Counter(values).most_common(1)), default)


def _iter_chosen_quotes(parse_state: NltkParse) -> Iterator[str]:
    """Yield the quote character of each sampled terminal that could have either kind."""
    for line in _sample_statement_lines(parse_state, DialectFeature.QUOTED):
        syntax = parse_state.statements[line].syntax
        tokens = syntax.tokens if syntax else tokenize_line(parse_state.lines[line])
        for kind, text, _ in islice(tokens, _SAMPLE_TOKEN_COUNT):
            if kind is TokenKind.STRING and text[0] in "'\"" and set("'\"").isdisjoint(text[1:-1]):
                yield text[0]


def _get_terminator(statement: ResolvedStatement) -> str:
    if statement.terminator is None:
        return ""
    is_adjacent = statement.syntax.tokens[-2].span.end == statement.terminator.span.start
    return ";" if is_adjacent else " ;"


def _get_weight_template(weight: str) -> str:
    return weight.replace(weight.strip("[]();: \t"), "{}", 1)
