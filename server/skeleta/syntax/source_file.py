"""Reading a file into one document for each grammar in it."""

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from skeleta.errors import GrammarSyntaxError, SkeletaError
from skeleta.limits import MAX_FILE_BYTES
from skeleta.syntax.document import Document
from skeleta.syntax.protocol import Region, SourceInfo, UnreadableRegion
from skeleta.syntax.registry import DEFAULT_NOTATION_NAME, select_host, select_notation
from skeleta.text.lines import split_lines
from skeleta.text.messages import format_list, format_source_text
from skeleta.text.span import Position, Span

_MAX_LISTED_CHOICES = 20
_NO_INFO = SourceInfo()
_DEFAULT_NOTATION_INFO = SourceInfo(notation=DEFAULT_NOTATION_NAME)


@dataclass(frozen=True, eq=False)
class SourceFile:
    """One version of a file, and its grammars in text order. It is picklable.

    Attributes:
        unreadable_regions: The other grammars, whose text is known only at run time.
        keys: The keys of `documents` and `unreadable_regions`, in text order.
    """

    text: str
    info: SourceInfo
    documents: tuple[Document, ...]
    unreadable_regions: tuple[UnreadableRegion, ...] = ()
    keys: tuple[str, ...] = ()

    @classmethod
    def from_document(cls, document: Document) -> SourceFile:
        """Return the file of `document`, without its other grammars."""
        return cls(document.text, document.info, (document,), keys=(document.key,))

    def __reduce__(self) -> tuple[object, ...]:
        return SourceFile, (
            self.text,
            self.info,
            self.documents,
            self.unreadable_regions,
            self.keys,
        )

    @cached_property
    def lines(self) -> Sequence[str]:
        return self.documents[0].lines if self.documents else split_lines(self.text)

    def find_document_at(self, position: Position) -> Document | None:
        """Return the document whose region contains `position`."""
        for document in self.documents:
            if document.region.from_file_span(Span(*position, *position)) is not None:
                return document
        return None

    def contains_span(self, span: Span) -> bool:
        """Return False if `span` stands for a part of a grammar that is in another cell."""
        return self.info.cells is None or span.line < len(self.lines)

    def select_documents(self, keys: Container[str]) -> SourceFile:
        """Return the file with only those of its readable and unreadable grammars in `keys`."""
        return replace(
            self,
            documents=tuple(item for item in self.documents if item.key in keys),
            unreadable_regions=tuple(item for item in self.unreadable_regions if item.key in keys),
            keys=tuple(key for key in self.keys if key in keys),
        )

    def get_document(self, key: str | None = None) -> Document:
        """Return the document that `key` selects, or the only document if `key` is None.

        Args:
            key: A document's key, one of its region's names, or its number in the file from 1.

        Raises:
            SkeletaError: No document matches, several do, or the match is unreadable.
        """
        matches = [item for item in self.documents if self._is_selected(item.region, key)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            subject = "grammars" if key is None else f"grammars named {format_source_text(key)}"
            choices = _format_choices(matches)
            raise SkeletaError(f"the file contains {len(matches)} {subject}: select {choices}")
        for region in self.unreadable_regions:
            if self._is_selected(region, key):
                raise GrammarSyntaxError(region.diagnostic.message, region.diagnostic.span)
        if key is None or not self.documents:
            raise SkeletaError("the file contains no grammar")
        choices = _format_choices(self.documents)
        raise SkeletaError(f"the file has no grammar {format_source_text(key)}: select {choices}")

    def _is_selected(self, region: Region | UnreadableRegion, key: str | None) -> bool:
        if key is None or key in self.keys:
            return key in (None, region.key)
        if key.isdecimal():
            return key == str(self.keys.index(region.key) + 1)
        return key in region.names

    def has_same_grammars(self, info: SourceInfo) -> bool:
        """Return whether the grammars stay the same if `info` replaces the text of other cells."""
        old_regions: list[Region | UnreadableRegion] = [item.region for item in self.documents]
        old_regions += self.unreadable_regions
        new_regions = select_host(info).find_regions(self.text, info)
        return {_get_region_content(region, self.info) for region in old_regions} == {
            _get_region_content(region, info) for region in new_regions
        }

    def reparse_text(self, text: str) -> SourceFile:
        """Return the file with `text` as its new content, read incrementally."""
        return read_source_file(text, self.info, self)


def _get_region_content(region: Region | UnreadableRegion, info: SourceInfo) -> object:
    if isinstance(region, UnreadableRegion):
        return region.key, region.diagnostic.message
    return region.key, region.text, region.adapt_info(info)


def _format_choices(documents: Sequence[Document]) -> str:
    """Return the keys of `documents`. A number is followed by the line of its grammar."""
    choices = []
    for document in documents:
        line = document.region.to_file_span(Span(0, 0, 0, 0)).line + 1
        location = f" (line {line})" if document.key.isdecimal() and len(documents) > 1 else ""
        choices.append(format_source_text(document.key) + location)
    return format_list(choices, "or", max_count=_MAX_LISTED_CHOICES)


def read_source_file(
    text: str, info: SourceInfo = _NO_INFO, previous: SourceFile | None = None
) -> SourceFile:
    """Read every grammar in a file. Syntax errors are reported in each document's `errors`.

    Args:
        text: The content of the file.
        info: The path and options that select the host and the notation.
        previous: An earlier version of the file. Only what differs from it is parsed again.

    Raises:
        LimitError: `text` or a rule in it is too long.
        SkeletaError: `info.notation` is not the name of an implemented notation.
    """
    MAX_FILE_BYTES.check_size(len(text))
    if previous and (previous.text, previous.info) == (text, info):
        return previous
    previous_by_key = (
        {document.key: document for document in previous.documents} if previous else {}
    )
    host = select_host(info)
    documents = []
    unreadable_regions = []
    regions = host.find_regions(text, info)
    for region in regions:
        if isinstance(region, UnreadableRegion):
            unreadable_regions.append(region)
            continue
        notation = select_notation(info, region)
        previous_document = previous_by_key.get(region.key)
        documents.append(Document(text, info, host, region, notation, previous_document))
    keys = tuple(region.key for region in regions)
    return SourceFile(text, info, tuple(documents), tuple(unreadable_regions), keys)


def read(text: str, previous: Document | None = None) -> Document:
    """Read a grammar in NLTK's notation. Use `read_source_file` for the content of a file.

    Args:
        text: The grammar's text. Syntax errors are reported in the result's `errors`.
        previous: An earlier version of the text. Only what differs from it is parsed again.

    Raises:
        LimitError: `text` or a rule in it is too long.

    Example:
        >>> read("S -> 'owls' 'hoot'").grammar.start
        'S'
    """
    previous_file = SourceFile.from_document(previous) if previous else None
    return read_source_file(text, _DEFAULT_NOTATION_INFO, previous_file).get_document()
