"""Python source as logical lines, each of which `ast` parses on demand.

`ast` and `tokenize` reject an entire file for one error. Parsing line by line confines an
unfinished statement, an IPython magic or a Python 2 `print` to its line, and skips the lines that
do not concern a grammar.
"""

import ast
import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

from skeleta.text.lines import LineIndex, split_lines
from skeleta.text.span import Position

STRING_PATTERN = "|".join(
    [
        *(rf"{q}{q}{q}(?:[^{q}\\]++|\\.|{q}(?!{q}{q}))*+(?:{q}{q}{q}|\\?\Z)" for q in "\"'"),
        *(rf"{q}(?:[^{q}\\\r\n]++|\\\r\n|\\.)*+{q}?" for q in "\"'"),
    ]
)
"""A string literal without its prefix, which may be unterminated. It requires `re.DOTALL`."""

_TOKEN = re.compile(rf"{STRING_PATTERN}|#[^\r\n]*|\\?(?:\r\n|\r|\n)|[()\[\]{{}}]", re.DOTALL)
_OPENING_BRACKETS = {")": "(", "]": "[", "}": "{"}
_LINE_START = re.compile(r"([ \t\f]*+)(?=[^\r\n#])(?:async\s+)?(\w*)")
_LONE_CARRIAGE_RETURN = re.compile(r"\r(?!\n)")

_CLAUSE_CONTEXTS = {
    **dict.fromkeys(("class", "def", "for", "if", "while", "with"), ("", "")),
    **dict.fromkeys(("elif", "else"), ("if 0: pass\n", "")),
    **dict.fromkeys(("except", "finally"), ("try: pass\n", "")),
    "try": ("", "\nfinally: pass"),
    "case": ("match 0:\n ", ""),
}
"""The text before and after a clause with this keyword that makes it a statement."""


@dataclass(eq=False)
class LogicalLine:
    """A simple statement, or the header of a clause.

    Attributes:
        start: The offset in the source of the first character after the indentation.
        keyword: The first word, other than `async`.
        parent: The header of the enclosing clause.
    """

    text: str
    start: int
    keyword: str
    indentation_width: int
    parent: LogicalLine | None

    def iter_ancestors(self) -> Iterator[LogicalLine]:
        """Yield the headers of the enclosing clauses, innermost first."""
        ancestor = self.parent
        while ancestor:
            yield ancestor
            ancestor = ancestor.parent

    @cached_property
    def statements(self) -> Sequence[ast.stmt]:
        """The parsed statements, or none after a syntax error."""
        prefix, suffix = _CLAUSE_CONTEXTS.get(self.keyword, ("", ""))
        text = _LONE_CARRIAGE_RETURN.sub("\n", self.text)
        candidates = [(0, text), (len(prefix), f"{prefix}{text}\n  pass{suffix}")]
        if prefix or suffix:
            candidates.append((len(prefix), prefix + text + suffix))
        for prefix_length, code in candidates:
            try:
                with warnings.catch_warnings(action="ignore"):  # Such as invalid escapes.
                    statements = ast.parse(code).body
            except SyntaxError, ValueError, RecursionError, MemoryError:
                continue
            self._code, self._code_start = code, self.start - prefix_length
            return statements
        return ()

    @cached_property
    def _code_lines(self) -> tuple[list[str], LineIndex]:
        return split_lines(self._code), LineIndex(self._code)

    def get_node_range(self, node: ast.expr | ast.stmt) -> range:
        """Return the source offsets of `node`, which is a part of `statements`."""
        assert node.end_lineno is not None and node.end_col_offset is not None
        return range(
            self._get_offset(node.lineno, node.col_offset),
            self._get_offset(node.end_lineno, node.end_col_offset),
        )

    def _get_offset(self, line_number: int, byte_column: int) -> int:
        lines, line_index = self._code_lines
        line = lines[line_number - 1]
        column = byte_column if line.isascii() else len(line.encode()[:byte_column].decode())
        return self._code_start + line_index.get_offset(Position(line_number - 1, column))


class PythonSource:
    """The `cells` of a notebook, or a file as one cell. `text` joins them with line feeds."""

    def __init__(self, cells: Sequence[str]) -> None:
        self.text = "\n".join(cells)
        self.lines: list[LogicalLine] = []
        cell_start = 0
        for cell in cells:
            self._add_lines(cell, cell_start)
            cell_start += len(cell) + 1

    def _add_lines(self, cell: str, cell_start: int) -> None:
        parent = None
        for start, end in _iter_line_ranges(cell):
            if not (match := _LINE_START.match(cell, start, end)):
                continue
            width = len(match[1].expandtabs())
            while parent and parent.indentation_width >= width:
                parent = parent.parent
            text_start = match.end(1)
            line = LogicalLine(
                cell[text_start:end], cell_start + text_start, match[2], width, parent
            )
            self.lines.append(line)
            if line.keyword in _CLAUSE_CONTEXTS:
                parent = line

    def find_lines(self, pattern: str) -> list[LogicalLine]:
        """Return the lines in which a match of the regular expression `pattern` starts."""
        lines = {}
        for match in re.finditer(pattern, self.text):
            index = bisect_right(self.lines, match.start(), key=attrgetter("start")) - 1
            if index >= 0 and match.start() < self.lines[index].start + len(self.lines[index].text):
                lines[index] = self.lines[index]
        return list(lines.values())


def _iter_line_ranges(text: str) -> Iterator[tuple[int, int]]:
    """Yield the offsets of each logical line. A bracket that is never closed joins no lines."""
    open_offsets: list[int] = []
    line_ends: list[tuple[re.Match[str], int | None]] = []
    for token in _TOKEN.finditer(text):
        character = text[token.start()]
        if character in "\r\n":
            line_ends.append((token, open_offsets[-1] if open_offsets else None))
        elif character in "([{":
            open_offsets.append(token.start())
        elif open_offsets and text[open_offsets[-1]] == _OPENING_BRACKETS.get(character):
            open_offsets.pop()
    unclosed_offsets = set(open_offsets)
    start = 0
    for token, open_offset in line_ends:
        if open_offset is None or open_offset in unclosed_offsets:
            yield start, token.start()
            start = token.end()
    yield start, len(text)
