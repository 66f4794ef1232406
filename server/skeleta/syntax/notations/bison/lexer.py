"""Splits a Bison file into tokens. Braced code is one token."""

import re
from enum import StrEnum
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic
from skeleta.syntax.ebnf.ast import make_syntax_error
from skeleta.syntax.source_map import Comment
from skeleta.text.lines import LineIndex
from skeleta.text.span import Span

NAME_PATTERN = re.compile(r"[.A-Za-z_][-.A-Za-z_0-9]*")


class BisonTokenKind(StrEnum):
    """The values are the group names of `_TOKEN`."""

    HEAD = "head"
    """A name that a colon follows, perhaps after a bracketed name. It starts a rule."""
    NAME = "name"
    CHARACTER = "character"
    STRING = "string"
    NUMBER = "number"
    TAG = "tag"
    LABEL = "label"
    """A bracketed name, by which actions refer to the preceding symbol."""
    CODE = "code"
    PROLOGUE = "prologue"
    DIRECTIVE = "directive"
    SEPARATOR = "separator"
    PUNCTUATION = "punctuation"
    INVALID = "invalid"
    END = "end"


class BisonToken(NamedTuple):
    kind: BisonTokenKind
    text: str
    span: Span
    offset: int


_KINDS = {kind.value: kind for kind in BisonTokenKind}
_GAP = r"(?:\s|/\*(?s:.*?)\*/|//[^\r\n]*)*+"
_STRING = r'"(?:[^"\\\r\n]|\\.)*+"'
_LABEL = rf"\[\s*{NAME_PATTERN.pattern}\s*\]"
_TOKEN = re.compile(
    rf"""[\s,]*+(?:
      (?P<string>{_STRING}|_\({_STRING}\))
    | (?P<head>(?>{NAME_PATTERN.pattern})(?={_GAP}(?:{_LABEL}{_GAP})?:))
    | (?P<name>{NAME_PATTERN.pattern})
    | (?P<punctuation>[:|;=])
    | (?P<code>\{{|%\?\s*\{{)
    | (?P<character>'(?:[^'\\\r\n]|\\.)*+')
    | (?P<comment>//[^\r\n]*|/\*(?s:.*?)\*/)
    | (?P<separator>%%)
    | (?P<prologue>%\{{)
    | (?P<directive>%[-A-Za-z_0-9]+|%[<>=])
    | (?P<number>0[xX][0-9A-Fa-f]+|[0-9]+)
    | (?P<label>{_LABEL})
    | (?P<tag><)
    | (?P<line>(?<![^\r\n])\#line[ ][0-9]+[^\r\n]*)
    | (?P<invalid>["'][^\r\n]*|/\*|.)
    | (?P<end>\Z)
    )""",
    re.VERBOSE,
)
_CODE_LITERAL = r"""
    "(?:[^"\\\r\n]|\\(?s:\r\n|.))*+" | '(?:[^'\\\r\n]|\\(?s:\r\n|.))*+'
    | //(?:[^\\\r\n]|\\(?s:\r\n|.))*+ | /\*(?s:.*?)(?:\*/|\Z)
"""
# Each pattern skips to the next bracket that is outside literals and comments, or to a stray quote.
_BRACE = re.compile(
    rf"""(?:[^{{}}"'/<%]++|{_CODE_LITERAL}|/|<<|<(?!%)|%(?!>))*+(?:(\{{|<%)|(\}}|%>)|["'])""",
    re.VERBOSE,
)
_PROLOGUE_END = re.compile(
    rf"""(?:[^"'/%]++|{_CODE_LITERAL}|/|%(?!\}}))*+(?:(?!)()|(%\}})|["'])""", re.VERBOSE
)
_ANGLE_BRACKET = re.compile(r"(?:->|[^<>\r\n])*+(?:(<)|(>))")
_BRACKET_PATTERNS = {
    BisonTokenKind.CODE: (_BRACE, "}"),
    BisonTokenKind.PROLOGUE: (_PROLOGUE_END, "%}"),
    BisonTokenKind.TAG: (_ANGLE_BRACKET, ">"),
}
_LINE_END = re.compile(r"[\r\n]")
_RESUMPTION = re.compile(rf"(?:\r\n?|\n)(?:[ \t]*[|;]|%[%a-z]|{NAME_PATTERN.pattern}[ \t]*:)|\Z")
"""Where reading continues after an opening bracket that is never closed."""

_MAX_UNCLOSED_BRACKETS = 20
"""Each costs a scan to the end of the text or line, so further ones extend to that end."""


class BisonLexer:
    """Has one token of lookahead. `comments` and `errors` grow as it advances.

    Attributes:
        token: The next token.
        previous: The token that `consume_token` returned last.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.line_index = LineIndex(text)
        self.comments: list[Comment] = []
        self.errors: list[Diagnostic] = []
        self._unclosed_count = 0
        self.previous = self.token = self._scan_token(0)

    def consume_token(self) -> BisonToken:
        """Consume and return `token`."""
        token = self.previous = self.token
        self.token = self._scan_token(token.offset + len(token.text))
        return token

    def seek(self, offset: int) -> None:
        """Continue with the token at `offset`."""
        self.token = self._scan_token(offset)

    def accept(self, punctuation: str) -> BisonToken | None:
        return self.consume_token() if self.token.text == punctuation else None

    def report_error(self, message: str, span: Span) -> None:
        self.errors.append(make_syntax_error(message, span))

    def _scan_token(self, offset: int) -> BisonToken:
        while True:
            match = _TOKEN.match(self.text, offset)
            assert match is not None and match.lastgroup is not None
            start, offset = match.span(match.lastgroup)
            if match.lastgroup == "comment":
                self._record_comment(start, offset)
            elif match.lastgroup != "line":
                break
        kind = _KINDS[match.lastgroup]
        if kind in _BRACKET_PATTERNS:
            offset = self._find_closing_bracket(kind, start, offset)
        elif match["invalid"] == "/*":
            self.report_error("this comment has no `*/`", self.line_index.get_span(start, offset))
            kind, start, offset = BisonTokenKind.END, len(self.text), len(self.text)
        span = self.line_index.get_span(start, offset)
        return BisonToken(kind, self.text[start:offset], span, start)

    def _record_comment(self, start: int, end: int) -> None:
        span = self.line_index.get_span(start, end)
        marker = self.text[start : start + 2]
        text = self.text[start + 2 : end]
        is_own_line = not self.text[start - span.column : start].strip()
        self.comments.append(Comment(span, text, marker, is_own_line))

    def _find_line_end(self, offset: int) -> int:
        line_end = _LINE_END.search(self.text, offset)
        return line_end.start() if line_end else len(self.text)

    def _find_closing_bracket(self, kind: BisonTokenKind, start: int, opening_end: int) -> int:
        """Return the offset after the bracket that closes the one at `start`."""
        pattern, closing = _BRACKET_PATTERNS[kind]
        depth, offset = 1, opening_end
        stray_quote_offsets = []
        while depth and (match := pattern.match(self.text, offset)):
            offset = match.end()
            if match.lastindex is None:
                stray_quote_offsets.append(offset - 1)
                if len(stray_quote_offsets) > _MAX_UNCLOSED_BRACKETS:
                    offset = self._find_line_end(offset)
            else:
                depth += 1 if match.lastindex == 1 else -1
        if not depth:
            for quote_offset in stray_quote_offsets[:1]:
                span = self.line_index.get_span(quote_offset, quote_offset + 1)
                self.report_error("this quote is not closed on its line", span)
            return offset
        opening = self.text[start:opening_end]
        span = self.line_index.get_span(start, opening_end)
        self.report_error(f"this `{opening}` has no matching `{closing}`", span)
        self._unclosed_count += 1
        if kind is BisonTokenKind.TAG:
            is_frequent = self._unclosed_count >= _MAX_UNCLOSED_BRACKETS
            return self._find_line_end(opening_end) if is_frequent else opening_end
        resumption = _RESUMPTION.search(self.text, opening_end)
        assert resumption is not None
        return (
            resumption.start() if self._unclosed_count < _MAX_UNCLOSED_BRACKETS else len(self.text)
        )
