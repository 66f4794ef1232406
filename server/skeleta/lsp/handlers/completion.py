"""Completion."""

from lsprotocol import types

from skeleta.budget import UNLIMITED
from skeleta.ide.completion import CompletionItem, CompletionItemKind, compute_completions
from skeleta.lsp import to_proto
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.syntax import CompletionKind, get_trigger_characters

_ITEM_KINDS = {
    CompletionItemKind.NONTERMINAL: types.CompletionItemKind.Function,
    CompletionItemKind.TERMINAL: types.CompletionItemKind.Value,
    CompletionItemKind.FEATURE: types.CompletionItemKind.Property,
    CompletionItemKind.FEATURE_VALUE: types.CompletionItemKind.EnumMember,
    CompletionItemKind.DIAGNOSTIC_CODE: types.CompletionItemKind.Keyword,
    CompletionItemKind.SNIPPET: types.CompletionItemKind.Snippet,
}
_OPTIONS = types.CompletionOptions(trigger_characters=list(get_trigger_characters()))


@server.register_handler(types.TEXT_DOCUMENT_COMPLETION, _OPTIONS)
async def handle_completion(params: types.CompletionParams) -> types.CompletionList | None:
    version = server.get_file_version(params.text_document.uri)
    if not (cursor := version.find_cursor(params.position)):
        return None
    document, position = cursor
    context = document.get_completion_context(position)
    if context is None:
        return None
    if not server.client.get_capability("text_document.completion.completion_item.snippet_support"):
        context = context._replace(allows_statement=False)
    if context.kind is CompletionKind.SENTENCE:
        completions = await run_on_document(version, document, compute_completions, context)
    else:
        completions = compute_completions(document, UNLIMITED, context)
    range_ = to_proto.convert_span(version.snapshot, completions.span)
    items = [_convert_item(item, rank, range_) for rank, item in enumerate(completions.items)]
    return types.CompletionList(is_incomplete=completions.is_truncated, items=items)


def _convert_item(item: CompletionItem, rank: int, range_: types.Range) -> types.CompletionItem:
    return types.CompletionItem(
        item.label,
        kind=_ITEM_KINDS[item.kind],
        detail=item.description,
        sort_text=f"{rank:03}",
        insert_text_format=types.InsertTextFormat.Snippet if item.snippet_body else None,
        text_edit=types.TextEdit(range_, item.snippet_body or item.label),
    )
