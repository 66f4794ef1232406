"""One JSON list of all diagnostics."""

from collections.abc import Iterable

from skeleta.cli.inputs import InputError
from skeleta.cli.output.diagnostics import CheckedFile, convert_to_one_based, iter_diagnostics
from skeleta.cli.output.json_output import print_json
from skeleta.diagnostics import Diagnostic


def print_report(results: Iterable[CheckedFile | InputError]) -> None:
    """Print the diagnostics of all files as one list."""
    print_json([_build_entry(path, diagnostic) for path, diagnostic in iter_diagnostics(results)])


def _build_entry(path: str, diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "path": path,
        "code": diagnostic.code,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        **convert_to_one_based(diagnostic.span)._asdict(),
        "notes": diagnostic.notes,
        "related": [
            {"message": related.message, **convert_to_one_based(related.span)._asdict()}
            for related in diagnostic.related
        ],
        "fixes": [{"title": fix.title, "safe": fix.safe} for fix in diagnostic.fixes],
    }
