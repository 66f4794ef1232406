"""The requests of the parse preview."""

from skeleta.corpus.sentences import format_inline_sentence
from skeleta.ide.incomplete_grammar import GrammarDefect
from skeleta.ide.preview import Preview, RenderedParse, compute_preview, compute_trace
from skeleta.lsp import from_proto, messages, to_proto
from skeleta.lsp.server import server
from skeleta.lsp.snapshot import FileSnapshot
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.render import format_exact_count, format_percentage, format_probability
from skeleta.syntax import Document
lazy from skeleta.render.latex import render_latex_tree


@server.register_handler("skeleta/preview", params_type=messages.PreviewParams)
async def handle_preview(params: messages.PreviewParams) -> messages.PreviewResponse:
    version = server.get_file_version(params.uri)
    snapshot, document = version.snapshot, version.get_document(params.region)
    ranks = [params.index] if params.against is None else [params.index, max(params.against, 0)]
    theme = from_proto.convert_theme(params.theme, server.client.hover_style.theme)
    preview = await run_on_document(
        version, document, compute_preview, params.sentence, params.start, ranks, theme
    )
    report = preview.report
    rules = {
        str(index): messages.RuleItem(
            to_proto.convert_rule_span(snapshot, document, index),
            document.printer.format_rule(document.grammar.rules[index]),
        )
        for index in preview.rule_indices
    }
    return messages.PreviewResponse(
        version=snapshot.version,
        words=report.words,
        count="undecided" if preview.is_undecided else format_exact_count(report.count),
        probability=_convert_probability(report.log_probability),
        parses=[_convert_parse(parse, report.count) for parse in preview.parses],
        rules=rules,
        choices=preview.choices,
        failure=_convert_failure(snapshot, document, preview),
        undecided=_convert_defect(snapshot, preview.defect),
    )


@server.register_handler("skeleta/trace", params_type=messages.TraceParams)
async def handle_trace(params: messages.TraceParams) -> messages.TraceResponse:
    version = server.get_file_version(params.uri)
    snapshot, document = version.snapshot, version.get_document(params.region)
    trace = await run_on_document(
        version, document, compute_trace, params.sentence, params.start, params.strategy
    )
    steps = []
    for step in trace.steps:
        range_ = None
        if step.rule is not None:
            range_ = to_proto.convert_rule_span(snapshot, document, step.rule)
        steps.append(
            messages.TraceStepItem(step.kind, step.text, step.position, step.stack, range_)
        )
    undecided = _convert_defect(snapshot, trace.defect)
    return messages.TraceResponse(snapshot.version, steps, trace.is_truncated, undecided)


def _convert_probability(log_probability: float | None) -> str | None:
    return None if log_probability is None else format_probability(log_probability)


def _convert_parse(rendered: RenderedParse, tree_count: int | float) -> messages.ParseItem:
    share = rendered.parse.share
    return messages.ParseItem(
        index=rendered.rank,
        svg=rendered.svg,
        latex=render_latex_tree(rendered.parse.tree),
        probability=_convert_probability(rendered.parse.log_probability),
        share=None if share is None else format_percentage(share),
        has_next=rendered.rank + 1 < tree_count,
    )


def _convert_failure(
    snapshot: FileSnapshot, document: Document, preview: Preview
) -> messages.FailureItem | None:
    failure = preview.report.failure
    if failure is None:
        return None
    related = [
        messages.LocatedMessage(to_proto.convert_rule_span(snapshot, document, index), message)
        for index, message in failure.related_rules
    ]
    repair = None
    if failure.closest and preview.repair_svg:
        sentence = format_inline_sentence(failure.closest.words, document.tokenizer)
        repair = messages.RepairItem(sentence, preview.repair_svg)
    return messages.FailureItem(failure.position, failure.message, failure.notes, related, repair)


def _convert_defect(
    snapshot: FileSnapshot, defect: GrammarDefect | None
) -> messages.LocatedMessage | None:
    if defect is None:
        return None
    range_ = to_proto.convert_span(snapshot, defect.span) if defect.span else None
    return messages.LocatedMessage(range_, defect.message)
