"""`skeleta test`."""

import csv
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from skeleta.budget import CHECK_BUDGET_SECONDS
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_format_option,
    add_input_options,
    add_output_option,
    add_paths_argument,
    add_prose_option,
)
from skeleta.cli.data_files import load_sentence_lines
from skeleta.cli.exit_code import ExitCode, select_most_severe
from skeleta.cli.inputs import InputError, iter_file_inputs, load_grammar
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_lines, print_note
from skeleta.cli.parallel import map_in_order
from skeleta.comparison import ComparisonVerdict
from skeleta.corpus.sentences import iter_sentence_lines
from skeleta.errors import SkeletaError
from skeleta.render.table import iter_table_lines
from skeleta.syntax import is_grammar_text
from skeleta.testing.grading import Grade, Grader, Submission, build_grader
from skeleta.text.messages import format_count, format_list
from skeleta.workspace.discovery import is_grammar_path, iter_file_paths
from skeleta.workspace.encoding import STDIN, read_file

_RESULT_MARKS = {True: ".", False: "F", None: "?"}
_RESULT_NAMES = {True: "pass", False: "fail", None: "undecided"}
_MAX_MARKED_SENTENCES = 60
_MAX_LISTED_ITEMS = 5
_MAX_LISTED_SKIPPED_FILES = 20
_TEXT_EXTENSIONS = (".txt", ".bnf", ".ebnf")
_JSON_FIELDS = (
    *("path", "passed", "failed", "missing", "extra", "undecided", "results", "errors"),
    *("language", "missing_words", "extra_words"),
)


class _TestArguments(InputArguments):
    paths: list[str]
    sentences: str | None
    reference: str | None
    prose: bool
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_paths_argument(parser)
    parser.add_argument("--sentences", metavar="FILE", help="The sentences, with expectations.")
    parser.add_argument(
        "--reference", metavar="GRAMMAR", help="List missing and extra sentences against this."
    )
    add_prose_option(parser)
    add_format_option(parser, ("text", "json", "csv"))
    add_budget_option(parser, "each grammar", CHECK_BUDGET_SECONDS)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _TestArguments) -> ExitCode:
    if arguments.sentences is None and arguments.reference is None:
        raise SkeletaError(
            "the tests are missing: pass `--sentences FILE` or `--reference GRAMMAR`"
        )
    if [*arguments.paths, arguments.sentences, arguments.reference].count(STDIN) > 1:
        raise SkeletaError("standard input can hold only one of the input files")
    lines: Sequence[str] = []
    if arguments.sentences is not None:
        lines = load_sentence_lines(arguments.sentences, arguments.encoding)
    reference = None
    if arguments.reference is not None:
        reference = load_grammar(arguments.reference, arguments).document
    submissions = list(_iter_submissions(arguments))
    grader = build_grader(lines, reference, submissions, arguments.budget, is_prose=arguments.prose)
    _warn_of_failing_reference(grader, arguments.reference)
    grades = []
    with show_progress("Testing", len(submissions)) as advance_step:
        for grade in map_in_order(grader.grade_submission, submissions):
            grades.append(grade)
            advance_step(grade.path)
    sentences = [line for _, line in iter_sentence_lines(lines)]
    if arguments.format == "json":
        print_json([{key: getattr(grade, key) for key in _JSON_FIELDS} for grade in grades])
    elif arguments.format == "csv":
        _print_csv(grades, sentences)
    else:
        print_lines(_iter_report_lines(grades, sentences, has_reference=reference is not None))
    return select_most_severe({_get_exit_code(grade) for grade in grades})


def _iter_submissions(arguments: _TestArguments) -> Iterator[Submission]:
    # `iter_file_inputs` skips a file without a grammar unless it is the only one. It needs a row.
    names: list[str] = []
    listing_errors: list[OSError] = []
    for name in arguments.paths:
        paths = iter_file_paths(Path(name), listing_errors.append) if Path(name).is_dir() else []
        names += _select_submission_names(paths, arguments) or [name]
    for error in listing_errors:
        yield Submission(str(error.filename), None, f"cannot read it: {error.strerror}")
    input_lists = (iter_file_inputs([name], arguments) for name in dict.fromkeys(names))
    for file_input in chain.from_iterable(input_lists):
        if isinstance(file_input, InputError):
            yield Submission(file_input.path, None, file_input.message)
            continue
        file, source_file = file_input
        try:
            yield Submission(file.name, source_file.get_document())
        except SkeletaError as selection_error:
            yield Submission(file.name, None, str(selection_error))


def _select_submission_names(paths: Iterable[Path], arguments: _TestArguments) -> list[str]:
    """Return the grammar files among `paths`, and print a note that names the other files."""
    sentences_path = Path(arguments.sentences).resolve() if arguments.sentences else None
    names, skipped_names = [], []
    for path in paths:
        if path.resolve() == sentences_path:
            continue
        if is_grammar_path(path) or _is_text_file_with_rules(path, arguments.encoding):
            names.append(str(path))
        elif not path.name.startswith("."):
            skipped_names.append(str(path))
    if skipped_names:
        file_count = format_count(len(skipped_names), "file")
        listed_names = format_list(skipped_names, max_count=_MAX_LISTED_SKIPPED_FILES)
        print_note(f"Skipped {file_count} without a recognized grammar: {listed_names}.")
    return names


def _is_text_file_with_rules(path: Path, encoding: str | None) -> bool:
    if path.suffix.lower() not in _TEXT_EXTENSIONS or not path.is_file():
        return False
    try:
        return is_grammar_text(read_file(str(path), encoding).text)
    except SkeletaError:
        return True  # Reading it again gives a row with the error.


def _warn_of_failing_reference(grader: Grader, name: str | None) -> None:
    if grader.reference is None or not grader.lines:
        return
    results = grader.check_sentences(grader.reference)
    line_numbers = [
        str(line_index + 1)
        for (line_index, _), result in zip(iter_sentence_lines(grader.lines), results, strict=True)
        if result is False
    ]
    if line_numbers:
        noun = "line" if len(line_numbers) == 1 else "lines"
        print_note(f"{name} itself fails {noun} {format_list(line_numbers)} of the sentences.")


def _get_exit_code(grade: Grade) -> ExitCode:
    if grade.failed or grade.errors or grade.language is ComparisonVerdict.DIFFERENT:
        return ExitCode.NEGATIVE
    if grade.undecided or grade.language is ComparisonVerdict.UNDECIDED:
        return ExitCode.UNDECIDED
    return ExitCode.SUCCESS


def _iter_report_lines(
    grades: Sequence[Grade], sentences: Sequence[str], *, has_reference: bool
) -> Iterator[str]:
    columns = {"grammar": [grade.path for grade in grades]}
    if sentences:
        columns["passed"] = [str(grade.passed) for grade in grades]
        columns["failed"] = [str(grade.failed) for grade in grades]
    if 0 < len(sentences) <= _MAX_MARKED_SENTENCES:
        columns["sentences"] = [
            "".join(_RESULT_MARKS[result] for result in grade.results) for grade in grades
        ]
    columns["errors"] = [str(len(grade.errors)) for grade in grades]
    if has_reference:
        columns["language"] = [grade.language or "" for grade in grades]
    count_columns = [i for i, name in enumerate(columns) if name in ("passed", "failed", "errors")]
    yield from iter_table_lines(
        [list(columns), *zip(*columns.values(), strict=True)], count_columns
    )
    for grade in grades:
        if details := list(_iter_detail_lines(grade, sentences)):
            yield from ["", grade.path, *details]


def _iter_detail_lines(grade: Grade, sentences: Sequence[str]) -> Iterator[str]:
    results = list(zip(sentences, grade.results, strict=True)) if grade.is_readable else []
    sections = {
        "error": grade.errors,
        "failed": [sentence for sentence, result in results if result is False],
        "undecided": [sentence for sentence, result in results if result is None],
        "missing": grade.missing,
        "extra": grade.extra,
    }
    for heading, items in sections.items():
        prefix = f"  {heading + ':':<8} "
        for item in items[:_MAX_LISTED_ITEMS]:
            yield f"{prefix}{item or '(the empty sentence)'}"
        if len(items) > _MAX_LISTED_ITEMS:
            yield f"{prefix}and {len(items) - _MAX_LISTED_ITEMS:,} more"
    for heading, words in (("missing", grade.missing_words), ("extra", grade.extra_words)):
        if words:
            yield f"  {heading} words: {format_list((f'"{word}"' for word in words), max_count=10)}"


def _print_csv(grades: Sequence[Grade], sentences: Sequence[str]) -> None:
    list_fields = "errors", "missing", "extra", "missing_words", "extra_words"
    writer = csv.writer(sys.stdout, lineterminator="\n")
    header = ["path", "passed", "failed", "undecided", "language", *list_fields, *sentences]
    writer.writerow(map(_protect_cell, header))
    for grade in grades:
        writer.writerow(
            [
                _protect_cell(grade.path),
                *(grade.passed, grade.failed, grade.undecided, grade.language or ""),
                *(
                    _protect_cell("\n".join(item or "ε" for item in getattr(grade, field)))
                    for field in list_fields
                ),
                *(_RESULT_NAMES[result] for result in grade.results),
            ]
        )


def _protect_cell(text: str) -> str:
    """Prefix `'` to text that a spreadsheet could read as a formula, number, date or Boolean."""
    stripped_text = text.strip()
    is_text = stripped_text[:1].isalpha() and stripped_text.lower() not in ("true", "false")
    is_path = stripped_text.startswith(("/", "./", "../"))
    return text if not text or is_text or is_path else f"'{text}"
