"""The state of a file that is open in the client."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from lsprotocol import types

from skeleta.diagnostics import Diagnostic, Severity
from skeleta.errors import LimitError
from skeleta.ide.code_actions import FixesByRegion
from skeleta.lsp import from_proto
from skeleta.lsp.analysis_state import AnalysisState
from skeleta.lsp.position_encoding import PositionEncoder
from skeleta.lsp.snapshot import FileSnapshot
from skeleta.lsp.tasks import CancellableTasks
from skeleta.lsp.text_buffer import TextBuffer
from skeleta.lsp.workers.checks import Check
from skeleta.syntax import Document, SourceFile, read_source_file
from skeleta.text.span import Position, Span
from skeleta.workspace.discovery import is_grammar_file
from skeleta.workspace.settings import Settings

MAX_INLINE_CHARACTERS = 40_000
"""A pass over this much text blocks the event loop for a few milliseconds."""

_MAX_UNRESOLVED_ACTIONS = 1_000
_MAX_QUICK_CHECK_SECONDS = 2.0


class UnresolvedActions:
    """The most recently offered code actions, by id.

    An editor requests actions at every cursor move, and resolves only recent ones. Ids are unique
    across instances, so that an action of an earlier version is never found.
    """

    _ids: Iterator[int] = count()

    def __init__(self, max_count: int = _MAX_UNRESOLVED_ACTIONS) -> None:
        self._max_count = max_count
        self._fixes_by_id: dict[int, FixesByRegion] = {}

    def add_action(self, fixes: FixesByRegion) -> int:
        """Store an action, evict the oldest if there are too many, and return the new id."""
        action_id = next(self._ids)
        self._fixes_by_id[action_id] = fixes
        if len(self._fixes_by_id) > self._max_count:
            del self._fixes_by_id[next(iter(self._fixes_by_id))]
        return action_id

    def find_action(self, action_id: int) -> FixesByRegion | None:
        return self._fixes_by_id.get(action_id)


class FileVersion:
    """One version of an open file, with everything that is computed from it.

    An edit or a change of settings discards the object, so no stale result is published.

    Attributes:
        states: The state of each grammar in the file, by `Document.key`.
        file_diagnostics: The diagnostics that belong to no grammar.
        published_diagnostics: The diagnostics that the client last received for this version.
        is_current: False once the version has been discarded.
    """

    def __init__(
        self, file: OpenFile, snapshot: FileSnapshot, file_diagnostics: list[Diagnostic]
    ) -> None:
        self.file = file
        self.snapshot = snapshot
        self.settings = file.settings
        self.tasks = file.tasks
        self.is_small = len(snapshot.source_file.text) < MAX_INLINE_CHARACTERS
        self.states = {
            document.key: AnalysisState(
                document,
                runs_fast_checks_in_worker=not self.is_small and document.grammar.is_weighted,
            )
            for document in snapshot.source_file.documents
        }
        self.file_diagnostics = file_diagnostics
        self.published_diagnostics: list[Diagnostic] | None = None
        self.unresolved_actions = UnresolvedActions()
        self.is_current = True

    def discard(self) -> None:
        """Mark this version as stale, after its tasks have been cancelled."""
        self.is_current = False
        for state in self.states.values():
            # A cancelled task refers to its state. That cycle would keep the grammar in memory.
            state.tasks.clear()
            state.similarity_tasks.clear()

    def get_document(self, region: str | None) -> Document:
        """Return the grammar `region`, or the only one. Raise `SkeletaError` if there is none."""
        return self.snapshot.source_file.get_document(region)

    def find_cursor(self, position: types.Position) -> tuple[Document, Position] | None:
        """Return the grammar at `position` and the position in code points, if it is in one."""
        cursor = from_proto.convert_position(self.snapshot, position)
        document = self.snapshot.source_file.find_document_at(cursor)
        return (document, cursor) if document else None

    def is_check_quick(self, region_key: str, check: Check) -> bool:
        """Return whether `check` was quick in its last run, or has not run on this small file."""
        last_seconds = self.file.analysis_seconds.get((region_key, check))
        # An untitled file is never saved, so nothing else would measure a slow check again.
        if self.is_small and (last_seconds is None or self.file.path is None):
            return True
        return last_seconds is not None and last_seconds <= _MAX_QUICK_CHECK_SECONDS


class OpenFile:
    """A file from `didOpen` to `didClose`.

    Attributes:
        path: The location on disk, or None for an untitled or virtual file.
        settings_path: The file whose project has the settings. For a cell, it is the notebook.
        settings_errors: The errors in the project's settings that have been reported.
        tasks: The tasks that work on the current version.
        fast_check_seconds: The duration of the fast checks after the last edit.
        analysis_seconds: The duration of the last run of each check, by `Document.key` and check.
    """

    def __init__(
        self, item: types.TextDocumentItem, encoder: PositionEncoder, *, is_known_grammar: bool
    ) -> None:
        """Unless `is_known_grammar`, a file such as `setup.cfg` is treated as empty."""
        self.uri = item.uri
        self.path = from_proto.convert_uri(item.uri)
        self.settings_path = self.path
        self.settings = Settings()
        self.settings_errors: tuple[str, ...] = ()
        self.tasks = CancellableTasks()
        self.fast_check_seconds = 0.0
        self.analysis_seconds: dict[tuple[str, Check], float] = {}
        self._source_info = from_proto.convert_source_info(item)
        self._is_known_grammar = is_known_grammar
        self._encoder = encoder
        self._buffer = TextBuffer(item.text, encoder)
        self._version_number = item.version
        self._last_source_file: SourceFile | None = None
        self._current_version: FileVersion | None = None
        self._stale_version: FileVersion | None = None

    @property
    def text(self) -> str:
        return self._buffer.text

    def set_other_cells(self, preceding: tuple[str, ...], following: tuple[str, ...]) -> bool:
        """Set the notebook's other cells. If a grammar changes, invalidate and return True."""
        self._source_info = self._source_info._replace(cells=(preceding, following))
        if self._current_version is None:
            return False  # The pending checks read the new cells.
        previous = self._current_version.snapshot.source_file
        if previous.has_same_grammars(self._source_info):
            return False
        self.invalidate_version()
        return True

    def invalidate_import(self, path: Path) -> bool:
        """If a grammar imports the changed file `path`, invalidate and return True."""
        documents = self._last_source_file.documents if self._last_source_file else ()
        if not any(document.imports_file(path) for document in documents):
            return False
        import_version = self._source_info.import_version + 1
        self._source_info = self._source_info._replace(import_version=import_version)
        self.invalidate_version()
        return True

    def get_current_version(self) -> FileVersion:
        """Return the current version. It is parsed on first use, so a burst of edits costs one."""
        if self._current_version is None:
            self._current_version = self._read_version()
        return self._current_version

    def apply_changes(self, params: types.DidChangeTextDocumentParams) -> None:
        self.invalidate_version()
        self._version_number = params.text_document.version
        for change in params.content_changes:
            self._buffer.apply_change(change)

    def invalidate_version(self) -> None:
        """Cancel all work on the current version, and discard its results."""
        self.tasks.cancel_all()
        self.tasks = CancellableTasks()
        if self._current_version is not None:
            self._current_version.discard()
            self._stale_version, self._current_version = self._current_version, None

    def release_stale_version(self) -> None:
        """Free the last discarded version, which takes milliseconds for a large grammar."""
        self._stale_version = None

    def _read_version(self) -> FileVersion:
        text = self._buffer.text
        if not self._is_known_grammar and not is_grammar_file(self.uri, text):
            text = ""
        diagnostics = []
        try:
            source_file = read_source_file(text, self._source_info, self._last_source_file)
        except LimitError as error:
            source_file = read_source_file("", self._source_info)
            diagnostics.append(Diagnostic("syntax", Severity.ERROR, str(error), Span(0, 0, 0, 0)))
        self._last_source_file = source_file
        snapshot = FileSnapshot(self.uri, self._version_number, source_file, self._encoder)
        return FileVersion(self, snapshot, diagnostics)
