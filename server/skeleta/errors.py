"""Exceptions for invalid input. Each message reaches the user unchanged, without a traceback."""

from skeleta.text.lines import LineIndex
from skeleta.text.span import Span


class SkeletaError(Exception):
    """The operation is impossible on this input. The message gives the cause and the remedy."""


class GrammarSyntaxError(SkeletaError):
    """The operation requires a grammar without syntax errors.

    Attributes:
        reason: The description of the first syntax error, without its position.
        span: The location of that error. Lines and columns count from 0.
    """

    def __init__(self, reason: str, span: Span) -> None:
        super().__init__(reason, span)
        self.reason = reason
        self.span = span

    def __str__(self) -> str:
        return f"line {self.span.line + 1}, column {self.span.column + 1}: {self.reason}"


class UnsupportedEditError(SkeletaError):
    """The notation or the host file cannot express the requested edit."""


class InconsistentTeacherError(SkeletaError):
    """A teacher's answers contradict each other, so no grammar agrees with all of them."""


class LimitError(SkeletaError):
    """The input, or the output that it requires, exceeds a limit in `skeleta.limits`."""


class OutOfBudgetError(SkeletaError):
    """The time budget expired before the operation had a result."""


class UnboundedStructureError(OutOfBudgetError):
    """Feature structures exceed a size limit, so the operation is undecided with any budget."""

    def __init__(self, message: str = "the feature structures grow without bound") -> None:
        super().__init__(message)


class MissingDependencyError(LimitError):
    """The input needs an optional package that is not installed."""


def make_positioned_error(text: str, offset: int, message: str) -> SkeletaError:
    """Return an error whose `message` follows the line and column of `offset` in `text`."""
    line, column = LineIndex(text).get_position(offset)
    return SkeletaError(f"line {line + 1}, column {column + 1}: {message}")
