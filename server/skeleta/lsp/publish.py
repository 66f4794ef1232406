"""Notifications about an open file. Each covers all its grammars, and carries its version."""

from collections.abc import Iterable, Iterator

from lsprotocol import types

from skeleta import lint
from skeleta.ide.hover_rendering import shorten_diagnostic
from skeleta.ide.status import compute_file_status
from skeleta.lsp import messages, to_proto
from skeleta.lsp.analysis_state import AnalysisState
from skeleta.lsp.open_file import FileVersion
from skeleta.lsp.server import server
from skeleta.lsp.snapshot import FileSnapshot


def publish_diagnostics(version: FileVersion) -> None:
    """Send the diagnostics so far, unless the client already has them."""
    diagnostics = list(version.file_diagnostics)
    for state in version.states.values():
        state.run_inline_fast_checks()
        if not state.has_fast_check_result:
            return  # Publishing without those diagnostics would make their underlines flicker.
        diagnostics += state.collect_diagnostics(version.settings)
    snapshot = version.snapshot
    diagnostics = lint.merge_file_diagnostics(
        snapshot.source_file, diagnostics, version.settings.ignore
    )
    if diagnostics == version.published_diagnostics:
        return
    version.published_diagnostics = diagnostics
    converted = [
        to_proto.convert_diagnostic(snapshot, shorten_diagnostic(item, server.client.hover_style))
        for item in diagnostics
    ]
    server.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(snapshot.uri, converted, snapshot.version)
    )


def publish_status(version: FileVersion) -> None:
    states = version.states.values()
    status = compute_file_status([state.build_summary() for state in states])
    notification = messages.StatusNotification(
        version=version.snapshot.version,
        uri=version.snapshot.uri,
        busy=any(state.running_checks for state in states),
        state=status.kind,
        text=status.label,
        detail=status.detail,
    )
    server.protocol.notify("skeleta/status", notification)
    if server.client.get_capability("workspace.code_lens.refresh_support"):
        server.workspace_code_lens_refresh(None)


def publish_examples(version: FileVersion) -> None:
    response = build_examples_response(version.snapshot, version.states.values())
    server.protocol.notify("skeleta/examples", response)
    refresh_inlay_hints()


def refresh_inlay_hints() -> None:
    if server.client.get_capability("workspace.inlay_hint.refresh_support"):
        server.workspace_inlay_hint_refresh(None)


def build_examples_response(
    snapshot: FileSnapshot, states: Iterable[AnalysisState]
) -> messages.ExamplesResponse:
    examples = [item for state in states for item in _iter_example_items(snapshot, state)]
    return messages.ExamplesResponse(snapshot.version, snapshot.uri, examples)


def _iter_example_items(
    snapshot: FileSnapshot, state: AnalysisState
) -> Iterator[messages.ExampleItem]:
    results = state.get_result(lint.EXAMPLE_ANALYSIS) or []
    results_by_span = {result.example.span: result for result in results}
    undecided_message = state.failures.get(lint.EXAMPLE_ANALYSIS, "not parsed")
    for example in state.document.examples:
        if not snapshot.source_file.contains_span(example.span):
            continue
        result = results_by_span.get(example.span)
        yield messages.ExampleItem(
            range=to_proto.convert_span(snapshot, example.span),
            sentence=example.sentence,
            start=example.start,
            region=snapshot.get_region_name(state.document),
            passed=result.passed if result else None,
            message=result.summary if result else undecided_message,
        )
