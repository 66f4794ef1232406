"""The loader through which a notation reads the files that a grammar imports."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.limits import MAX_FILE_BYTES
from skeleta.syntax.protocol import SourceInfo


class ImportedFile(NamedTuple):
    """The text of a file, and its path with links resolved, which identifies it in a cycle."""

    path: Path
    text: str


def get_source_directory(info: SourceInfo) -> Path:
    """Return the directory of the file, or the working directory for a text without a path."""
    return Path(info.path).parent if info.path else Path()


def load_import(
    path: Path, read_content: Callable[[Path], bytes] | None = None
) -> ImportedFile | None:
    """Return the saved UTF-8 text of `path`, or None if it is not a regular file.

    If `read_content` is given, it replaces the file system.

    Raises:
        SkeletaError: The file is unreadable, too large or not UTF-8.
    """
    try:
        if read_content:
            return ImportedFile(path.resolve(), read_content(path).decode())
        if not path.is_file():
            return None
        MAX_FILE_BYTES.check_size(path.stat().st_size)
        return ImportedFile(path.resolve(), path.read_text("utf-8"))
    except OSError as error:
        raise SkeletaError(f"cannot read `{path.name}`: {error.strerror}") from None
    except UnicodeDecodeError:
        raise SkeletaError(f"`{path.name}` is not in UTF-8") from None
