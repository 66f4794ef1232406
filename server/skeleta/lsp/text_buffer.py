"""The server's copy of the text of an open file."""

import re

from lsprotocol import types

from skeleta.lsp.position_encoding import PositionEncoder
from skeleta.text.span import Position

_LINE_WITH_END = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class TextBuffer:
    """A list of lines with their line ends, so that a change copies only the lines it touches."""

    def __init__(self, text: str, encoder: PositionEncoder) -> None:
        self._lines: list[str] = _LINE_WITH_END.findall(text)
        self._encoder = encoder

    @property
    def text(self) -> str:
        return "".join(self._lines)

    def apply_change(self, change: types.TextDocumentContentChangeEvent) -> None:
        if isinstance(change, types.TextDocumentContentChangeWholeDocument):
            self._lines = _LINE_WITH_END.findall(change.text)
            return
        start, end = sorted(map(self._decode_position, (change.range.start, change.range.end)))
        # The previous line is split again too, because its CR and an inserted LF form one CRLF.
        first_line = max(start.line - 1, 0)
        prefix = "".join(self._lines[first_line : start.line])
        prefix += self._get_line(start.line)[: start.column]
        suffix = self._get_line(end.line)[end.column :]
        new_lines = _LINE_WITH_END.findall(prefix + change.text + suffix)
        self._lines[first_line : end.line + 1] = new_lines

    def _get_line(self, index: int) -> str:
        return self._lines[index] if index < len(self._lines) else ""

    def _decode_position(self, position: types.Position) -> Position:
        content = self._get_line(position.line).rstrip("\r\n")
        column = self._encoder.decode_column(content, position.character)
        return Position(min(position.line, len(self._lines)), column)
