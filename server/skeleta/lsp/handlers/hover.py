"""Hover."""

import asyncio

from lsprotocol import types

from skeleta.errors import SkeletaError
from skeleta.ide import hover
from skeleta.ide.hover import HoverSection
from skeleta.ide.hover_rendering import HoverStyle, format_command_link
from skeleta.lsp import to_proto
from skeleta.lsp.analysis_state import AnalysisState
from skeleta.lsp.open_file import FileVersion
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.render import markdown
from skeleta.syntax import Document, Example

_SIMILARITY_TIMEOUT_SECONDS = 0.05
"""The time that a hover in a small file waits for the similarity search, if a core is free."""
_SIMILARITY_DELAY_SECONDS = 0.25
"""The time that the pointer must rest on a name in a large file before that search starts."""


@server.register_handler(types.TEXT_DOCUMENT_HOVER)
async def handle_hover(params: types.HoverParams) -> types.Hover | None:
    version = server.get_file_version(params.text_document.uri)
    if not (cursor := version.find_cursor(params.position)):
        return None
    document, position = cursor
    state = version.states[document.key]
    target = hover.find_hover_target(
        document, position, state.collect_diagnostics(version.settings)
    )
    if target is None:
        return None
    style = server.client.hover_style
    sections = [
        hover.describe_diagnostic(diagnostic, style, target.visible_diagnostics)
        for diagnostic in target.diagnostics
    ]
    if target.example:
        has_brief_message = any(item.brief_message for item in target.visible_diagnostics)
        omits_total = style.uses_images and has_brief_message
        sections.append(await _describe_example(version, state, target.example, omits_total))
    if target.symbol is not None:
        if target.symbol not in state.symbol_hovers:
            state.symbol_hovers[target.symbol] = hover.describe_symbol(document, target.symbol)
        section = state.symbol_hovers[target.symbol]
        if isinstance(target.symbol, str):  # The diagram follows the rules.
            diagram = hover.draw_nonterminal(document, target.symbol, style)
            section = [section[0], *diagram, *section[1:]]
        sections.append(section)
    if isinstance(target.symbol, str):
        sections.append(await _describe_similar_nonterminal(version, state, target.symbol))
    content = _build_markup_content(hover.join_sections(sections))
    return types.Hover(content, to_proto.convert_span(version.snapshot, target.span))


def _build_markup_content(text: str) -> types.MarkupContent:
    formats = server.client.get_capability("text_document.hover.content_format")
    if not formats or types.MarkupKind.Markdown in formats:
        return types.MarkupContent(types.MarkupKind.Markdown, text)
    return types.MarkupContent(types.MarkupKind.PlainText, markdown.convert_to_plain_text(text))


async def _describe_example(
    version: FileVersion, state: AnalysisState, example: Example, omits_total: bool
) -> HoverSection:
    """Parse `example`. Cancelling the request cancels the job, which frees its worker."""
    style = server.client.hover_style
    section = state.example_hovers.get((example, style, omits_total))
    if section is None:
        try:
            section = await run_on_document(
                version,
                state.document,
                hover.describe_example,
                example,
                style,
                version.settings.trees,
                omits_total,
            )
            state.example_hovers[example, style, omits_total] = section
        except SkeletaError as error:
            section = [markdown.format_message(f"Undecided: {error}.")]
    if not server.client.has_commands:
        return section
    arguments = [version.snapshot.uri, example.sentence, example.start]
    if region := version.snapshot.get_region_name(state.document):
        arguments.append(region)
    link = format_command_link("Open in the parse preview", "skeleta.preview", arguments)
    return [*section, link]


async def _describe_similar_nonterminal(
    version: FileVersion, state: AnalysisState, name: str
) -> HoverSection:
    """Return the result of the similarity search if it is ready. Otherwise a later hover has it."""
    document, style = state.document, server.client.hover_style
    if document.errors or name not in document.grammar.rule_indices_by_lhs:
        return []
    task = state.similarity_tasks.get((name, style))
    if task is None:
        # The pointer has moved, so searches for other names are obsolete.
        for key, other_task in list(state.similarity_tasks.items()):
            if other_task.cancel():
                del state.similarity_tasks[key]
        search = _search_similar_nonterminal(version, document, name, style)
        task = state.similarity_tasks[name, style] = version.tasks.start_background_task(search)
    if version.is_small and not server.background_pool.is_using_all_cores:
        await asyncio.wait([task], timeout=_SIMILARITY_TIMEOUT_SECONDS)
    is_ready = task.done() and not task.cancelled() and task.exception() is None
    return task.result() if is_ready else []


async def _search_similar_nonterminal(
    version: FileVersion, document: Document, name: str, style: HoverStyle
) -> HoverSection:
    await asyncio.sleep(0 if version.is_small else _SIMILARITY_DELAY_SECONDS)
    try:
        return await run_on_document(
            version, document, hover.describe_similar_nonterminal, name, style
        )
    except SkeletaError:
        return []
