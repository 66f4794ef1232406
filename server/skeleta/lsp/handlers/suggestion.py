"""The request for a smaller, structurally equivalent grammar."""

from dataclasses import replace

from skeleta import lint
from skeleta.budget import Budget
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.lsp import messages, to_proto
from skeleta.lsp.server import server
from skeleta.lsp.snapshot import FileSnapshot
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.lsp.workers.scheduler import start_check, wait_for_check
from skeleta.minimization import (
    AnySuggestion,
    ChosenNames,
    Suggestion,
    complete_suggestion,
    select_steps,
)
from skeleta.syntax import Document
from skeleta.text.edit import apply_edits


@server.register_handler("skeleta/suggestion", params_type=messages.SuggestionParams)
async def handle_suggestion(params: messages.SuggestionParams) -> messages.SuggestionResponse:
    version = server.get_file_version(params.uri)
    document = version.get_document(params.region)
    document.require_no_syntax_errors()
    state, analysis = version.states[document.key], lint.MINIMIZATION_ANALYSIS
    start_check(version, state, analysis)
    await wait_for_check(version, [state], analysis)
    suggestion = state.get_result(analysis)
    if suggestion is None:
        raise SkeletaError(f"minimization stopped without a result: {state.failures[analysis]}")
    if not isinstance(suggestion, Suggestion):
        output = state.outputs[analysis]
        suggestion = await run_on_document(version, document, _complete_suggestion, suggestion)
        if state.outputs[analysis] is output:  # A restarted analysis can have replaced it.
            state.outputs[analysis] = replace(output, result=suggestion)
    if params.only is not None or params.names:
        names = {item.id: item.names for item in params.names}
        # The worker needs the steps, and computes the other large fields again.
        outline = replace(suggestion, grammar=Grammar("", ()), text="", edits=(), findings=())
        suggestion = await run_on_document(
            version, document, _select_steps, outline, params.only, names
        )
    return _convert_suggestion(version.snapshot, document, suggestion)


def _complete_suggestion(
    document: Document, budget: Budget, suggestion: AnySuggestion
) -> Suggestion:
    return complete_suggestion(document, suggestion, budget)


def _select_steps(
    document: Document,
    budget: Budget,
    suggestion: Suggestion,
    only: list[int] | None,
    names: ChosenNames,
) -> Suggestion:
    return select_steps(document, suggestion, budget, only=only, names=names)


def _convert_suggestion(
    snapshot: FileSnapshot, document: Document, suggestion: Suggestion
) -> messages.SuggestionResponse:
    steps = []
    for step in suggestion.steps:
        range_ = None
        if step.rule_indices:
            range_ = to_proto.convert_rule_span(snapshot, document, step.rule_indices[0])
        steps.append(
            messages.SuggestionStepItem(
                id=step.id,
                kind=step.kind,
                reason=step.reason,
                range=range_,
                depends_on=step.depends_on,
                saving=messages.SizeItem(*step.saving),
                hunk=step.hunk,
                names=step.editable_names,
                warnings=step.warnings,
            )
        )
    return messages.SuggestionResponse(
        version=snapshot.version,
        text=apply_edits(document.text, suggestion.edits),
        edits=to_proto.convert_text_edits(snapshot, suggestion.edits),
        before=messages.SizeItem(suggestion.before.nonterminals, suggestion.before.rules),
        after=messages.SizeItem(suggestion.after.nonterminals, suggestion.after.rules),
        lower_bound=suggestion.lower_bound,
        minimal=suggestion.minimal,
        summary=suggestion.summary,
        notes=suggestion.notes,
        steps=steps,
    )
