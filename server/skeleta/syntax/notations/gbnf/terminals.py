"""Parses the strings and character classes of GBNF, with the escapes of llama.cpp."""

import re
import sys

from skeleta.grammar.characters import complement_ranges, merge_ranges
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span

_CHARACTER_PATTERN = r"\\(?:x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|U[0-9A-Fa-f]{8}|.)|."
_CHARACTER = re.compile(_CHARACTER_PATTERN, re.DOTALL)
_CLASS_MEMBER = re.compile(rf"({_CHARACTER_PATTERN})(?:-({_CHARACTER_PATTERN}))?", re.DOTALL)
_CHARACTER_BY_ESCAPE = {"t": "\t", "r": "\r", "n": "\n"} | {item: item for item in '\\"[]-'}
_DIGIT_COUNT_BY_ESCAPE = {"x": 2, "u": 4, "U": 8}
_CLASS_BY_ESCAPE = {"d": "0-9", "w": "a-zA-Z0-9_", "s": r" \t\n\r"}


def parse_literal(source: str, span: Span) -> ast.Literal:
    text = source[1:-1]
    if "\\" in text:
        text = _CHARACTER.sub(lambda match: _parse_character(match[0], span), text)
    return ast.Literal(text, _escape_line_ends(source), span)


def parse_class(source: str, span: Span) -> ast.CharacterClass | ast.Literal:
    """Return the class `source`. As in llama.cpp, one without members is the empty string."""
    members = _CLASS_MEMBER.findall(source[1:-1].removeprefix("^"))
    if not members:
        return ast.Literal("", source, span)
    ranges = merge_ranges(
        (ord(_parse_character(first, span)), ord(_parse_character(last or first, span)))
        for first, last in members
    )
    if source.startswith("[^"):
        ranges = complement_ranges(ranges)
    if not ranges:
        raise StatementError(f"{format_source_text(source)} matches no character", span)
    return ast.CharacterClass(ranges, _escape_line_ends(source), span)


def _escape_line_ends(source: str) -> str:
    return source.replace("\n", "\\n").replace("\r", "\\r")


def _parse_character(source: str, span: Span) -> str:
    if len(source) == 1:
        return source
    letter = source[1]
    if len(source) > 2:
        if (code := int(source[2:], 16)) > sys.maxunicode:
            raise StatementError(f"`{source}` exceeds the last Unicode character", span)
        return chr(code)
    if letter in _CHARACTER_BY_ESCAPE:
        return _CHARACTER_BY_ESCAPE[letter]
    if letter in _DIGIT_COUNT_BY_ESCAPE:
        message = f"`{source}` requires {_DIGIT_COUNT_BY_ESCAPE[letter]} hexadecimal digits"
        raise StatementError(message, span)
    advice = r"the escapes are `\n`, `\r`, `\t`, `\\`, `\"`, `\[`, `\]` and `\xHH`"
    if letter in _CLASS_BY_ESCAPE:
        advice = f"write `[{_CLASS_BY_ESCAPE[letter]}]`"
    elif letter.isprintable() and not letter.isalnum():
        advice = f"write `{letter}` without the backslash"
    raise StatementError(f"unknown escape {format_source_text(source)}: {advice}", span)
