"""The regions of the Python source in a file."""

from skeleta.diagnostics import Diagnostic
from skeleta.syntax.hosts.diagnostics import UNREADABLE_GRAMMAR
from skeleta.syntax.hosts.python.calls import find_loader_calls
from skeleta.syntax.hosts.python.layout import SourceLayout
from skeleta.syntax.hosts.python.region import PythonRegion
from skeleta.syntax.protocol import Region, UnreadableRegion


def find_python_regions(layout: SourceLayout) -> list[Region | UnreadableRegion]:
    """Return a region for each loader call that has some of its text in the file."""
    regions: list[Region | UnreadableRegion] = []
    for call in find_loader_calls(layout.cells):
        if call.value:
            if any(layout.is_in_file(literal.start) for literal in call.value.literals):
                regions.append(PythonRegion(call, layout))
        elif layout.is_in_file(call.offsets.start):
            span = layout.to_file_span(call.offsets.start, call.offsets.stop)
            code, severity = UNREADABLE_GRAMMAR.code, UNREADABLE_GRAMMAR.severity
            diagnostic = Diagnostic(code, severity, call.failure, span)
            regions.append(UnreadableRegion(call.key, call.names, diagnostic))
    return regions
