"""`skeleta format`."""

from argparse import ArgumentParser

from skeleta.cli.arguments import InputArguments, add_input_options, add_paths_argument
from skeleta.cli.exit_code import ExitCode, select_most_severe
from skeleta.cli.inputs import FileInput, InputError, iter_file_inputs, require_valid_syntax
from skeleta.cli.output.streams import print_bytes, print_error, print_lines, print_note
from skeleta.diagnostics import Severity
from skeleta.errors import SkeletaError
from skeleta.syntax import compute_format_edits
from skeleta.text.edit import apply_edits, join_edit_lists
lazy from skeleta.workspace.atomic_write import write_file


class _FormatArguments(InputArguments):
    paths: list[str]
    check: bool


def add_arguments(parser: ArgumentParser) -> None:
    add_paths_argument(parser)
    parser.add_argument(
        "--check",
        action="store_true",
        help="Change nothing, and exit with 1 if a file would change.",
    )
    add_input_options(parser)


def run_command(arguments: _FormatArguments) -> ExitCode:
    exit_codes = set()
    for file_input in iter_file_inputs(arguments.paths, arguments):
        try:
            if isinstance(file_input, InputError):
                raise SkeletaError(file_input.message)
            exit_codes.add(_format_file(file_input, is_dry_run=arguments.check))
        except SkeletaError as error:
            print_error(str(error))
            exit_codes.add(ExitCode.USAGE_ERROR)
    return select_most_severe(exit_codes)


def _format_file(file_input: FileInput, *, is_dry_run: bool) -> ExitCode:
    file, source_file = file_input
    for region in source_file.unreadable_regions:
        if region.diagnostic.severity is Severity.ERROR:
            raise SkeletaError(f"{file.name}: {region.diagnostic.message}")
    for document in source_file.documents:
        require_valid_syntax(file, document)
    edits = join_edit_lists(map(compute_format_edits, source_file.documents))
    formatted_text = apply_edits(file.text, edits)
    if is_dry_run:
        if formatted_text != file.text:
            print_lines([f"{file.name} would be formatted"])
            return ExitCode.NEGATIVE
    elif file.path is None:
        print_bytes(file.encode_text(formatted_text))
    elif formatted_text != file.text:
        write_file(file, formatted_text)
        print_note(f"Formatted {file.name}")
    return ExitCode.SUCCESS
