"""Scanning of one statement: its lines, its tokens, and its evidence about the file's dialect.

Spans count lines from the first line of the statement, so an edit elsewhere does not change them.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from skeleta.grammar import Rule
from skeleta.syntax.notations.nltk.parser.lexer import (
    ANGLE_BRACKET_NAME,
    ARROW_PATTERN,
    SourceToken,
    StatementKind,
    StatementStructure,
    TokenKind,
    get_indentation,
    parse_token_kinds,
    tokenize_first_line,
    tokenize_line,
)
from skeleta.syntax.notations.nltk.parser.weight_literals import is_ambiguous_weight
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.span import Span


class DialectFeature(Enum):
    """A property of a statement that is evidence about the dialect of its file."""

    RULE = auto()
    COLUMNS = auto()
    HEADER = auto()
    ANGLE_BRACKETS = auto()
    QUOTED = auto()
    WEIGHT = auto()
    AMBIGUOUS_WEIGHT = auto()
    """A weight that could be unquoted terminals, such as `( 1 )`."""
    COLON_WEIGHT = auto()
    """A weight as in `soup:0.75`."""
    LEADING_INTEGER = auto()
    """An integer before the left-hand side of a rule with an arrow: a rule number or a weight."""
    LEADING_DECIMAL = auto()
    NUMBER = auto()
    """An unbracketed number on the right-hand side."""
    SEMICOLON = auto()


type DialectFeatures = frozenset[DialectFeature]

type Spelling = frozenset[object]
"""Identifies the arrow, the brackets of names, and the forms and positions of weights on a line.

Lines with equal spellings have the same kinds of deviations, and numbers with the same roles.
"""


class StatementTokens(NamedTuple):
    """A tokenized statement.

    Attributes:
        tokens: The tokens other than `trivia`.
        trivia: The comments and line continuations.
        structure: None if the tokens form no valid statement.
        line_count: The number of lines, including blank and comment lines within the statement.
    """

    tokens: tuple[SourceToken, ...]
    trivia: tuple[SourceToken, ...]
    structure: StatementStructure | None
    line_count: int

    @property
    def span(self) -> Span:
        """The span from the first token to the last."""
        return self.tokens[0].span.extend_to(self.tokens[-1].span)

    def find_line_continuation(self, row: int) -> SourceToken | None:
        """Return the backslash at the end of line `row` of the statement, if there is one."""
        for token in self.trivia:
            if token.kind is TokenKind.CONTINUATION and token.span.line == row:
                return token
        return None


class ScannedStatement(NamedTuple):
    """A statement before the dialect is known.

    Attributes:
        lhs_text: The left-hand side as written, or "" if the statement is not a rule.
        features: The evidence about the dialect.
        rules: The rules, if the fast path read the statement. Otherwise empty.
        syntax: The tokens, if the fast path did not read the statement. Otherwise None.
        spelling: Set if the fast path read the statement and it is not in NLTK's strict notation.
    """

    lhs_text: str
    features: DialectFeatures
    rules: tuple[Rule, ...]
    syntax: StatementTokens | None
    spelling: Spelling | None = None

    @property
    def line_count(self) -> int:
        return self.syntax.line_count if self.syntax else 1

    @property
    def is_strict(self) -> bool:
        """Whether the fast path read the statement as NLTK's strict notation."""
        return not self.syntax and not self.spelling


NO_STATEMENT = ScannedStatement("", frozenset(), (), None)
"""The placeholder for a line on which no statement starts."""

LEADING_INTEGER = re.compile(r"[(\[]?(\d{1,18})[.):\]]?")
"""Matches `1`, `1.`, `1)`, `1:`, `(1)` and `[1]`."""

_TRIVIA_LINE = re.compile(
    rf"[\s{INVISIBLE_CHARACTERS}]*+(?:$|(?P<marker>#|//|--(?!-?>)(?!\S*\s*{ARROW_PATTERN})))"
)
_CONTINUATION_LINE = re.compile(rf"\s*+(?:\||;\s*(?:$|#|//)|{ARROW_PATTERN})")
_INVALID_LHS = re.compile(
    r"""
      \w[\[({]\W?\w | \w/\?              # Features or arguments
    | ^(?!'\w+$)["'](?!["']?$)           # A string, but not `'S` or a treebank's quote tag
    | ^\[.+\]$ | \"\"\" | ''' | [\x00-\x1f] | ^%start$
    """,
    re.VERBOSE,
)
_LIST_MARKER = re.compile(r"\d+\.|\(\d+\)")


def is_trivia_line(line: str) -> bool:
    """Return whether `line` is blank or a comment."""
    return _TRIVIA_LINE.match(line) is not None


def is_comment_line(line: str) -> bool:
    """Return whether `line` contains only a comment."""
    match = _TRIVIA_LINE.match(line)
    return match is not None and match["marker"] is not None


def is_continuation_line(line: str) -> bool:
    """Return whether `line` starts with a bar or an arrow, or contains only `;`."""
    return _CONTINUATION_LINE.match(line) is not None


def parse_statement(lines: Sequence[str], first_line: int) -> StatementTokens:
    """Tokenize and parse the statement that starts at index `first_line` of `lines`."""
    tokens: list[SourceToken] = []
    trivia: list[SourceToken] = []
    has_arrow = False
    next_line: int | None = first_line
    while next_line is not None:
        last_line, line_tokens = _tokenize_logical_line(lines, first_line, next_line)
        has_backslash = False
        for index, token in enumerate(line_tokens):
            if token.kind is TokenKind.COMMENT or token.kind is TokenKind.CONTINUATION:
                has_backslash = has_backslash or token.kind is TokenKind.CONTINUATION
                trivia.append(token)
            elif token.kind is TokenKind.ARROW and has_arrow:
                # An arrow at the start of a line separates alternatives. Elsewhere it is a symbol.
                tokens.append(token._replace(kind=TokenKind.SYMBOL if index else TokenKind.BAR))
            else:
                has_arrow = has_arrow or token.kind is TokenKind.ARROW
                tokens.append(token)
        next_line = _find_continuation_line(lines, first_line, last_line, tokens, has_backslash)
    structure = parse_token_kinds(tuple(token.kind for token in tokens))
    if structure and not _has_valid_lhs(tokens, structure):
        structure = None
    return StatementTokens(tuple(tokens), tuple(trivia), structure, last_line - first_line + 1)


def _has_valid_lhs(tokens: Sequence[SourceToken], structure: StatementStructure) -> bool:
    if _INVALID_LHS.search(tokens[structure.name_index].text):
        return False
    has_prefix = structure.kind is StatementKind.RULE and structure.name_index > 0
    return has_prefix or not _LIST_MARKER.fullmatch(tokens[0].text)


def _tokenize_logical_line(
    lines: Sequence[str], first_line: int, line: int
) -> tuple[int, list[SourceToken]]:
    """Tokenize `lines[line]`. As in NLTK, a backslash continues a string onto the next line.

    Returns:
        The index of the last line that was consumed, and the tokens.
    """
    if line == first_line:
        tokens = list(tokenize_first_line(lines[line]))
    else:
        tokens = list(tokenize_line(lines[line], line - first_line))
    while lines[line].rstrip().endswith("\\") and line + 1 < len(lines):
        open_quote = next((token for token in tokens if token.kind is TokenKind.OPEN_QUOTE), None)
        if open_quote is None or open_quote.text[0] not in "'\"":
            break
        next_text = lines[line + 1]
        end_column = next_text.find(open_quote.text[0]) + 1
        if not end_column or is_trivia_line(next_text):
            break
        first_part = lines[line][open_quote.span.column :].rstrip().removesuffix("\\").rstrip()
        line += 1
        row = line - first_line
        string = SourceToken(
            TokenKind.STRING,
            f"{first_part} {next_text[:end_column].lstrip()}",
            Span(*open_quote.span.start, row, end_column),
        )
        tokens[tokens.index(open_quote) :] = [string, *tokenize_line(next_text, row, end_column)]
    return line, tokens


def _find_continuation_line(
    lines: Sequence[str],
    first_line: int,
    last_line: int,
    tokens: Sequence[SourceToken],
    has_backslash: bool,
) -> int | None:
    """Return the index of the line after `last_line` that continues the statement, if any."""
    for line in range(last_line + 1, len(lines)):
        text = lines[line]
        if is_trivia_line(text):
            has_backslash = has_backslash and bool(text.strip())
            continue
        if has_backslash:
            return line
        if not tokens or tokens[0].kind in (TokenKind.START, TokenKind.HEADER):
            return None
        if is_continuation_line(text):
            return line
        expects_rhs = tokens[-1].kind in (TokenKind.BAR, TokenKind.ARROW) and line == last_line + 1
        return line if expects_rhs and _has_hanging_indent(text, lines[first_line]) else None
    return None


def _has_hanging_indent(text: str, first_text: str) -> bool:
    """Return whether `text` is indented more than `first_text` and does not start a statement."""
    if len(get_indentation(text)) <= len(get_indentation(first_text)):
        return False
    kinds = {token.kind for token in tokenize_first_line(text)}
    return kinds.isdisjoint((TokenKind.ARROW, TokenKind.START, TokenKind.HEADER))


def classify_statement(syntax: StatementTokens) -> ScannedStatement:
    """Return the left-hand side and the dialect features of a tokenized statement."""
    tokens, structure = syntax.tokens, syntax.structure
    features: set[DialectFeature] = set()
    lhs_text = ""
    if structure is None:
        # Even an invalid statement shows that the file quotes its terminals.
        if any(token.kind is TokenKind.STRING for token in tokens[1:3]):
            features.add(DialectFeature.QUOTED)
    elif structure.kind is StatementKind.DIRECTIVE:
        if tokens[0].kind is TokenKind.HEADER:
            features.add(DialectFeature.HEADER)
    else:
        lhs_text = tokens[structure.name_index].text
        features = collect_rule_features(tokens, structure)
    return ScannedStatement(lhs_text, frozenset(features), (), syntax)


def collect_rule_features(
    tokens: Sequence[SourceToken], structure: StatementStructure
) -> set[DialectFeature]:
    """Return the dialect features of a rule statement."""
    if structure.kind is StatementKind.COLUMNS:
        features = {DialectFeature.COLUMNS, DialectFeature.WEIGHT}
    elif not structure.name_index:
        features = {DialectFeature.RULE}
    elif LEADING_INTEGER.fullmatch(tokens[0].text):
        features = {DialectFeature.RULE, DialectFeature.LEADING_INTEGER}
    else:
        features = {DialectFeature.RULE, DialectFeature.LEADING_DECIMAL}
    if ANGLE_BRACKET_NAME.fullmatch(tokens[structure.name_index].text):
        features.add(DialectFeature.ANGLE_BRACKETS)
    if tokens[-1].kind is TokenKind.SEMICOLON:
        features.add(DialectFeature.SEMICOLON)
    for token in tokens[structure.name_index + 1 :]:
        if token.kind is TokenKind.STRING:
            features.add(DialectFeature.QUOTED)
        elif token.kind is TokenKind.NUMBER:
            features.add(DialectFeature.NUMBER)
        elif token.kind is TokenKind.WEIGHT and is_ambiguous_weight(token.text):
            features.add(DialectFeature.AMBIGUOUS_WEIGHT)
        elif token.kind is TokenKind.WEIGHT:
            features.add(DialectFeature.WEIGHT)
            if token.text[0] == ":":
                features.add(DialectFeature.COLON_WEIGHT)
    return features
