"""The requests that run, find and save examples."""

from skeleta import lint
from skeleta.ide.save_example import save_example
from skeleta.lsp import messages, to_proto
from skeleta.lsp.publish import build_examples_response
from skeleta.lsp.server import server
from skeleta.lsp.workers.dispatch import run_on_document
from skeleta.lsp.workers.scheduler import wait_for_check
lazy from skeleta.ide.coverage import compute_example_coverage


@server.register_handler("skeleta/runExamples", params_type=messages.GrammarParams)
async def handle_run_examples(params: messages.GrammarParams) -> messages.ExamplesResponse:
    """Return the results of the examples in `params.region`, or by default in the whole file."""
    version = server.get_file_version(params.uri)
    states = list(version.states.values())
    if params.region is not None:
        states = [version.states[version.get_document(params.region).key]]
    await wait_for_check(version, states, lint.EXAMPLE_ANALYSIS)
    return build_examples_response(version.snapshot, states)


@server.register_handler("skeleta/coverage", params_type=messages.CoverageParams)
async def handle_coverage(params: messages.CoverageParams) -> messages.CoverageResponse:
    """Return the coverage of `params.region`, or by default of each grammar that has examples."""
    version = server.get_file_version(params.uri)
    documents = [state.document for state in version.states.values() if state.document.examples]
    if params.region is not None:
        documents = [version.get_document(params.region)]
    rules, undecided_count = [], 0
    for document in documents:
        coverage = await run_on_document(version, document, compute_example_coverage, params.lines)
        undecided_count += coverage.undecided
        for usage in coverage.usages:
            range_ = to_proto.convert_rule_span(version.snapshot, document, usage.rule_index)
            rules.append(messages.RuleUsageItem(range_, usage.sentence_count))
    return messages.CoverageResponse(version.snapshot.version, rules, undecided_count)


@server.register_handler("skeleta/sentenceAt", params_type=messages.CursorParams)
def handle_sentence_at(params: messages.CursorParams) -> messages.SentenceAtResponse | None:
    version = server.get_file_version(params.uri)
    if not (cursor := version.find_cursor(params.position)):
        return None
    document, position = cursor
    if not (example := document.find_example_at(position)):
        return None
    snapshot = version.snapshot
    return messages.SentenceAtResponse(
        snapshot.version, example.sentence, example.start, snapshot.get_region_name(document)
    )


@server.register_handler("skeleta/addExample", params_type=messages.AddExampleParams)
async def handle_add_example(params: messages.AddExampleParams) -> messages.AddExampleResponse:
    version = server.get_file_version(params.uri)
    document = version.get_document(params.region)
    result = await run_on_document(
        version, document, save_example, params.sentence, params.start, params.should_parse
    )
    edits = to_proto.convert_text_edits(version.snapshot, result.edits)
    return messages.AddExampleResponse(version.snapshot.version, edits, result.outcome)
