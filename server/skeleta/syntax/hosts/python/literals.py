"""Decoding Python's string literals into segments, and encoding text for them."""

import codecs
import re
from collections.abc import Iterator
from typing import NamedTuple

from skeleta.syntax.hosts.python.logical_lines import STRING_PATTERN
from skeleta.text.diff import Replacement
from skeleta.text.offset_map import Segment

_STRING_OR_COMMENT = re.compile(rf"#[^\r\n]*|([A-Za-z]*)({STRING_PATTERN})", re.DOTALL)
_LINE_END = r"(?P<line_end>\r\n|\r|\n)"
_ESCAPE = r"""\\(?:\r\n|[\r\n\\'"abfnrtv]|[0-7]{1,3}|x\w{2}|u\w{4}|U\w{8}|N\{[^}]*\})"""
_DOUBLED_BRACE = r"\{\{|\}\}"
_NON_BLANK_LINE_START = re.compile(r"(?<=\n)(?=[^\n])")
_LINE_REST = re.compile(r",?[ \t]*\r?\n")
_INDENTATION = re.compile(r"[\r\n]([ \t]*+)(?=[^\r\n])")


class StringLiteral(NamedTuple):
    """A string token, whose content is between the source offsets `start` and `end`.

    Attributes:
        prefix: The letters before `quote`, in lower case.
        margin: The indentation that all lines after the first have. Decoding removes it, and
            encoding adds it, so that a notation sees an unindented text.
    """

    start: int
    end: int
    prefix: str
    quote: str
    margin: str

    def iter_segments(self, source: str) -> Iterator[Segment]:
        """Yield the value without the margin, and without the indentation of the closing quotes."""
        patterns = [rf"{_LINE_END}(?:[ \t]*+\Z|{self.margin})?"]
        if "r" not in self.prefix:
            patterns.append(_ESCAPE)
        if "f" in self.prefix:
            patterns.append(_DOUBLED_BRACE)
        offset = self.start
        for match in re.compile("|".join(patterns)).finditer(source, self.start, self.end):
            if offset < match.start():
                yield Segment(source[offset : match.start()], offset, match.start())
            if match["line_end"]:
                yield Segment("\n", *match.span("line_end"))
            elif character := _decode_escape(match[0]):
                yield Segment(character, *match.span())
            offset = match.end()
        if offset < self.end:
            yield Segment(source[offset : self.end], offset, self.end)

    def escape_text(self, text: str, *, escapes_all_quotes: bool) -> str:
        """Return the spelling of `text` in this literal, without margins.

        A raw literal has no spelling for some texts, so the caller must read the result back.
        """
        if "f" in self.prefix:
            text = text.replace("{", "{{").replace("}", "}}")
        if "r" in self.prefix:
            return text
        is_multiline = len(self.quote) > 1
        text = text.replace("\\", "\\\\").replace("\r", "\\r").replace("\0", "\\x00")
        if escapes_all_quotes or not is_multiline:
            text = text.replace(self.quote[0], f"\\{self.quote[0]}")
        return text if is_multiline else text.replace("\n", "\\n")

    def add_margins(self, source: str, replacement: Replacement) -> Replacement:
        """Return `replacement` so that each non-blank line that it affects has one margin."""
        start, end, text = replacement
        margin_length = len(self.margin)
        if self._is_margin_at(source, start - margin_length):
            start -= margin_length
            end = start if replacement.end == replacement.start else end
        line_break = "\n" if source[start - 1] in "\r\n" else ""
        text = _NON_BLANK_LINE_START.sub(self.margin, line_break + text)
        is_before_line = source[end - 1] in "\r\n"
        if not text.endswith("\n"):
            end += margin_length if self._is_margin_at(source, end) else 0
        elif not is_before_line and source[end] not in "\r\n":
            text += self.margin
        text = text.removeprefix(line_break)
        if text.startswith(self.margin) and source.startswith(self.margin, start, end):
            return Replacement(start + margin_length, end, text[margin_length:])
        return Replacement(start, end, text)

    def extend_deletion(self, source: str, replacement: Replacement) -> Replacement:
        """Return a deletion of the literal's line, if `replacement` leaves only quotes there."""
        if replacement != (self.start, self.end, ""):
            return replacement
        token_start = self.start - len(self.prefix) - len(self.quote)
        line_start = source.rfind("\n", 0, token_start) + 1
        line_rest = _LINE_REST.match(source, self.end + len(self.quote))
        if line_rest and source[line_start:token_start].isspace():
            return Replacement(line_start, line_rest.end(), "")
        return replacement

    def _is_margin_at(self, source: str, offset: int) -> bool:
        return (
            offset > self.start
            and source[offset - 1] in "\r\n"
            and source.startswith(self.margin, offset, self.end)
        )


def _decode_escape(escape: str) -> str:
    """Return the character of an escape or a doubled brace, or "" for a line continuation."""
    if escape[0] != "\\":
        return escape[0]
    if escape[1] in "\r\n":
        return ""
    if escape[1].isdigit():  # The codec warns of values above 0o377.
        return chr(int(escape[1:], 8))
    return codecs.decode(escape, "unicode_escape")


def iter_literals(source: str, offsets: range) -> Iterator[StringLiteral]:
    """Yield the adjacent literals that the string expression at `offsets` consists of."""
    for match in _STRING_OR_COMMENT.finditer(source, offsets.start, offsets.stop):
        if not (token := match[2]):
            continue
        quote = token[:3] if token.startswith(('"""', "'''")) else token[0]
        start, end = match.start(2) + len(quote), match.end(2) - len(quote)
        content = source[start:end].rstrip(" \t")
        margin = min(_INDENTATION.findall(content), key=len, default="")
        yield StringLiteral(start, end, match[1].lower(), quote, margin)
