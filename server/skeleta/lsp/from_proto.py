"""Conversion from LSP types to skeleta's values."""

from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from lsprotocol import types
from pygls.uris import to_fs_path

from skeleta.lsp.snapshot import FileSnapshot
from skeleta.render import Theme
from skeleta.syntax import SourceInfo
from skeleta.text.span import Position, Span


def convert_position(snapshot: FileSnapshot, position: types.Position) -> Position:
    """Return `position` in code points, clamped to the text."""
    lines = snapshot.source_file.lines
    if position.line >= len(lines):
        return Position(len(lines) - 1, len(lines[-1]))
    column = snapshot.encoder.decode_column(lines[position.line], position.character)
    return Position(position.line, column)


def convert_range(snapshot: FileSnapshot, range_: types.Range) -> Span:
    start, end = convert_position(snapshot, range_.start), convert_position(snapshot, range_.end)
    return Span(*start, *end)


def convert_uri(uri: str) -> Path | None:
    """Return the path of a `file:` URI, or None for any other scheme."""
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return Path(path) if path else None


def convert_source_info(item: types.TextDocumentItem) -> SourceInfo:
    """Return the path and language id that select the notation, for a URI of any scheme."""
    path = PurePosixPath(unquote(urlsplit(item.uri).path))
    if item.language_id == "python" and path.suffix.lower() == ".ipynb":
        path = path.with_suffix(".py")  # The URI of a cell has the path of its notebook.
    return SourceInfo(path, language_id=item.language_id)


def convert_theme(name: object, default: Theme) -> Theme:
    """Return the theme called `name`, or `default` if there is none."""
    return next((theme for theme in Theme if theme.value == name), default)
