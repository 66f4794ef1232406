"""`skeleta minimize`."""

from argparse import ArgumentParser, ArgumentTypeError

from skeleta.budget import UNPOLLED_SECONDS_PER_RULE, Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_format_option,
    add_input_options,
    add_output_option,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import GrammarInput, load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_bytes, print_note
from skeleta.errors import SkeletaError
from skeleta.lint.rules import reducible
from skeleta.minimization import (
    Level,
    MinimizationOptions,
    MinimizationStep,
    Suggestion,
    adapt_options_for_export,
    export_suggestion,
    find_suggestion,
    select_steps,
)
from skeleta.minimization.source.driver import is_exported_for_nltk
from skeleta.syntax import Document, collect_export_warnings
from skeleta.text.messages import format_count, format_list, format_sentence
lazy from skeleta.cli.output.grammar_files import write_grammar_file
lazy from skeleta.cli.output.unified_diff import format_file_diff, format_text_diff

_MAX_WARNED_STEPS = 5


class _MinimizeArguments(InputArguments):
    file: str
    diff: bool
    write: bool
    level: Level
    only: list[int] | None
    keep: list[str]
    name: list[tuple[int, list[str]]]
    drop_unused: bool
    ignore_probabilities: bool
    budget: float
    format: str


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "--diff",
        action="store_true",
        help="Print the edits to the file as a unified diff, and the steps with their reasons.",
    )
    parser.add_argument("--write", action="store_true", help="Apply the edits to the file.")
    parser.add_argument(
        "--level",
        choices=["duplicates", "all"],
        default="all",
        help="With `duplicates`, only merge copies and delete rules that add no skeleton.",
    )
    parser.add_argument(
        "--only",
        action="append",
        type=_parse_step_id,
        metavar="ID",
        help="Apply only this step and those it requires. --diff lists the ids. Repeatable.",
    )
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="NAME",
        help="Do not merge, rename or remove this nonterminal. Repeatable.",
    )
    parser.add_argument(
        "--name",
        action="append",
        default=[],
        type=_parse_name_choice,
        metavar="ID=NAME",
        help="Give this name to the result of a step. Separate several by commas. Repeatable.",
    )
    parser.add_argument(
        "--drop-unused",
        action="store_true",
        help="Let the edits delete unreachable and unproductive rules.",
    )
    parser.add_argument(
        "--ignore-probabilities",
        action="store_true",
        help="Minimize the grammar without its probabilities.",
    )
    add_budget_option(parser)
    add_format_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def _parse_step_id(text: str) -> int:
    if not text.strip().isdecimal():
        raise ArgumentTypeError(f"{text!r} is not a step id; --diff lists the steps by number")
    return int(text)


def _parse_name_choice(text: str) -> tuple[int, list[str]]:
    step_id, separator, names = text.partition("=")
    if not separator:
        raise ArgumentTypeError(f"{text!r} is not of the form ID=NAME")
    return _parse_step_id(step_id), names.split(",")


def run_command(arguments: _MinimizeArguments) -> ExitCode:
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    file, document = grammar_input
    budget = budget.reserve_time(len(document.grammar.rules) * UNPOLLED_SECONDS_PER_RULE)
    edits_file = arguments.diff or arguments.write
    if warn_of_suspicious_start(grammar_input) and edits_file and arguments.drop_unused:
        raise SkeletaError("declare the start symbol before deleting unused rules")
    with show_progress("Minimizing") as advance_step:
        suggestion = find_suggestion(
            document,
            budget,
            _build_options(document, arguments),
            on_result=lambda result: advance_step(f"Minimizing: {result.summary}"),
        )
        if arguments.only or arguments.name:
            suggestion = select_steps(
                document,
                suggestion,
                Budget(arguments.budget),
                only=arguments.only,
                names=dict(arguments.name),
            )

    written_name = None
    if arguments.write and suggestion.edits:
        written_name = write_grammar_file(grammar_input, suggestion.text)
    notes = list(suggestion.notes)
    if (arguments.format == "json" or not edits_file) and is_exported_for_nltk(document):
        notes += map(format_sentence, collect_export_warnings(suggestion.grammar))
    if arguments.format == "json":
        print_json(_build_json(grammar_input, suggestion, notes, has_diff=arguments.diff))
        return ExitCode.SUCCESS

    if arguments.diff:
        print_bytes(format_file_diff(file, suggestion.text))
    elif not arguments.write:
        print(export_suggestion(document, suggestion), end="")
    nonterminal_count, rule_count = suggestion.before
    size = f"{format_count(nonterminal_count, 'nonterminal')}, {format_count(rule_count, 'rule')}"
    steps = _format_steps(suggestion, lists_all=arguments.diff)
    print_note("\n".join([*steps, f"{file.name} ({size}): {suggestion.summary}", *notes]))
    if written_name:
        print_note(f"Wrote {written_name}.")
    return ExitCode.SUCCESS


def _build_options(document: Document, arguments: _MinimizeArguments) -> MinimizationOptions:
    """Return the options for edits to the file, or for a standalone grammar to print."""
    options = MinimizationOptions(
        suppression_code=reducible.CODE,
        level=arguments.level,
        keep=tuple(arguments.keep),
        ignore_probabilities=arguments.ignore_probabilities,
        drop_unused=arguments.drop_unused,
    )
    if arguments.diff or arguments.write:
        return options
    return adapt_options_for_export(document, options)


def _format_steps(suggestion: Suggestion, *, lists_all: bool) -> list[str]:
    """Describe every step, or else the first few that have a warning."""
    if lists_all:
        return list(map(_format_step, suggestion.steps))
    steps = [step for step in suggestion.steps if step.warnings]
    lines = list(map(_format_step, steps[:_MAX_WARNED_STEPS]))
    if len(steps) > _MAX_WARNED_STEPS:
        lines.append(f"In all, {len(steps):,} steps have a warning. --diff lists them.")
    return lines


def _format_step(step: MinimizationStep) -> str:
    requirement = f", requires {format_list(map(str, step.depends_on))}" if step.depends_on else ""
    heading = f"Step {step.id} ({step.kind}{requirement}): {step.reason}"
    return "\n  ".join([heading, *step.warnings])


def _build_json(
    grammar_input: GrammarInput, suggestion: Suggestion, notes: list[str], *, has_diff: bool
) -> dict[str, object]:
    file, document = grammar_input
    steps = []
    for step in suggestion.steps:
        lines = {document.get_statement_start(index).line + 1 for index in step.rule_indices}
        steps.append(
            {
                "id": step.id,
                "kind": step.kind,
                "reason": step.reason,
                "symbols": step.symbols,
                "name": step.name,
                "depends_on": step.depends_on,
                "lines": sorted(lines),
                "saving": step.saving,
                "adds_ambiguity": step.adds_ambiguity,
                "changes_example_counts": step.changes_example_counts,
                "warnings": step.warnings,
            }
        )
    return {
        "grammar": export_suggestion(document, suggestion),
        "before": suggestion.before,
        "after": suggestion.after,
        "lower_bound": suggestion.lower_bound,
        "minimal": suggestion.minimal,
        "learner": suggestion.learner.statistics,
        "steps": steps,
        "notes": notes,
        **({"diff": format_text_diff(file, suggestion.text)} if has_diff else {}),
    }
