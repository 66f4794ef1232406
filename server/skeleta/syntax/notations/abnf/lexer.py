"""Splits ABNF text into comments and the tokens of each statement.

Indentation is relative (RFC 5234, section 2.2), so rules can be copied from an RFC as they are. The
page headers and footers that such a copy contains are skipped.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.syntax.ebnf.builder import make_line_comment
from skeleta.syntax.source_map import Comment
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.span import Span

_TOKEN = re.compile(
    rf"""(?P<comment>;.*)
    | (?P<name>[^\W\d][\w-]*)
    | (?P<operator>=/?)
    | (?P<repeat>[0-9]*\*[0-9]*|[0-9]+(?![0-9\#]))
    | (?P<string>(?:%[siSI])?"[^"]*")
    | (?P<number>%[\w.-]*)
    | (?P<prose><[^>]*>)
    | (?P<punctuation>[/()\[\]])
    | (?P<invalid>::?=|<.*|'[^']*'|[0-9]*\#[0-9]*|[^\s{INVISIBLE_CHARACTERS}])""",
    re.VERBOSE,
)
_PAGE_MARGIN = re.compile(r"\f?(?:RFC \d+ {2,}[^=;]* \d{4}|\w[^=;]*  \[Page \d+\])\s*")


class Token(NamedTuple):
    """A token. `kind` is the name of a group of `_TOKEN`."""

    kind: str
    text: str
    span: Span


def split_statements(lines: Sequence[str]) -> tuple[list[list[Token]], list[Comment]]:
    """Return the tokens of each statement, and all comments.

    A line continues a statement if it is indented further, and does not start like a rule.
    """
    statements: list[list[Token]] = []
    comments = []
    margin = -1
    for index, line in enumerate(lines):
        if _PAGE_MARGIN.fullmatch(line):
            continue
        tokens = [
            Token(match.lastgroup or "", match[0], Span(index, match.start(), index, match.end()))
            for match in _TOKEN.finditer(line)
        ]
        if tokens and tokens[-1].kind == "comment":
            _, text, span = tokens.pop()
            comments.append(make_line_comment(text, span, lines))
        if not tokens:
            continue
        indentation = len(line[: tokens[0].span.column].lstrip(INVISIBLE_CHARACTERS).expandtabs())
        starts_rule = [token.kind for token in tokens[:2]] == ["name", "operator"]
        if statements and indentation > margin and not starts_rule:
            statements[-1] += tokens
        else:
            statements.append(tokens)
            margin = indentation
    return statements, comments
