"""What a file format implements, so that the grammars in it can be found and edited."""

from collections.abc import Callable, Sequence
from pathlib import Path, PurePath
from typing import NamedTuple, Protocol

from skeleta.diagnostics import Diagnostic
from skeleta.text.edit import Edit
from skeleta.text.span import Span


class SourceInfo(NamedTuple):
    """What is known about a file apart from its text.

    Attributes:
        path: Its extension selects the host and the notation. The file is never opened.
        language_id: The LSP language identifier, which is used if the extension is unknown.
        notation: The name of a notation, which overrides both.
        encoding: The Python codec that decoded the file. `utf-8-sig` means UTF-8 with a BOM.
        start: The start symbol, which overrides that of each grammar in the file.
        cells: If the file is one cell of a notebook, the code cells before it and after it.
        loader: The Python function that the text is passed to, such as `CFG.fromstring`.
        parser: The parsing algorithm that the call of `loader` selects, such as `lalr`.
        read_import: Returns the content of an imported file. By default the saved file is read.
        import_version: Increases when an imported file changes, so that no reading is reused.
    """

    path: PurePath | None = None
    language_id: str | None = None
    notation: str | None = None
    encoding: str | None = None
    start: str | None = None
    cells: tuple[tuple[str, ...], tuple[str, ...]] | None = None
    loader: str | None = None
    parser: str | None = None
    read_import: Callable[[Path], bytes] | None = None
    import_version: int = 0

    @property
    def extension(self) -> str:
        """The extension of `path` in lower case, with its dot, or ""."""
        return self.path.suffix.lower() if self.path else ""


class Region(Protocol):
    """The part of a file that contains one grammar. It is picklable."""

    @property
    def key(self) -> str:
        """The identifier of the region in its file, which an edit inside a region preserves."""

    @property
    def names(self) -> tuple[str, ...]:
        """Other identifiers by which a user selects the region. Regions can share one."""

    @property
    def text(self) -> str:
        """The grammar's text, with the host's escapes decoded."""

    @property
    def notation_name(self) -> str | None:
        """The notation, if the host's code determines it."""

    @property
    def is_entire_file(self) -> bool:
        """Whether `text` is the file's text, so that spans need no mapping."""

    def adapt_info(self, info: SourceInfo) -> SourceInfo:
        """Return the file's `info` for the notation, with what the host's code determines."""

    def to_file_span(self, span: Span) -> Span: ...

    def from_file_span(self, span: Span) -> Span | None:
        """Return the part of the file's `span` that is in the region, or None if none is."""

    def encode_edits(self, edits: Sequence[Edit]) -> list[Edit]:
        """Return the file edits for `edits` of `text`, with the host's escapes.

        Raises:
            UnsupportedEditError: The host cannot represent the new text.
        """


class UnreadableRegion(NamedTuple):
    """A grammar whose text the host cannot determine. `diagnostic` says why."""

    key: str
    names: tuple[str, ...]
    diagnostic: Diagnostic


class Host(Protocol):
    """A file format that contains grammars. It is picklable."""

    @property
    def extensions(self) -> tuple[str, ...]: ...

    @property
    def language_ids(self) -> tuple[str, ...]: ...

    def find_regions(self, text: str, info: SourceInfo) -> Sequence[Region | UnreadableRegion]:
        """Return the regions of `text` in order. Never raise on invalid input."""
