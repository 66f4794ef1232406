"""The call hierarchy."""

from collections.abc import Callable, Iterator

from lsprotocol import types

from skeleta.ide.call_hierarchy import (
    Call,
    find_hierarchy_root,
    find_incoming_calls,
    find_outgoing_calls,
)
from skeleta.lsp import to_proto
from skeleta.lsp.server import server
from skeleta.syntax import Document


@server.register_handler(types.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)
def handle_prepare_call_hierarchy(
    params: types.CallHierarchyPrepareParams,
) -> list[types.CallHierarchyItem] | None:
    version = server.get_file_version(params.text_document.uri)
    cursor = version.find_cursor(params.position)
    symbol = find_hierarchy_root(*cursor) if cursor else None
    return [to_proto.convert_call_hierarchy_item(version.snapshot, symbol)] if symbol else None


@server.register_handler(types.CALL_HIERARCHY_INCOMING_CALLS)
def handle_incoming_calls(
    params: types.CallHierarchyIncomingCallsParams,
) -> list[types.CallHierarchyIncomingCall]:
    calls = _iter_calls(params.item, find_incoming_calls)
    return [types.CallHierarchyIncomingCall(caller, ranges) for caller, ranges in calls]


@server.register_handler(types.CALL_HIERARCHY_OUTGOING_CALLS)
def handle_outgoing_calls(
    params: types.CallHierarchyOutgoingCallsParams,
) -> list[types.CallHierarchyOutgoingCall]:
    calls = _iter_calls(params.item, find_outgoing_calls)
    return [types.CallHierarchyOutgoingCall(callee, ranges) for callee, ranges in calls]


def _iter_calls(
    item: types.CallHierarchyItem, find_calls: Callable[[Document, str], list[Call]]
) -> Iterator[tuple[types.CallHierarchyItem, list[types.Range]]]:
    version = server.get_file_version(item.uri)
    if cursor := version.find_cursor(item.selection_range.start):
        document, _ = cursor
        for symbol, spans in find_calls(document, item.name):
            ranges = [to_proto.convert_span(version.snapshot, span) for span in spans]
            yield to_proto.convert_call_hierarchy_item(version.snapshot, symbol), ranges
