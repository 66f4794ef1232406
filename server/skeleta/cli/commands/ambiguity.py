"""`skeleta ambiguity`."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence
from textwrap import indent

from skeleta.ambiguity import (
    AmbiguityCause,
    AmbiguityResult,
    AmbiguityVerdict,
    group_causes_by_rule,
)
from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_format_option,
    add_input_options,
    add_output_option,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_lines
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.lint.differing_rules import (
    describe_differing_rules,
    format_rule_lines,
    list_line_numbers,
)
from skeleta.lint.locations import get_line_number
from skeleta.lint.quoting import quote_rule
from skeleta.lint.rules import ambiguous
from skeleta.syntax import Document
from skeleta.text.messages import format_count
lazy from skeleta.render import render_text_tree

_MAX_SHARED_RULES = 3
_MAX_LISTED_UNIT_RULES = 3
_EXIT_CODES = {
    AmbiguityVerdict.UNAMBIGUOUS: ExitCode.SUCCESS,
    AmbiguityVerdict.AMBIGUOUS: ExitCode.NEGATIVE,
    AmbiguityVerdict.UNDECIDED: ExitCode.UNDECIDED,
}


class _AmbiguityArguments(InputArguments):
    file: str
    budget: float
    seed: int
    format: str


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    add_budget_option(parser)
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="Varies the search order.")
    add_format_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _AmbiguityArguments) -> ExitCode:
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    warn_of_suspicious_start(grammar_input)
    document = grammar_input.document
    with show_progress("Looking for ambiguity"):
        result = ambiguous.decide_document_ambiguity(document, budget, seed=arguments.seed)
    if arguments.format == "json":
        print_json(_build_json(document, result))
    else:
        print_lines(_iter_report_lines(document, result))
    return _EXIT_CODES[result.verdict]


def _build_json(document: Document, result: AmbiguityResult) -> dict[str, object]:
    differing_rules = result.causes[0].differing_rule_indices if result.causes else []
    suspect_rules = {
        cause.key: group.rule_index
        for group in group_causes_by_rule(document.grammar, result.causes)
        for cause in group.causes
    }
    return {
        "verdict": result.verdict,
        "witness": result.witness,
        "text": None if result.witness is None else document.tokenizer.join_tokens(result.witness),
        "trees": result.trees,
        "lines": list_line_numbers(document, differing_rules),
        "shortest": result.shortest,
        "checked_length": result.checked_length,
        "proof": result.proof,
        "causes": [
            _build_cause_json(document, cause, suspect_rules[cause.key]) for cause in result.causes
        ],
        **({"over_tokens": True} if result.over_tokens else {}),
        **({"reason": result.reason} if result.reason else {}),
    }


def _build_cause_json(
    document: Document, cause: AmbiguityCause, suspect_rule_index: int
) -> dict[str, object]:
    return {
        "kind": cause.kind,
        "message": cause.explanation,
        "rules": [_build_rule_json(document, index) for index in cause.rule_indices],
        "suspect": _build_rule_json(document, suspect_rule_index),
        "lines": list_line_numbers(document, cause.differing_rule_indices),
        "witness": cause.witness,
        "example": cause.display.words,
        "trees": cause.trees,
        "accepted": document.is_accepted(cause.key),
    }


def _build_rule_json(document: Document, rule_index: int) -> dict[str, object]:
    return {
        "rule": document.printer.format_rule(document.grammar.rules[rule_index]),
        "line": get_line_number(document, rule_index),
    }


def _iter_report_lines(document: Document, result: AmbiguityResult) -> Iterator[str]:
    yield result.summary
    if result.witness is None:
        return
    causes = ambiguous.rank_causes(
        cause for cause in result.causes if not document.is_accepted(cause.key)
    )
    groups = group_causes_by_rule(document.grammar, causes)
    for group in groups[:_MAX_SHARED_RULES]:
        if len(group.causes) > 1:
            location = format_rule_lines(document, [group.rule_index])
            share = ambiguous.format_cause_share(group, len(causes))
            yield f"{location} is in {share}: {quote_rule(document, group.rule_index)}"
    yield f"witness: {_format_witness(document, result.witness)}"
    if not result.shortest and result.checked_length is not None:
        yield f"no witness has {format_count(result.checked_length, result.token_noun)} or fewer"

    # Each rule gets its first cause listed before any rule gets its second.
    attributions = [
        (rank, group.rule_index, cause)
        for group in groups
        for rank, cause in enumerate(group.causes)
    ]
    if len(causes) > ambiguous.MAX_REPORTED_CAUSES:
        attributions.sort(key=lambda attribution: attribution[0])
    for number, (_, rule_index, cause) in enumerate(
        attributions[: ambiguous.MAX_REPORTED_CAUSES], 1
    ):
        location = format_rule_lines(document, [rule_index])
        yield from ("", f"{number}. {cause.kind}, {location}: {cause.display.explanation}")
        details = list(_iter_cause_details(document, result, cause))
        if number == 1:
            details += _iter_tree_lines(document, cause)
        yield from indent("\n".join(details), "   ").split("\n") if details else ()
    if (omitted_count := len(causes) - ambiguous.MAX_REPORTED_CAUSES) > 0:
        yield from ("", f"{format_count(omitted_count, 'more cause')} with --format json")
    if accepted_count := len(result.causes) - len(causes):
        yield from ("", f"{format_count(accepted_count, 'cause')} accepted by comments")


def _iter_cause_details(
    document: Document, result: AmbiguityResult, cause: AmbiguityCause
) -> Iterator[str]:
    """Yield the witnesses of `cause`, and the rules on which its trees differ."""
    display = cause.display
    if display.words != cause.witness:
        yield f"example: {_format_witness(document, display.display_words)}"
    elif display.display_words != cause.witness:
        yield f"tokens: {' '.join(display.display_words)}"
    if cause.witness != result.witness:
        yield f"witness: {_format_witness(document, cause.witness)}"

    rules, differing_rules = document.grammar.rules, cause.differing_rule_indices
    if len(list_line_numbers(document, [*differing_rules, *cause.rule_indices])) == 1:
        return  # The heading of the cause names that line.
    unit_rules = [index for index in differing_rules if rules[index].is_unit]
    summarizes_unit_rules = len(unit_rules) > _MAX_LISTED_UNIT_RULES
    for index, description in describe_differing_rules(document, cause):
        if not (summarizes_unit_rules and rules[index].is_unit):
            yield f"{format_rule_lines(document, [index])}: {description}"
    if summarizes_unit_rules:
        lines = format_rule_lines(document, unit_rules)
        yield f"{lines}: The trees also differ in {len(unit_rules):,} unit rules"


def _iter_tree_lines(document: Document, cause: AmbiguityCause) -> Iterator[str]:
    captioned_trees = ambiguous.build_captioned_trees(document, cause)
    for (caption, tree), (_, other_tree) in zip(
        captioned_trees, reversed(captioned_trees), strict=True
    ):
        yield from ("", caption)
        yield render_text_tree(tree, comparison_tree=other_tree, elides_unit_chains=True)


def _format_witness(document: Document, words: Sequence[str]) -> str:
    return format_inline_sentence(words, document.tokenizer) if words else "the empty sentence"
