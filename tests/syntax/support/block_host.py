"""A host whose files contain named blocks, in which each line of a grammar has a prefix.

begin birds nltk
  | S -> 'owls'
"""

import re
from dataclasses import dataclass

from skeleta.text.edit import Edit
from skeleta.text.lines import split_lines
from skeleta.text.span import Position, Span

PREFIX = "  | "
_HEADER = re.compile(r"begin (\w+) ([\w-]+)")


def embed_grammars(**grammars):
    """Return a file with one block for each `key=(notation_name, text)`."""
    lines = ["Text outside of a block -> is not a grammar."]
    for key, (notation_name, text) in grammars.items():
        lines += [f"begin {key} {notation_name}", *(PREFIX + line for line in split_lines(text))]
        lines.append("end")
    return "\n".join([*lines, ""])


@dataclass(frozen=True)
class BlockRegion:
    key: str
    notation_name: str
    text: str
    first_line: int
    is_entire_file = False
    names = ()

    def adapt_info(self, info):
        return info

    def to_file_span(self, span):
        line, column, end_line, end_column = span.shift_lines(self.first_line)
        return Span(line, column + len(PREFIX), end_line, end_column + len(PREFIX))

    def from_file_span(self, span):
        lines = split_lines(self.text)
        extent = self.to_file_span(Span(0, 0, len(lines) - 1, len(lines[-1])))
        if not span.intersects(extent):
            return None
        start, end = (
            Position(line - self.first_line, max(column - len(PREFIX), 0))
            for line, column in (max(span.start, extent.start), min(span.end, extent.end))
        )
        return Span(*start, *end)

    def encode_edits(self, edits):
        return [
            Edit(self.to_file_span(span), text.replace("\n", f"\n{PREFIX}")) for span, text in edits
        ]


@dataclass(frozen=True)
class BlockHost:
    extensions = (".blocks",)
    language_ids = ("blocks",)

    def find_regions(self, text, info):
        lines = split_lines(text)
        regions = []
        for index, line in enumerate(lines):
            end = index + 1
            if header := _HEADER.fullmatch(line):
                while end < len(lines) and lines[end].startswith(PREFIX):
                    end += 1
            if block := [line.removeprefix(PREFIX) for line in lines[index + 1 : end]]:
                regions.append(BlockRegion(header[1], header[2], "\n".join(block), index + 1))
        return regions
