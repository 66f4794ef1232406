"""The tokens and the structure of a statement, as `statement_syntax` defines them."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from skeleta.syntax.notations.nltk.parser.statement_syntax import (
    ANGLE_BRACKET_PATTERN,
    STATEMENT_PATTERN,
    TOKEN_PATTERNS,
)
from skeleta.syntax.notations.nltk.parser.statement_syntax import TokenKind as TokenKind
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.span import Span


class SourceToken(NamedTuple):
    """A token. The lines of `span` count from the first line of the statement."""

    kind: TokenKind
    text: str
    span: Span


class StatementKind(StrEnum):
    """The groups of `STATEMENT_PATTERN`."""

    RULE = "rule"
    COLUMNS = "columns"
    """A rule without an arrow, as in a `.gr` file: `1 S NP VP`."""
    DIRECTIVE = "directive"
    """A declaration of the start symbol."""


class StatementStructure(NamedTuple):
    """The token indices of a statement's parts. A weight or rule number can precede the name."""

    kind: StatementKind
    name_index: int
    alternatives: tuple[range, ...]


ARROW_PATTERN = f"(?:{TOKEN_PATTERNS[TokenKind.ARROW]})"
ANGLE_BRACKET_NAME = re.compile(ANGLE_BRACKET_PATTERN)

_STATEMENT = re.compile(STATEMENT_PATTERN)
_SPACE = rf"[\s{INVISIBLE_CHARACTERS}]*+"
_BODY_KINDS = [kind for kind in TokenKind if kind not in (TokenKind.START, TokenKind.HEADER)]
_TOKEN = re.compile(f"{_SPACE}(?:{'|'.join(f'({TOKEN_PATTERNS[kind]})' for kind in _BODY_KINDS)})")

_QUOTED_ARROW = rf"""'[^'\s]*?{ARROW_PATTERN}[^'\s]*'|"[^"\s]*?{ARROW_PATTERN}[^"\s]*\""""
_RULE_PREFIX = (
    rf"(?:({TOKEN_PATTERNS[TokenKind.NUMBER]}|\d++[):])|({TOKEN_PATTERNS[TokenKind.WEIGHT]}))\s++"
)
# Any text before the arrow is a name, even `''`. A name in NLTK's notation can itself contain `->`.
_LHS = rf"\w[\w/^<>-]*+(?=\s+->)|{ANGLE_BRACKET_PATTERN}|[^\s{INVISIBLE_CHARACTERS}]+?"
_STATEMENT_OPENINGS = (
    (re.compile(rf"{_SPACE}({TOKEN_PATTERNS[TokenKind.START]})"), (TokenKind.START,)),
    (
        re.compile(
            rf"{_SPACE}(?!{_QUOTED_ARROW})(?:{_RULE_PREFIX})??({_LHS}){_SPACE}({ARROW_PATTERN})"
        ),
        (TokenKind.NUMBER, TokenKind.WEIGHT, TokenKind.SYMBOL, TokenKind.ARROW),
    ),
    (
        re.compile(rf"{_SPACE}({TOKEN_PATTERNS[TokenKind.HEADER]})(\S+)\)"),
        (TokenKind.HEADER, TokenKind.SYMBOL),
    ),
)
"""The patterns that can open a statement, each with the token kind of each of its groups."""

_MAX_CACHED_TOKEN_COUNT = 100


def get_indentation(line: str) -> str:
    """Return the leading whitespace of `line`."""
    return line[: len(line) - len(line.lstrip())]


def tokenize_line(line: str, row: int = 0, column: int = 0) -> Iterator[SourceToken]:
    """Yield the tokens of `line` from `column`, with any comment. Their spans are on line `row`."""
    while match := _TOKEN.match(line, column):
        group = match.lastindex or 0
        start, column = match.span(group)
        yield SourceToken(_BODY_KINDS[group - 1], match[group], Span(row, start, row, column))


def tokenize_first_line(line: str) -> Iterator[SourceToken]:
    """Yield the tokens of the first `line` of a statement."""
    column = 0
    for pattern, kinds in _STATEMENT_OPENINGS:
        if match := pattern.match(line):
            for group, kind in enumerate(kinds, 1):
                if match[group]:
                    span = Span(0, match.start(group), 0, match.end(group))
                    yield SourceToken(kind, match[group], span)
            column = match.end()
            break
    yield from tokenize_line(line, 0, column)


def parse_token_kinds(kinds: tuple[TokenKind, ...]) -> StatementStructure | None:
    """Return the structure of a statement with tokens of these `kinds`, or None if invalid."""
    if len(kinds) <= _MAX_CACHED_TOKEN_COUNT:
        return _parse_structure_cached(kinds)
    return _parse_structure(kinds)


def _parse_structure(kinds: tuple[TokenKind, ...]) -> StatementStructure | None:
    if (match := _STATEMENT.fullmatch("".join(kinds))) is None:
        return None
    kind = StatementKind(match.lastgroup or "")
    if kind is StatementKind.DIRECTIVE:
        return StatementStructure(kind, 1, ())
    rhs_start = match.end(kind)
    bar_indices = [index for index, item in enumerate(kinds) if item is TokenKind.BAR]
    boundaries = pairwise([rhs_start - 1, *bar_indices, len(kinds)])
    alternatives = tuple(range(separator + 1, end) for separator, end in boundaries)
    name_index = rhs_start - 2 if kind is StatementKind.RULE else 1
    return StatementStructure(kind, name_index, alternatives)


_parse_structure_cached = lru_cache(maxsize=4096)(_parse_structure)
