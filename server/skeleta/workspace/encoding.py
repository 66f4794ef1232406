"""Decoding files into text, and encoding edited text so that all other bytes are preserved."""

import codecs
import io
import re
import sys
from pathlib import Path
from typing import NamedTuple
lazy import tokenize

lazy import chardet

from skeleta.budget import pause_budgets
from skeleta.errors import SkeletaError
from skeleta.limits import MAX_FILE_BYTES
from skeleta.text.messages import format_source_text

STDIN = "-"
"""The file name that stands for standard input."""

_BOM = "\ufeff"
_LATIN_1 = "iso8859-1"
_WINDOWS_1252 = "cp1252"
_DETECTED_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", _LATIN_1)
"""Code pages cannot be told apart on short files, so Latin-1 stands for all of them."""

_SUPERSETS = {"ascii": "utf-8", _LATIN_1: _WINDOWS_1252}

_NON_ASCII_SEQUENCE = re.compile(r"(?<![A-Za-z])[^\0-\x7f][^\0-?\x7f]*|[^\0-\x7f]+")
"""Characters that may be one word in another code page.

In a double-byte encoding such as Shift-JIS, the second byte of a character can be `@` to `~`.
"""

_SEPARATOR = re.compile(r"[\s\[-^`{-~]")


def _map_c1_control(error: UnicodeError) -> tuple[str | bytes, int]:
    """Map the five bytes that Windows-1252 leaves undefined to C1 controls, as Windows does.

    With this error handler, every byte sequence decodes and encodes back unchanged.
    """
    if isinstance(error, UnicodeDecodeError) and error.encoding == "charmap":
        return chr(error.object[error.start]), error.start + 1
    if (
        isinstance(error, UnicodeEncodeError)
        and error.object[error.start] in "\x81\x8d\x8f\x90\x9d"
    ):
        return error.object[error.start].encode(_LATIN_1), error.start + 1
    raise error


codecs.register_error("skeleta.c1", _map_c1_control)


def _get_error_handler(encoding: str) -> str:
    return "skeleta.c1" if encoding == _WINDOWS_1252 else "strict"


class TextFile(NamedTuple):
    """A decoded file, with the information that is needed to write it back.

    Attributes:
        name: The file name for messages.
        text: The content, without a byte order mark.
        encoding: The canonical name of the Python codec.
        data: The original bytes.
        path: The location on disk, or None for standard input and git revisions.
        is_encoding_guessed: Whether the file is not Unicode and the user named no encoding.
    """

    name: str
    text: str
    encoding: str
    data: bytes
    path: Path | None = None
    is_encoding_guessed: bool = False

    def encode_text(self, text: str) -> bytes:
        """Return `text`, an edited version of this file, in the file's encoding.

        Raises:
            SkeletaError: The encoding lacks a character of `text`, or encoding would change bytes
                that the edit does not.
        """
        errors = _get_error_handler(self.encoding)
        bom = _BOM if self.data.decode(self.encoding, errors).startswith(_BOM) else ""
        if self.is_encoding_guessed:
            self._require_intact_sequences(text)
        try:
            original_data = (bom + self.text).encode(self.encoding, errors)
            data = (bom + text).encode(self.encoding, errors)
        except UnicodeEncodeError as error:
            raise SkeletaError(
                f"{self.name} is saved as {self.encoding}, which cannot encode "
                f"{format_source_text(error.object[error.start])}: save it as UTF-8 first"
            ) from None
        if original_data != self.data:
            raise SkeletaError(
                f"{self.name} has characters that {self.encoding} would write back as different "
                "bytes: save it as UTF-8 first"
            )
        return data

    def _require_intact_sequences(self, text: str) -> None:
        """Reject an edit that is only correct if the guessed encoding is the right one."""
        if sequence := _find_damaged_sequence(self.text, text):
            raise SkeletaError(
                f"{self.name} is not UTF-8, and the edit near {format_source_text(sequence)} "
                f"depends on its encoding: pass `--encoding {self.encoding}`, or the encoding that "
                "it was saved in"
            )


def _find_damaged_sequence(old_text: str, new_text: str) -> str | None:
    """Return a non-ASCII sequence that the edit creates, or removes when it may be misread.

    The reader splits a sequence at whitespace or punctuation such as `|`, which may be only a part
    of another character. The pieces can then look like duplicates.
    """
    old_sequences = dict.fromkeys(_NON_ASCII_SEQUENCE.findall(old_text))
    new_sequences = dict.fromkeys(_NON_ASCII_SEQUENCE.findall(new_text))
    for sequence in new_sequences:
        if sequence not in old_sequences:
            return str(sequence)
    splittable_text = "\n".join(
        sequence for sequence in old_sequences if _SEPARATOR.search(sequence)
    )
    for sequence in old_sequences:
        if sequence not in new_sequences and sequence in splittable_text:
            return str(sequence)
    return None


def decode_file(
    name: str, data: bytes, encoding: str | None = None, path: Path | None = None
) -> TextFile:
    """Decode the content of a file.

    Args:
        name: The file name for messages.
        data: The content.
        encoding: A Python codec. The default is UTF-8 or UTF-16 if `data` is valid in one of them,
            and Windows-1252 otherwise.
        path: The location on disk, if there is one.

    Raises:
        SkeletaError: `data` is binary, too large, or invalid in `encoding`.
    """
    MAX_FILE_BYTES.check_size(len(data))
    if encoding is None and name.lower().endswith((".py", ".pyw")):
        encoding = _find_declared_encoding(data)
    codec = encoding or _detect_encoding(name, data)
    try:
        codec = codecs.lookup(codec).name
        if codec == "utf-16" and data.startswith(codecs.BOM_UTF16_BE):
            codec = "utf-16-be"  # Python's `utf-16` would write the file back little-endian.
        if codec in ("utf-8", "utf-8-sig"):
            codec = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
        text = data.decode(codec, _get_error_handler(codec)).removeprefix(_BOM)
    except (LookupError, UnicodeError) as error:
        raise SkeletaError(f"cannot read {name} as {codec}: {error}") from None
    is_guessed = encoding is None and codec == _WINDOWS_1252
    return TextFile(name, text, codec, data, path, is_guessed)


def _find_declared_encoding(data: bytes) -> str | None:
    """Return the encoding that a Python file declares in a comment, unless it is UTF-8."""
    try:
        encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
    except SyntaxError:
        return None
    return None if encoding.startswith("utf-8") else encoding


def _detect_encoding(name: str, data: bytes) -> str:
    encoding = chardet.detect(
        data,
        max_bytes=len(data) or 1,
        include_encodings=_DETECTED_ENCODINGS,
        no_match_encoding=_LATIN_1,
        compat_names=False,
    )["encoding"]
    if encoding is None:
        raise SkeletaError(f"{name} is a binary file, not text")
    return _SUPERSETS.get(encoding, encoding)


def read_file(name: str | Path, encoding: str | None = None) -> TextFile:
    """Read and decode the file `name`, or standard input if `name` is `STDIN`.

    Raises:
        SkeletaError: The file cannot be read, or `decode_file` rejects it.
    """
    if name == STDIN:
        with pause_budgets():  # The writer can be a slow program or a person.
            data = sys.stdin.buffer.read(MAX_FILE_BYTES.maximum + 1)
        return decode_file("<stdin>", data, encoding)
    path = Path(name)
    try:
        MAX_FILE_BYTES.check_size(path.stat().st_size)
        with path.open("rb") as stream:
            return decode_file(str(name), stream.read(MAX_FILE_BYTES.maximum + 1), encoding, path)
    except OSError as error:
        raise SkeletaError(f"cannot read {name}: {error.strerror}") from None
