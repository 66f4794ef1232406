"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Iterable
from pathlib import PurePath

from skeleta.cli.inputs import InputError
from skeleta.cli.output.diagnostics import CheckedFile, convert_to_one_based, iter_diagnostics
from skeleta.diagnostics import Diagnostic, Severity
from skeleta.render.control_characters import escape_control_characters

_COMMAND_NAMES = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.INFORMATION: "notice",
}
_MESSAGE_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n"}
_PROPERTY_ESCAPES = {ord(character): f"%{ord(character):02X}" for character in "%\r\n:,"}


def print_report(results: Iterable[CheckedFile | InputError]) -> None:
    """Print one workflow command for each diagnostic."""
    for path, diagnostic in iter_diagnostics(results):
        print(escape_control_characters(_format_workflow_command(path, diagnostic)))


def _format_workflow_command(path: str, diagnostic: Diagnostic) -> str:
    span = convert_to_one_based(diagnostic.span)
    properties = {"file": PurePath(path).as_posix(), "line": span.line, "endLine": span.end_line}
    if span.line == span.end_line:  # GitHub accepts columns only for a single line.
        properties |= {"col": span.column, "endColumn": span.end_column}
    properties["title"] = f"skeleta ({diagnostic.code})"
    property_list = ",".join(
        f"{key}={str(value).translate(_PROPERTY_ESCAPES)}" for key, value in properties.items()
    )
    message = "\n".join([diagnostic.message, *diagnostic.notes]).translate(_MESSAGE_ESCAPES)
    return f"::{_COMMAND_NAMES[diagnostic.severity]} {property_list}::{message}"
