"""`skeleta conflicts`."""

from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator, Sequence
from textwrap import indent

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
from skeleta.conflicts import ConflictReport, ParserConflict, find_conflicts
from skeleta.conflicts.description import (
    build_captioned_trees,
    format_example,
    format_tokens,
    format_verdict,
    group_conflicts,
    list_choices,
)
from skeleta.syntax import Document
from skeleta.syntax.parser_generator import find_conflict_policy
from skeleta.text.messages import format_count, format_list
lazy from skeleta.render import render_text_tree

_MAX_GROUPS = 50
_MAX_GROUPS_WITH_TREES = 3
_MAX_RULES_PER_GROUP = 6


class _ConflictsArguments(InputArguments):
    file: str
    ll1: bool
    budget: float
    format: str


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument("--ll1", action="store_true", help="List LL(1) conflicts instead.")
    add_budget_option(parser)
    add_format_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _ConflictsArguments) -> ExitCode:
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    warn_of_suspicious_start(grammar_input)
    document = grammar_input.document
    with show_progress("Looking for conflicts"):
        report = find_conflicts(document, budget, ll1=arguments.ll1)
    is_expected = not arguments.ll1 and _is_expected(document, report)
    if arguments.format == "json":
        print_json(_build_json(report))
    else:
        print_lines(_iter_report_lines(document, report, is_expected))
    return ExitCode.NEGATIVE if report.conflicts and not is_expected else ExitCode.SUCCESS


def _is_expected(document: Document, report: ConflictReport) -> bool:
    """Return whether there are conflicts, and the grammar declares their exact numbers."""
    if not report.conflicts or not (policy := find_conflict_policy(document)):
        return False
    expectations = policy.expected_shift_reduce, policy.expected_reduce_reduce
    counts = [expected.conflict_count if expected else 0 for expected in expectations]
    return counts == [report.shift_reduce, report.reduce_reduce]


def _build_json(report: ConflictReport) -> dict[str, object]:
    return {
        "states": report.states,
        "shift_reduce": report.shift_reduce,
        "reduce_reduce": report.reduce_reduce,
        "conflicts": list(map(_build_conflict_json, report.conflicts)),
    }


def _build_conflict_json(conflict: ParserConflict) -> dict[str, object]:
    return {
        "kind": conflict.kind,
        "token": conflict.token,
        "rules": [
            {"rule": rule.rule, "line": rule.line, "action": rule.action, "item": rule.item}
            for rule in conflict.rules
        ],
        "example": conflict.example,
        "ambiguous": conflict.ambiguous,
        "state": conflict.state,
        "sentences": [sentence._asdict() for sentence in conflict.sentences],
    }


def _iter_report_lines(
    document: Document, report: ConflictReport, is_expected: bool
) -> Iterator[str]:
    yield report.summary + (", as the grammar expects" if is_expected else "")
    if not report.conflicts:
        return
    counts = Counter(conflict.ambiguous for conflict in report.conflicts)
    labels = {True: "ambiguous", False: "not ambiguous", None: "undecided"}
    verdicts = format_list(
        f"{counts[key]:,} {label}" for key, label in labels.items() if counts[key]
    )
    scope = ", over token sequences" if document.semantics.precision == "token_level" else ""
    yield f"{verdicts}{scope}" + (" (a higher --budget may decide more)" if counts[None] else "")
    groups = group_conflicts(report.conflicts)
    for number, group in enumerate(groups[:_MAX_GROUPS], 1):
        yield from _iter_group_lines(document, group, number)
    if len(groups) > _MAX_GROUPS:
        omitted_count = sum(map(len, groups[_MAX_GROUPS:]))
        yield from ("", f"{format_count(omitted_count, 'more conflict')} with --format json")


def _iter_group_lines(
    document: Document, group: Sequence[ParserConflict], number: int
) -> Iterator[str]:
    conflict = group[0]
    count = f" ({format_count(len(group), 'conflict')})" if len(group) > 1 else ""
    yield from ("", f"{number}. {conflict.kind} on {format_tokens(document, group)}{count}")
    for rule in conflict.rules[:_MAX_RULES_PER_GROUP]:
        yield f"   {rule.action:7} {rule.item}  (line {rule.line})"
    if (omitted_count := len(conflict.rules) - _MAX_RULES_PER_GROUP) > 0:
        yield f"   and {format_count(omitted_count, 'more rule')}"
    for choice, sentence in zip(list_choices(conflict), conflict.sentences, strict=False):
        label = "example" if conflict.ambiguous else f"example to {choice}"
        yield f"   {label}: {format_example(document, sentence)}"
    yield f"   {format_verdict(conflict)}"
    if number <= _MAX_GROUPS_WITH_TREES:
        for caption, tree in build_captioned_trees(conflict):
            yield from ("", f"   {caption}")
            yield from indent(render_text_tree(tree), "   ").split("\n")
