"""The `Region` of a grammar in Python string literals."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import groupby
from operator import attrgetter

from skeleta.errors import UnsupportedEditError
from skeleta.syntax.hosts.python.calls import LoaderCall, find_loader_calls
from skeleta.syntax.hosts.python.literals import StringLiteral
from skeleta.syntax.protocol import SourceInfo
from skeleta.text.diff import Replacement, apply_replacements
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import LineIndex, split_lines
from skeleta.text.offset_map import Segment
from skeleta.text.span import Span
lazy from skeleta.syntax.hosts.python.layout import SourceLayout


class PythonRegion:
    """The text that reaches `call`. See `Region` for the contract of each member.

    An offset in `text` maps to an offset in the Python source, which `layout` maps to the file.
    """

    is_entire_file = False

    def __init__(self, call: LoaderCall, layout: SourceLayout) -> None:
        assert call.value
        self._call = call
        self._layout = layout
        self._offset_map, self._literals = call.value
        self.key = call.key
        self.names = call.names
        self.text = self._offset_map.text
        self.notation_name = call.loader.notation_name

    def adapt_info(self, info: SourceInfo) -> SourceInfo:
        call = self._call
        return info._replace(
            encoding=None,
            cells=None,
            loader=call.loader.name,
            start=info.start or call.start,
            parser=call.parser,
        )

    @cached_property
    def _line_index(self) -> LineIndex:
        return LineIndex(self.text)

    def _get_offsets(self, span: Span) -> tuple[int, int]:
        start, end = map(self._line_index.get_offset, (span.start, span.end))
        return min(start, len(self.text)), min(end, len(self.text))

    def _get_literal(self, source_offset: int) -> StringLiteral:
        index = bisect_right(self._literals, source_offset, key=attrgetter("start"))
        return self._literals[index - 1]

    def _get_cursor_offset(self, offset: int) -> int:
        """Return the source offset of a cursor, which stays next to the text of its line."""
        if not self.text:
            return self._literals[0].start
        if offset == len(self.text) or (offset > 0 and self.text[offset - 1] != "\n"):
            return self._offset_map.get_source_end(offset)
        return self._offset_map.get_source_start(offset)

    def to_file_span(self, span: Span) -> Span:
        start, end = self._get_offsets(span)
        if start >= end:
            source_start = source_end = self._get_cursor_offset(start)
        else:
            source_start = self._offset_map.get_source_start(start)
            source_end = self._offset_map.get_source_end(end)
        if source_end < source_start:  # The span continues in a literal earlier in the source.
            source_end = self._get_literal(source_start).end
        return self._layout.to_file_span(source_start, source_end)

    def from_file_span(self, span: Span) -> Span | None:
        if (source_offsets := self._layout.from_file_span(span)) is None:
            return None
        start, end = source_offsets
        offsets = []
        first_index = max(bisect_right(self._literals, start, key=attrgetter("start")) - 1, 0)
        last_index = bisect_right(self._literals, end, key=attrgetter("start"))
        for literal in self._literals[first_index:last_index]:
            if start <= literal.end:
                offsets.append(self._find_offset(max(start, literal.start), literal))
                offsets.append(self._find_offset(min(end, literal.end), literal))
        return self._line_index.get_span(min(offsets), max(offsets)) if offsets else None

    def _find_offset(self, source_offset: int, literal: StringLiteral) -> int:
        if not self.text:
            return 0
        if source_offset == literal.end > literal.start:
            # An implied line end may follow the literal, at the same source offset.
            offset = self._offset_map.find_offset(source_offset - 1)
            is_last_character = (
                offset < len(self.text)
                and literal.start <= self._offset_map.get_source_start(offset) < literal.end
            )
            return offset + is_last_character
        return self._offset_map.find_offset(source_offset)

    def encode_edits(self, edits: Sequence[Edit]) -> list[Edit]:
        if not edits:
            return []
        expected_lines = _get_stripped_lines(apply_edits(self.text, edits))
        ordered_edits = _merge_adjacent_edits(edits)
        for escapes_all_quotes in (False, True):
            replacements = [
                replacement
                for edit in ordered_edits
                for replacement in self._iter_replacements(edit, escapes_all_quotes)
            ]
            replacements.sort(key=attrgetter("start", "end"))
            self._require_exclusive_literals(replacements)
            extended_replacements = [
                self._get_literal(item.start).extend_deletion(self._layout.source, item)
                for item in replacements
            ]
            for candidate in (extended_replacements, replacements):
                if self._read_edited_lines(candidate) == expected_lines:
                    return self._layout.encode_replacements(candidate)
        raise UnsupportedEditError(
            f"the Python string of the grammar `{self.key}` cannot hold the edited text: "
            "write the grammar as one triple-quoted string without the prefix `r`"
        )

    def _iter_replacements(self, edit: Edit, escapes_all_quotes: bool) -> Iterator[Replacement]:
        """Yield a deletion in each literal that `edit` covers. The first also inserts its text."""
        start, end = self._get_offsets(edit.span)
        ranges = list(self._iter_source_ranges(self._offset_map.iter_segments(start, end)))
        if not ranges:
            ranges = [(self._get_cursor_offset(start),) * 2]
        text = edit.text
        for source_start, source_end in ranges:
            literal = self._get_literal(source_start)
            escaped = literal.escape_text(text, escapes_all_quotes=escapes_all_quotes)
            replacement = Replacement(source_start, source_end, escaped)
            yield literal.add_margins(self._layout.source, replacement)
            text = ""

    def _iter_source_ranges(self, segments: Iterable[Segment]) -> Iterator[tuple[int, int]]:
        for _, group in groupby(segments, lambda segment: self._get_literal(segment.start)):
            literal_segments = list(group)
            yield literal_segments[0].start, literal_segments[-1].end

    def _require_exclusive_literals(self, replacements: Sequence[Replacement]) -> None:
        edited_literals = {self._get_literal(replacement.start) for replacement in replacements}
        for call in find_loader_calls(self._layout.cells):
            is_other_text = call.value and call.value.offset_map.text != self.text
            if call.value and is_other_text and not edited_literals.isdisjoint(call.value.literals):
                raise UnsupportedEditError(
                    f"the edit would also change the grammar `{call.key}`, "
                    f"which shares a string with `{self.key}`"
                )

    def _read_edited_lines(self, replacements: Sequence[Replacement]) -> list[str] | None:
        """Return the lines that the call receives after `replacements`, if it is still readable."""
        cells = []
        cell_start = 0
        for cell in self._layout.cells:
            cell_replacements = [
                Replacement(start - cell_start, end - cell_start, text)
                for start, end, text in replacements
                if cell_start <= start < cell_start + len(cell)
            ]
            try:
                cells.append(apply_replacements(cell, cell_replacements))
            except ValueError:  # The text repeats a literal, so edits of its copies overlap.
                return None
            cell_start += len(cell) + 1
        for call in find_loader_calls(tuple(cells)):
            if call.key == self.key and call.value:
                return _get_stripped_lines(call.value.offset_map.text)
        return None


def _merge_adjacent_edits(edits: Iterable[Edit]) -> list[Edit]:
    """Return `edits` in order. Two that touch become one, so that they share no margin."""
    merged_edits: list[Edit] = []
    for edit in sorted(edits, key=attrgetter("span")):
        if merged_edits and merged_edits[-1].span.end == edit.span.start:
            span, text = merged_edits.pop()
            merged_edits.append(Edit(span.extend_to(edit.span), text + edit.text))
        else:
            merged_edits.append(edit)
    return merged_edits


def _get_stripped_lines(text: str) -> list[str]:
    """Return the lines of `text`, without the whitespace that a margin or a trim can change."""
    return [stripped for line in split_lines(text) if (stripped := line.strip())]
