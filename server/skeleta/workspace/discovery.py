"""Finding the grammar files under a directory."""

from collections.abc import Callable, Iterator
from io import BytesIO
from pathlib import Path

from skeleta.limits import MAX_FILE_BYTES
from skeleta.syntax import (
    get_grammar_extensions,
    get_host_extensions,
    is_grammar_text,
    mentions_loader,
)

_EXCLUDED_DIRECTORIES = ("node_modules", "site-packages", "__pycache__")


def iter_grammar_paths(
    directory: Path, on_error: Callable[[OSError], object] | None = None
) -> Iterator[Path]:
    """Yield the files under `directory` that can contain grammars, in sorted order.

    The parameters are those of `iter_file_paths`.
    """
    return filter(is_grammar_path, iter_file_paths(directory, on_error))


def iter_file_paths(
    directory: Path, on_error: Callable[[OSError], object] | None = None
) -> Iterator[Path]:
    """Yield the files under `directory` in sorted order, without hidden and package directories.

    Args:
        directory: The root of the search.
        on_error: Called for each directory that cannot be listed. By default it is skipped.
    """
    for parent, subdirectories, file_names in directory.walk(on_error=on_error):
        subdirectories[:] = sorted(
            name
            for name in subdirectories
            if not name.startswith(".") and name not in _EXCLUDED_DIRECTORIES
        )
        yield from (parent / name for name in sorted(file_names))


def is_grammar_path(path: Path) -> bool:
    """Return whether `path` has a notation's extension, or may have embedded grammars.

    A dangling symbolic link qualifies, so that reading it reports the failure.
    """
    if path.suffix.lower() in get_host_extensions():
        return _may_embed_grammar(path)
    # Editors keep their locks in hidden dangling links, such as `.#name.cfg`.
    return path.suffix.lower() in get_grammar_extensions() and (
        path.is_file() or not (path.exists() or path.name.startswith("."))
    )


def _may_embed_grammar(path: Path) -> bool:
    """Return whether a Python file or a notebook names a loader, without decoding it."""
    try:
        with path.open("rb") if path.is_file() else BytesIO() as stream:
            return mentions_loader(stream.read(MAX_FILE_BYTES.maximum).decode("latin-1"))
    except OSError:
        return True  # Reading it again reports the failure.


def split_grammar_key(name: str) -> tuple[str, str | None]:
    """Split `FILE::KEY` into its parts, unless a file has the entire `name`."""
    if "::" not in name or Path(name).exists():
        return name, None
    path, _, key = name.rpartition("::")
    return path, key


def is_grammar_file(name: str, text: str) -> bool:
    """Return False for a `.cfg` file whose `text` is the configuration of another program."""
    return not name.lower().endswith(".cfg") or is_grammar_text(text)
