"""The standard streams. Results go to standard output, and messages to standard error."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress

from skeleta.render.control_characters import escape_control_characters


def get_terminal_width(default: int) -> int:
    """Return `COLUMNS`, or the width of standard output's terminal, or else `default`.

    `shutil` has this function too, but it imports three compression libraries.
    """
    with suppress(KeyError, ValueError):
        if (width := int(os.environ["COLUMNS"])) > 0:
            return width
    with suppress(OSError):
        return os.get_terminal_size(1).columns or default
    return default


def print_lines(lines: Iterable[str]) -> None:
    """Print `lines` to standard output, with control characters escaped."""
    for line in lines:
        print(escape_control_characters(line))


def print_bytes(data: bytes) -> None:
    """Write `data` to standard output unchanged."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data)


def print_note(message: str) -> None:
    """Print `message` to standard error, with control characters other than LF escaped."""
    for line in message.split("\n"):
        print(escape_control_characters(line), file=sys.stderr)


def print_error(message: str) -> None:
    """Print `message` to standard error after the program name."""
    print_note(f"skeleta: {message}")
