"""Unified diffs that `git apply` and `patch` accept."""

import io
import os
import re
from difflib import diff_bytes, unified_diff
from pathlib import PurePath

from skeleta.workspace.encoding import TextFile


def format_file_diff(file: TextFile, new_text: str) -> bytes:
    """Return the diff from `file` to `new_text`, in the file's encoding so that it applies.

    The diff of a UTF-16 file is in UTF-8, because the format requires ASCII line prefixes.
    """
    if file.encoding.startswith(("utf-16", "utf-32")):
        return _format_diff(file.name, file.text.encode(), new_text.encode())
    return _format_diff(file.name, file.data, file.encode_text(new_text))


def format_text_diff(file: TextFile, new_text: str) -> str:
    """Return the diff from `file` to `new_text` as text."""
    encoding = "utf-8-sig" if file.encoding == "utf-8-sig" else "utf-8"
    diff = _format_diff(file.name, file.text.encode(encoding), new_text.encode(encoding))
    return diff.decode(errors="surrogateescape")


def _format_diff(name: str, old_data: bytes, new_data: bytes) -> bytes:
    header_name = _quote_file_name(os.fsencode(PurePath(name).as_posix()))
    old_lines, new_lines = _split_diff_lines(old_data), _split_diff_lines(new_data)
    return b"".join(diff_bytes(unified_diff, old_lines, new_lines, header_name, header_name))


def _split_diff_lines(data: bytes) -> list[bytes]:
    lines = io.BytesIO(data).readlines()
    if lines and not lines[-1].endswith(b"\n"):
        lines[-1] += b"\n\\ No newline at end of file\n"
    return lines


def _quote_file_name(name: bytes) -> bytes:
    """Return `name` as git writes it: in C quotes if necessary, or with a tab after a space."""
    escaped_name = re.sub(rb'[\0-\x1f"\\]', lambda match: b"\\%03o" % ord(match.group()), name)
    if escaped_name != name:
        return b'"' + escaped_name + b'"'
    return name + b"\t" if b" " in name else name
