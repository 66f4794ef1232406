"""The exit codes of the `skeleta` command."""

from collections.abc import Container
from enum import IntEnum


class ExitCode(IntEnum):
    """The outcome of a command. The codes above 128 follow the shell's convention for signals."""

    SUCCESS = 0
    NEGATIVE = 1
    """The answer is no: an error diagnostic, no parse, a difference or an ambiguity."""
    USAGE_ERROR = 2
    """The arguments are wrong, or an input cannot be read or exceeds a limit."""
    UNDECIDED = 3
    INTERRUPTED = 130
    PIPE_CLOSED = 141


def select_most_severe(exit_codes: Container[ExitCode]) -> ExitCode:
    """Return the exit code of a command whose inputs had the outcomes `exit_codes`."""
    for exit_code in (ExitCode.USAGE_ERROR, ExitCode.NEGATIVE, ExitCode.UNDECIDED):
        if exit_code in exit_codes:
            return exit_code
    return ExitCode.SUCCESS
