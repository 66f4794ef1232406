"""The diagnostics of an entire file, which can contain several grammars."""

from collections.abc import Container, Iterable
from dataclasses import replace
from operator import attrgetter

from skeleta.diagnostics import Diagnostic
from skeleta.syntax import SourceFile


def merge_file_diagnostics(
    source_file: SourceFile, diagnostics: Iterable[Diagnostic], ignored_codes: Container[str] = ()
) -> list[Diagnostic]:
    """Return the `diagnostics` of the file's documents and those of its unreadable grammars.

    A diagnostic in a string that several grammars share is returned once. One that is in another
    cell of a notebook is omitted, because that cell reports it.
    """
    if any(document.region.is_entire_file for document in source_file.documents):
        return list(diagnostics)
    host_diagnostics = [
        region.diagnostic
        for region in source_file.unreadable_regions
        if region.diagnostic.code not in ignored_codes
    ]
    distinct_diagnostics: dict[object, Diagnostic] = {}
    for diagnostic in (*diagnostics, *host_diagnostics):
        if source_file.contains_span(diagnostic.span):
            related = tuple(
                item for item in diagnostic.related if source_file.contains_span(item.span)
            )
            key = diagnostic.code, diagnostic.span, diagnostic.message
            distinct_diagnostics.setdefault(key, replace(diagnostic, related=related))
    return sorted(distinct_diagnostics.values(), key=attrgetter("span"))
