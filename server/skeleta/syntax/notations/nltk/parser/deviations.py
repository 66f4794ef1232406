"""Detection of the spellings in a statement that NLTK rejects or reads differently."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from skeleta.grammar.transform.fresh_names import EPSILON_NAMES
from skeleta.syntax.notations.nltk.names import NLTK_NAME_PATTERN, is_nltk_name
from skeleta.syntax.notations.nltk.parser.lexer import SourceToken, StatementKind, TokenKind
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedAlternative, ResolvedStatement
from skeleta.syntax.notations.nltk.parser.resolver import SymbolResolver, strip_angle_brackets
from skeleta.syntax.notations.nltk.parser.statement import LEADING_INTEGER
from skeleta.syntax.notations.nltk.parser.weight_literals import NLTK_WEIGHT, is_ambiguous_weight
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.span import Span

_INVISIBLE_CHARACTER = re.compile(f"[{INVISIBLE_CHARACTERS}]")
_DIGIT_CLASS = re.compile(r"\[\d{2,}\]")
_NLTK_RHS_TOKEN = rf"""{NLTK_NAME_PATTERN}|'[^']*'|"[^"]*"|\[[\d.]+\]|\|"""
_NLTK_RULE = re.compile(rf"\s*{NLTK_NAME_PATTERN}\s*->(?:\s*+(?:{_NLTK_RHS_TOKEN}))*+\s*")


class DeviationKind(Enum):
    """A kind of difference from NLTK's notation. Templates take the source text for `{}`.

    Attributes:
        template: Why NLTK does not read the file as skeleta does. The subject "it" is NLTK.
        assumption_template: If skeleta's reading is a guess, a description of that reading.
    """

    def __init__(self, template: str, assumption_template: str = "") -> None:
        self.template = template
        self.assumption_template = assumption_template

    ARROW = "its only arrow is `->`, not {}"
    UNSPACED_ARROW = "it needs a space before `->`"
    ANGLE_BRACKETS = "it has no angle brackets around names such as {}"
    NAME = "it does not allow the name {}"
    UNICODE_FORM = "{} is in a different Unicode normalization form from its definition"
    EPSILON = "it reads {} as a nonterminal; an empty alternative has no symbol"
    QUOTES = "it needs straight quotes around {}"
    WEIGHT = "it reads a weight only as a plain decimal in square brackets, not {}"
    COLUMNS = "it needs an arrow in each rule"
    LINE_BREAK = "a rule continues on the next line only after a `\\`"
    FINAL_CONTINUATION = "it drops a last rule that ends in `\\`"
    ISOLATED_CONTINUATION = "a `\\` needs a rule before it"
    TERMINATOR = "it has no `;` at the end of a rule"
    COMMENT = "it reads only comments that start with `#` and are on their own line"
    INNER_COMMENT = "it allows no comment line inside a rule"
    HEADER = "it does not read the header that it prints above a grammar"
    INVISIBLE_CHARACTER = "there is an invisible character here"

    EPSILON_WORD = "it does not read {} as empty", "{} is read as the empty alternative"
    RULE_NUMBER = "it has no rule numbers", "{} is read as a rule number, not as a weight"
    INTEGER_WEIGHT = "it allows nothing before a rule", "{} is read as a weight, not a rule number"
    AMBIGUOUS_WEIGHT = (
        "it reads a weight only as a plain decimal in square brackets",
        "{} is read as a weight, not as a terminal",
    )
    CHARACTER_CLASS = (
        "it does not read BNF with character classes",
        "{} is read as a weight, not as a character class",
    )
    RELATIVE_WEIGHTS = (
        "it needs weights that sum to 1",
        "the weights of a `.gr` file are read as relative, and scaled to sum to 1",
    )
    START_LINE = "it needs `%start` before the name", "{} is read as the start symbol"
    LEADING_BAR = (
        "it needs a `\\` before this line",
        "an arrow followed by a line that starts with `|` is read as an empty first alternative",
    )
    SEMICOLON_TERMINAL = (
        "it needs quotes around terminals",
        "a final `;` is read as a terminal, because some rules have none",
    )
    SINGLE_BAR = (
        "it needs quotes around terminals",
        "the only `|` in the file is read as a separator, not as a terminal",
    )


class DeviationOccurrence(NamedTuple):
    """One deviation, and the source `text` that its message quotes."""

    kind: DeviationKind
    span: Span
    text: str = ""

    @classmethod
    def from_token(cls, kind: DeviationKind, token: SourceToken) -> DeviationOccurrence:
        return cls(kind, token.span, token.text)


class StatementDeviations(NamedTuple):
    """The first deviation of each kind in a statement, and whether NLTK loads it regardless."""

    occurrences: tuple[DeviationOccurrence, ...]
    is_loadable: bool


type _TokenDeviation = tuple[DeviationKind, SourceToken]


def select_first_occurrences(
    occurrences: Iterable[DeviationOccurrence],
) -> list[DeviationOccurrence]:
    """Return the first of `occurrences` for each kind."""
    first_by_kind: dict[DeviationKind, DeviationOccurrence] = {}
    for occurrence in occurrences:
        first_by_kind.setdefault(occurrence.kind, occurrence)
    return list(first_by_kind.values())


def find_deviations(
    statement: ResolvedStatement, lines: Sequence[str], resolver: SymbolResolver
) -> StatementDeviations | None:
    """Return the deviations of `statement` other than unquoted terminals, or None if it has none.

    Args:
        statement: A statement. One with a syntax error has no deviations.
        lines: The lines of the statement, followed by the next line if there is one.
        resolver: The resolver of the file.
    """
    if statement.errors:
        return None
    token_deviations = [
        *_check_opening(statement),
        *_check_alternatives(statement, resolver),
        *_check_line_structure(statement, lines),
        *_check_invisible_characters(statement, lines),
    ]
    if not token_deviations:
        return None
    occurrences = (DeviationOccurrence.from_token(kind, token) for kind, token in token_deviations)
    first_occurrences = tuple(select_first_occurrences(occurrences))
    return StatementDeviations(first_occurrences, _is_loadable(statement, lines))


def _is_loadable(statement: ResolvedStatement, lines: Sequence[str]) -> bool:
    """Return whether NLTK reads the statement as some rule, without an error."""
    stripped_lines = map(str.strip, lines[: statement.syntax.line_count])
    logical_line = "\n".join(stripped_lines).replace("\\\n", " ")
    if statement.syntax.tokens[0].span.line or "\n" in logical_line:
        return False
    return _NLTK_RULE.fullmatch(logical_line.removesuffix("\\")) is not None


def _check_opening(statement: ResolvedStatement) -> Iterator[_TokenDeviation]:
    """Check the tokens before the right-hand side, and the terminator."""
    tokens = statement.syntax.tokens
    if tokens[0].kind is TokenKind.HEADER:
        yield DeviationKind.HEADER, tokens[0]._replace(span=statement.syntax.span)
    elif statement.kind is StatementKind.COLUMNS:
        yield DeviationKind.COLUMNS, tokens[0]._replace(span=statement.syntax.span)
    elif statement.kind is StatementKind.RULE:
        if statement.rule_number:
            yield DeviationKind.RULE_NUMBER, statement.rule_number
        arrow = tokens[statement.alternatives[0].token_indices.start - 1]
        if arrow.text != "->":
            yield DeviationKind.ARROW, arrow
        elif arrow.span.start == statement.name_token.span.end:
            yield DeviationKind.UNSPACED_ARROW, arrow
    elif len(tokens) == 1:
        yield DeviationKind.START_LINE, tokens[0]
    yield from _check_name(statement.name_token)
    if statement.terminator:
        yield DeviationKind.TERMINATOR, statement.terminator


def _check_name(token: SourceToken) -> Iterator[_TokenDeviation]:
    if not is_nltk_name(token.text):
        has_brackets = strip_angle_brackets(token.text) != token.text
        yield DeviationKind.ANGLE_BRACKETS if has_brackets else DeviationKind.NAME, token


def _check_alternatives(
    statement: ResolvedStatement, resolver: SymbolResolver
) -> Iterator[_TokenDeviation]:
    tokens = statement.syntax.tokens
    if len(statement.alternatives) > 1 and not (first := statement.alternatives[0]).token_indices:
        bar, row = tokens[first.token_indices.stop], first.body.line
        if bar.span.line > row and not statement.syntax.find_line_continuation(row):
            yield DeviationKind.LEADING_BAR, bar
    for index, alternative in enumerate(statement.alternatives):
        indices, symbol_tokens = alternative.token_indices, alternative.symbols
        if index and (separator := tokens[indices.start - 1]).text != "|":
            yield DeviationKind.LINE_BREAK, separator
        for symbol, token in zip(alternative.rule.rhs, symbol_tokens, strict=True):
            if isinstance(symbol, str):
                yield from _check_name(token)
                if resolver.find_canonical_name(token.text):
                    yield DeviationKind.UNICODE_FORM, token
            elif token.kind is TokenKind.STRING and token.text[0] not in "'\"":
                yield DeviationKind.QUOTES, token
        if alternative.weight:
            yield from _check_weight(statement, alternative, alternative.weight, resolver)
        if len(indices) != len(symbol_tokens):
            for token in tokens[indices.start : indices.stop]:
                if resolver.is_epsilon(token.text, is_standalone=not symbol_tokens):
                    is_certain = token.text in EPSILON_NAMES
                    yield DeviationKind.EPSILON if is_certain else DeviationKind.EPSILON_WORD, token


def _check_weight(
    statement: ResolvedStatement,
    alternative: ResolvedAlternative,
    weight: SourceToken,
    resolver: SymbolResolver,
) -> Iterator[_TokenDeviation]:
    if statement.has_leading_weight:
        is_integer = LEADING_INTEGER.fullmatch(weight.text) is not None
        is_probability = (alternative.rule.weight or 0) <= 1
        is_guess = statement.kind is StatementKind.RULE and is_integer and not is_probability
        yield DeviationKind.INTEGER_WEIGHT if is_guess else DeviationKind.WEIGHT, weight
    elif not NLTK_WEIGHT.fullmatch(weight.text):
        could_be_terminal = weight.kind is TokenKind.NUMBER or is_ambiguous_weight(weight.text)
        is_guess = could_be_terminal and resolver.dialect.has_unquoted_terminals
        yield DeviationKind.AMBIGUOUS_WEIGHT if is_guess else DeviationKind.WEIGHT, weight
    elif _DIGIT_CLASS.fullmatch(weight.text) and statement.syntax.tokens[1].text == "::=":
        yield DeviationKind.CHARACTER_CLASS, weight


def _check_line_structure(
    statement: ResolvedStatement, lines: Sequence[str]
) -> Iterator[_TokenDeviation]:
    """Check the comments, line breaks and line continuations."""
    tokens, trivia, _, line_count = statement.syntax
    if tokens[0].span.line:
        yield DeviationKind.ISOLATED_CONTINUATION, trivia[0]
    for token in trivia:
        if token.kind is TokenKind.COMMENT:
            yield DeviationKind.COMMENT, token
    if line_count > 1:
        continued_rows = {
            token.span.line for token in trivia if token.kind is TokenKind.CONTINUATION
        }
        for previous, token in pairwise(sorted([*tokens, *trivia], key=attrgetter("span"))):
            previous_row = previous.span.end_line
            if token.span.line > previous_row and previous_row not in continued_rows:
                yield DeviationKind.LINE_BREAK, token
            elif token.span.line > previous_row + 1:
                yield DeviationKind.INNER_COMMENT, token
    if backslash := statement.trailing_continuation:
        if len(lines) == line_count:
            yield DeviationKind.FINAL_CONTINUATION, backslash
        elif lines[line_count].strip():
            yield DeviationKind.INNER_COMMENT, backslash


def _check_invisible_characters(
    statement: ResolvedStatement, lines: Sequence[str]
) -> Iterator[_TokenDeviation]:
    """Report an invisible character if the statement has one outside its strings and comments."""
    tokens, trivia, _, line_count = statement.syntax
    spans = [
        Span(row, match.start(), row, match.end())
        for row in range(line_count)
        for match in _INVISIBLE_CHARACTER.finditer(lines[row])
    ]
    if spans:
        token_text = "".join(token.text for token in tokens + trivia)
        if len(spans) > len(_INVISIBLE_CHARACTER.findall(token_text)):
            yield DeviationKind.INVISIBLE_CHARACTER, SourceToken(TokenKind.SYMBOL, "", spans[0])
