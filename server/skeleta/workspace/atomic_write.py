"""Replacing the content of a file so that a failure or an interruption loses nothing."""

import errno
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from skeleta.errors import SkeletaError
from skeleta.workspace.encoding import TextFile


def write_file(file: TextFile, text: str) -> None:
    """Replace the content of `file` by `text`, or leave the file unchanged.

    The encoding, mode, owner, extended attributes and links of the file are preserved.

    Raises:
        SkeletaError: The file is not writable, it changed on disk after it was read, or
            `TextFile.encode_text` rejects `text`.
    """
    if file.path is None or not file.path.is_file():
        raise SkeletaError(f"{file.name} is not a file that can be changed in place")
    data = file.encode_text(text)
    path = file.path.resolve()
    try:
        if path.read_bytes() != file.data:
            raise SkeletaError(f"{file.name} changed while skeleta was working: run it again")
        _replace_content(path, data)
    except OSError as error:
        raise SkeletaError(f"cannot write {file.name}: {error.strerror}") from None


def write_output_file(path: Path, data: bytes) -> None:
    """Create or replace the file at `path` with the content `data`, or leave it unchanged.

    Raises:
        SkeletaError: The file is not writable.
    """
    try:
        if path.is_file():
            _replace_content(path.resolve(), data)
        elif path.exists():  # A rename would replace the device or the pipe.
            path.write_bytes(data)
        else:
            _replace_by_rename(path.resolve(), data)
    except OSError as error:
        raise SkeletaError(f"cannot write {path}: {error.strerror}") from None


def _replace_content(path: Path, data: bytes) -> None:
    if not os.access(path, os.W_OK):
        raise PermissionError(errno.EACCES, "it is read-only")
    if path.stat().st_nlink > 1:
        _overwrite_in_place(path, path.read_bytes(), data)
    else:
        _replace_by_rename(path, data)


def _replace_by_rename(path: Path, data: bytes) -> None:
    """Write `data` to a temporary file in the same directory, and rename it to `path`."""
    descriptor, temporary_name = tempfile.mkstemp(dir=path.parent, prefix=".skeleta-")
    temporary_path = Path(temporary_name)
    try:
        with os.fdopen(descriptor, "wb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if path.exists():
            _copy_metadata(path, temporary_path)
        else:
            umask = os.umask(0)  # The mask can only be read by setting it.
            os.umask(umask)
            temporary_path.chmod(0o666 & ~umask)
        temporary_path.replace(path)
    finally:
        temporary_path.unlink(missing_ok=True)


def _copy_metadata(source: Path, destination: Path) -> None:
    status = source.stat()
    with suppress(OSError, AttributeError):  # It needs privileges, and Windows has no chown.
        os.chown(destination, status.st_uid, status.st_gid)
    shutil.copystat(source, destination)
    destination.touch()  # copystat also copied the modification time.


def _overwrite_in_place(path: Path, old_data: bytes, new_data: bytes) -> None:
    """Write into the existing inode, because a rename would break hard links.

    The file is truncated last, so restoring `old_data` after a failure needs no free disk space.
    """
    with path.open("r+b", buffering=0) as stream:
        try:
            unwritten = memoryview(new_data)
            while unwritten:
                unwritten = unwritten[stream.write(unwritten) :]
            os.fsync(stream.fileno())
            stream.truncate()
        except BaseException:
            stream.seek(0)
            stream.write(old_data)
            stream.truncate()
            raise
