"""`skeleta check`."""

from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import NamedTuple

import msgspec

from skeleta import lint
from skeleta.budget import CHECK_BUDGET_SECONDS, Budget, read_budget_clock
from skeleta.cli.arguments import (
    InputArguments,
    add_format_option,
    add_input_options,
    add_paths_argument,
    require_at_least,
)
from skeleta.cli.exit_code import ExitCode, select_most_severe
from skeleta.cli.inputs import FileInput, InputError, iter_file_inputs
from skeleta.cli.output import diagnostics as report_formats
from skeleta.cli.output.diagnostics import CheckedFile
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_error, print_note
from skeleta.cli.parallel import map_in_order
from skeleta.diagnostics import Severity
from skeleta.errors import SkeletaError
from skeleta.syntax import SourceFile
from skeleta.text.edit import apply_edits, join_edit_lists
from skeleta.workspace.encoding import STDIN
from skeleta.workspace.settings import Settings, read_project_settings
lazy from skeleta.workspace.atomic_write import write_file


class _CheckArguments(InputArguments):
    paths: list[str]
    fix: bool
    format: str
    budget: float | None
    ignore: list[str]
    only_grammars: bool


def add_arguments(parser: ArgumentParser) -> None:
    add_paths_argument(parser)
    parser.add_argument(
        "--fix", action="store_true", help="Apply the safe fixes, and report what remains."
    )
    add_format_option(parser, ("text", "json", "github", "sarif"))
    parser.add_argument(
        "--budget",
        metavar="SECONDS",
        type=require_at_least(0.0),
        help="The time limit for the analyses of each grammar "
        f"(default: the project's setting, or {CHECK_BUDGET_SECONDS:g}).",
    )
    parser.add_argument(
        "--ignore",
        metavar="CODE",
        action="append",
        default=[],
        help="Omit a diagnostic code. Can be repeated.",
    )
    parser.add_argument(
        "--only-grammars",
        action="store_true",
        help="Skip a named .cfg file that is not a grammar, and succeed if no grammar remains.",
    )
    add_input_options(parser)


def run_command(arguments: _CheckArguments) -> ExitCode:
    if arguments.fix and STDIN in arguments.paths:
        raise SkeletaError("`--fix` changes files in place, so it cannot take standard input")
    exit_codes: set[ExitCode] = set()
    report_format = import_module(f"{report_formats.__name__}.{arguments.format}")
    report_format.print_report(_iter_results(arguments, exit_codes.add))
    return select_most_severe(exit_codes)


class _CheckJob(NamedTuple):
    """A file that is ready to be analyzed, possibly in a worker process."""

    name: str
    source_file: SourceFile
    settings: Settings
    budget_seconds: float


def _iter_results(
    arguments: _CheckArguments, record_exit_code: Callable[[ExitCode], object]
) -> Iterator[CheckedFile | InputError]:
    """Yield the result of each file in order, and each distinct error once."""
    items = list(_iter_jobs(arguments))
    job_results = map_in_order(_run_job, [item for item in items if isinstance(item, _CheckJob)])
    reported_messages = set()
    for item in items:
        if isinstance(item, _CheckJob):
            with show_progress(f"Checking {item.name}"):
                result, exit_code = next(job_results)
        else:
            result, exit_code = item, ExitCode.USAGE_ERROR
        record_exit_code(exit_code)
        if isinstance(result, InputError):
            if result.message in reported_messages:
                continue
            reported_messages.add(result.message)
            print_error(result.message)
        yield result


def _iter_jobs(arguments: _CheckArguments) -> Iterator[_CheckJob | InputError]:
    """Read each file and its settings, and apply the safe fixes if they are requested."""
    option_codes = lint.validate_codes(
        code.strip() for option in arguments.ignore for code in option.split(",")
    )
    inputs = iter_file_inputs(arguments.paths, arguments, only_grammars=arguments.only_grammars)
    for file_input, reading_seconds in _iter_timed_items(inputs):
        if isinstance(file_input, InputError):
            yield file_input
            continue
        file, source_file = file_input
        settings, settings_errors = read_project_settings(file.path)
        yield from (InputError(file.name, message) for message in settings_errors)
        try:
            ignored_codes = lint.validate_codes(settings.ignore) | option_codes
            if arguments.fix:
                source_file = _apply_safe_fixes(file_input, ignored_codes)
        except SkeletaError as error:
            yield InputError(file.name, str(error))
            continue
        for document in source_file.documents:
            if not document.grammar.rules and not document.errors:
                print_note(f"{file.name} has no rules")
        seconds = arguments.budget
        if seconds is None:
            seconds = settings.budget or CHECK_BUDGET_SECONDS
        settings = msgspec.structs.replace(settings, ignore=ignored_codes)
        yield _CheckJob(file.name, source_file, settings, seconds - reading_seconds)


def _iter_timed_items[T](items: Iterator[T]) -> Iterator[tuple[T, float]]:
    """Yield each of `items` with the seconds that it took to produce."""
    start_time = read_budget_clock()
    for item in items:
        yield item, read_budget_clock() - start_time
        start_time = read_budget_clock()


def _run_job(job: _CheckJob) -> tuple[CheckedFile | InputError, ExitCode]:
    name, source_file, settings, budget_seconds = job
    try:
        results = [
            lint.run_all_checks(document, settings, Budget(budget_seconds))
            for document in source_file.documents
        ]
    except SkeletaError as error:
        return InputError(name, f"{name}: {error}"), ExitCode.USAGE_ERROR
    diagnostics = [diagnostic for result in results for diagnostic in result.diagnostics]
    diagnostics = lint.merge_file_diagnostics(source_file, diagnostics, settings.ignore)
    undecided = [check.message for result in results for check in result.undecided]
    exit_code = ExitCode.SUCCESS
    if any(diagnostic.severity is Severity.ERROR for diagnostic in diagnostics):
        exit_code = ExitCode.NEGATIVE
    elif any(result.has_undecided_examples for result in results):
        exit_code = ExitCode.UNDECIDED
    return CheckedFile(
        name, source_file.lines, lint.sort_diagnostics(diagnostics), undecided
    ), exit_code


def _apply_safe_fixes(file_input: FileInput, ignored_codes: frozenset[str]) -> SourceFile:
    """Write the safe fixes of every grammar to the file, and return its new version."""
    file, source_file = file_input
    edits = join_edit_lists(
        lint.compute_safe_fix_edits(document, ignored_codes) for document in source_file.documents
    )
    if not edits:
        return source_file
    fixed_text = apply_edits(file.text, edits)
    write_file(file, fixed_text)
    print_note(f"Fixed {file.name}")
    return source_file.reparse_text(fixed_text).select_documents(source_file.keys)
