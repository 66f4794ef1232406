"""Inlay hints with the result of each example."""

from lsprotocol import types

from skeleta import lint
from skeleta.lsp import from_proto, to_proto
from skeleta.lsp.server import server
from skeleta.lsp.workers.scheduler import wait_for_check


@server.register_handler(types.TEXT_DOCUMENT_INLAY_HINT)
async def handle_inlay_hint(params: types.InlayHintParams) -> list[types.InlayHint]:
    version = server.get_file_version(params.text_document.uri)
    if not version.settings.inlay_hints:
        return []
    states = [state for state in version.states.values() if state.document.examples]
    await wait_for_check(version, states, lint.EXAMPLE_ANALYSIS)
    visible_span = from_proto.convert_range(version.snapshot, params.range)
    hints = []
    for state in states:
        for result in state.get_result(lint.EXAMPLE_ANALYSIS) or ():
            if result.example.span.intersects(visible_span):
                position = to_proto.convert_position(version.snapshot, result.example.span.end)
                hints.append(types.InlayHint(position, result.summary, padding_left=True))
    return hints
