"""Grammar texts with markers. One `$0` marks the cursor, and two mark a selection."""

from pathlib import PurePath
from typing import NamedTuple

from skeleta.syntax import SourceFile, SourceInfo, read_source_file
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import LineIndex
from skeleta.text.span import Span
from tests.syntax.support import register_test_syntax

MARKER = "$0"

OWLS_GRAMMAR = """\
#> the owls hoot
#NP> owls
S -> NP V
# Who does it.
NP -> Det N | N
Det -> 'the' |
N -> 'owls' | 'mice'
V -> 'hoot' | 'mice'
NP -> NP 'and' N
"""


class Fixture(NamedTuple):
    source_file: SourceFile
    span: Span

    @property
    def position(self):
        return self.span.start

    @property
    def document(self):
        return self.source_file.find_document_at(self.position)

    def apply_edits(self, edits):
        return apply_edits(self.source_file.text, edits)

    def get_text(self, span):
        text = self.source_file.text
        line_index = LineIndex(text)
        return text[line_index.get_offset(span.start) : line_index.get_offset(span.end)]

    def mark_spans(self, spans):
        """Return the lines that contain one of `spans`, with each span in «guillemets»."""
        edits = [Edit(span, f"«{self.get_text(span)}»") for span in spans]
        return [line for line in self.apply_edits(edits).splitlines() if "«" in line]


def parse_fixture(marked_text, file_name=None):
    text = marked_text.replace(MARKER, "")
    start = max(marked_text.find(MARKER), 0)
    end = marked_text.replace(MARKER, "", 1).find(MARKER)
    info = SourceInfo(PurePath(file_name) if file_name else None)
    with register_test_syntax():
        source_file = read_source_file(text, info)
    return Fixture(source_file, LineIndex(text).get_span(start, max(start, end)))


def parse_owls_fixture(marked_excerpt):
    """Return `OWLS_GRAMMAR` with the markers of `marked_excerpt`, which is a part of it."""
    excerpt = marked_excerpt.replace(MARKER, "")
    assert excerpt in OWLS_GRAMMAR
    return parse_fixture(OWLS_GRAMMAR.replace(excerpt, marked_excerpt, 1))


def read_document(text, file_name=None):
    return parse_fixture(text, file_name).source_file.get_document()
