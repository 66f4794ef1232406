"""A SARIF 2.1.0 log, for code scanning services."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from skeleta.cli.inputs import InputError
from skeleta.cli.output.diagnostics import CheckedFile, convert_to_one_based
from skeleta.cli.output.json_output import print_json
from skeleta.diagnostics import Diagnostic, Severity
from skeleta.lint import RULES, LintRule
from skeleta.text.span import Span
from skeleta.version import VERSION

type _JsonObject = dict[str, object]

_SCHEMA_URI = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFORMATION: "note"}
_REGION_KEYS = ("startLine", "startColumn", "endLine", "endColumn")


def print_report(results: Iterable[CheckedFile | InputError]) -> None:
    """Print one run. Unreadable inputs and undecided analyses are notifications in it."""
    sarif_results = []
    notifications = []
    is_successful = True
    for result in results:
        if isinstance(result, InputError):
            is_successful = False
            notifications.append(_build_notification("error", result.path, result.message))
            continue
        sarif_results += [
            _build_result(result.path, diagnostic) for diagnostic in result.diagnostics
        ]
        if result.undecided:
            notifications.append(
                _build_notification("note", result.path, result.format_undecided())
            )
    rules = [_build_rule(rule) for rule in RULES.values()]
    run = {
        "tool": {"driver": {"name": "skeleta", "version": VERSION, "rules": rules}},
        "invocations": [
            {"executionSuccessful": is_successful, "toolExecutionNotifications": notifications}
        ],
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": sarif_results,
    }
    print_json({"$schema": _SCHEMA_URI, "version": "2.1.0", "runs": [run]})


def _build_rule(rule: LintRule) -> _JsonObject:
    return {
        "id": rule.code,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": rule.summary},
        "help": {"text": rule.details, "markdown": rule.details},
        "defaultConfiguration": {"level": _LEVELS[rule.severity]},
    }


def _build_result(path: str, diagnostic: Diagnostic) -> _JsonObject:
    return {
        "ruleId": diagnostic.code,
        "ruleIndex": list(RULES).index(diagnostic.code),
        "level": _LEVELS[diagnostic.severity],
        "message": _build_message("\n".join([diagnostic.message, *diagnostic.notes])),
        "locations": [_build_location(path, diagnostic.span)],
        "relatedLocations": [
            {"id": number, "message": _build_message(message), **_build_location(path, span)}
            for number, (span, message) in enumerate(diagnostic.related, 1)
        ],
    }


def _build_notification(level: str, path: str, message: str) -> _JsonObject:
    return {
        "level": level,
        "message": _build_message(message),
        "locations": [_build_location(path)],
    }


def _build_message(text: str) -> dict[str, str]:
    """Escape braces, which start a placeholder, and `[a](b)`, which is a link."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")}


def _build_location(name: str, span: Span | None = None) -> _JsonObject:
    """Use a relative URI under the working directory, so that services match it to the checkout."""
    path = Path(name).absolute()
    if path.is_relative_to(Path.cwd()):
        uri = quote(os.fsencode(path.relative_to(Path.cwd()).as_posix()))
    else:
        uri = path.as_uri()
    location: _JsonObject = {"artifactLocation": {"uri": uri}}
    if span:
        location["region"] = dict(zip(_REGION_KEYS, convert_to_one_based(span), strict=True))
    return {"physicalLocation": location}
