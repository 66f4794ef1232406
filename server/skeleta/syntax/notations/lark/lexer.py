"""Splits a Lark grammar into statements of tokens, with the patterns of `lark.load_grammar`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skeleta.syntax.source_map import Comment
from skeleta.text.lines import LineIndex
from skeleta.text.span import Span

RULE_NAME = re.compile(r"_?[a-z][_a-z0-9]*")
TERMINAL_NAME = re.compile(r"_?[A-Z][_A-Z0-9]*")

_TOKEN = re.compile(
    rf"""[ \t]*+(?:
      (?P<rule>{RULE_NAME.pattern})
    | (?P<terminal>{TERMINAL_NAME.pattern})
    | (?P<string>"(?:\\["\\]|[^"\r\n])*+"i?)
    | (?P<comment>(?://|\#)[^\r\n]*)
    | (?P<newline>[\r\n]\s*)
    | (?P<regexp>/(?:\\[/\\]|[^/])*+/[imslux]*)
    | (?P<number>[+-]?[0-9]+)
    | (?P<modifiers>(?:!\??|\?!?)(?=[_a-z]))
    | (?P<punctuation>->|\.\.|[()\[\]{{}}:,|.~+*?])
    | (?P<directive>%[a-z]+)
    | (?P<continuation>\\[ ]*(?:\r\n|\r|\n))
    | (?P<invalid>\\["/\\]|.)  # An escaped delimiter must not start another scan.
    | \Z
    )""",
    re.VERBOSE,
)


class LarkToken(NamedTuple):
    """`kind` is a group name of the token pattern, `end`, or for punctuation its own text."""

    kind: str
    text: str
    span: Span


def iter_statement_tokens(text: str, comments: list[Comment]) -> Iterator[list[LarkToken]]:
    """Yield the tokens of each statement, and append to `comments`.

    A statement ends with its line, unless the next token is `|`.
    """
    line_index = LineIndex(text)
    tokens: list[LarkToken] = []
    is_line_start = True
    offset = 0
    while (match := _TOKEN.match(text, offset)) and (kind := match.lastgroup):
        start, offset = match.span(kind)
        if kind in ("newline", "continuation"):
            is_line_start = is_line_start or kind == "newline"
            continue
        source = match[kind]
        span = line_index.get_span(start, offset)
        if kind == "regexp" and span.line != span.end_line and "x" not in source.rpartition("/")[2]:
            kind, source, offset = "invalid", "/", start + 1  # The following lines are still read.
            span = line_index.get_span(start, offset)
        if kind == "comment":
            marker = "#" if source[0] == "#" else "//"
            comments.append(Comment(span, source[len(marker) :], marker, is_line_start))
            continue
        if is_line_start and tokens and source != "|":
            yield tokens
            tokens = []
        is_line_start = False
        tokens.append(LarkToken(source if kind == "punctuation" else kind, source, span))
    if tokens:
        yield tokens
