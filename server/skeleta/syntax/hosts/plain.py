"""The host of a file that consists of one grammar."""

from collections.abc import Sequence
from dataclasses import dataclass

from skeleta.syntax.protocol import SourceInfo
from skeleta.text.edit import Edit
from skeleta.text.span import Span


@dataclass(frozen=True)
class PlainRegion:
    """A `Region` that is the entire file."""

    text: str
    key = "1"
    names = ()
    notation_name = None
    is_entire_file = True

    def adapt_info(self, info: SourceInfo) -> SourceInfo:
        return info

    def to_file_span(self, span: Span) -> Span:
        return span

    def from_file_span(self, span: Span) -> Span:
        return span

    def encode_edits(self, edits: Sequence[Edit]) -> list[Edit]:
        return list(edits)


@dataclass(frozen=True)
class PlainHost:
    """The `Host` of every file that no other host claims."""

    extensions = ()
    language_ids = ()

    def find_regions(self, text: str, info: SourceInfo) -> list[PlainRegion]:
        return [PlainRegion(text)]


HOST = PlainHost()
