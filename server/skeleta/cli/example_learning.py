"""`skeleta learn --examples`."""

import os
import shlex
from pathlib import Path
from typing import Protocol

from skeleta.budget import Budget
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_data_file
from skeleta.cli.learning_dialog import run_dialog
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.streams import print_note
from skeleta.errors import LimitError, SkeletaError
from skeleta.learning import LearningResult, LearningSession, read_examples
from skeleta.learning.examples.bracketing import ExampleSet
from skeleta.learning.examples.driver import learn_with_teacher, learn_without_teacher
from skeleta.learning.teachers.program import ProgramTeacher
from skeleta.render.learning import format_example_summary, format_learned_grammar
from skeleta.syntax import collect_export_warnings
from skeleta.workspace.answer_file import AnswerFile


class ExampleArguments(Protocol):
    """The options of `skeleta learn` that apply to examples."""

    labels: str | None
    teacher: str | None
    interactive: bool
    answers: str | None
    encoding: str | None
    format: str
    budget: float


def run_example_learning(examples_name: str, arguments: ExampleArguments) -> ExitCode:
    """Learn from the file `examples_name`, and print the grammar."""
    if arguments.interactive and examples_name == "-":
        raise SkeletaError("`--interactive` reads standard input: put the examples in a file")
    example_set = _load_examples(examples_name, arguments)
    if arguments.teacher is None and not arguments.interactive:
        if arguments.answers is not None:
            raise SkeletaError("`--answers` needs `--teacher` or `--interactive`")
        result = learn_without_teacher(example_set, Budget(arguments.budget))
        examples = example_set.skeletons
    else:
        answer_file = AnswerFile(None if arguments.answers is None else Path(arguments.answers))
        session = LearningSession(
            example_set, answer_file.log, is_interactive=arguments.interactive
        )
        result = _run_session(session, answer_file, arguments)
        examples = session.examples

    summary = format_example_summary(result, len(examples))
    text = None
    if result.grammar is not None:
        for warning in collect_export_warnings(result.grammar):
            print_note(warning)
        text = format_learned_grammar(result.grammar, examples, summary)
        if result.stop_reason:
            print_note(f"The learner stopped: {result.stop_reason}.")
    print_note(summary)
    if arguments.format == "json":
        print_json({"grammar": text, "learner": result.statistics})
    elif text:
        print(text, end="")
    return ExitCode.UNDECIDED if result.stop_reason else ExitCode.SUCCESS


def _load_examples(name: str, arguments: ExampleArguments) -> ExampleSet:
    file = load_data_file(name, arguments.encoding)
    has_labels = None if arguments.labels is None else arguments.labels == "yes"
    try:
        examples = read_examples(file.text, has_labels)
    except LimitError:
        raise
    except SkeletaError as error:
        raise SkeletaError(f"{file.name}: {error}") from None
    if examples.label_counts and has_labels is None:
        print_note(
            f"{file.name}: the first word after each opening bracket is read as a label. "
            "If it is not one, pass `--labels no`."
        )
    if examples.may_have_labels:
        print_note(
            f"{file.name}: the first word after each opening bracket is read as a terminal. "
            "If it is a label, pass `--labels yes`."
        )
    for note in examples.notes:
        print_note(f"{file.name}: {note}")
    return examples


def _run_session(
    session: LearningSession, answer_file: AnswerFile, arguments: ExampleArguments
) -> LearningResult:
    if arguments.teacher is None:
        return run_dialog(session, arguments.budget, answer_file.save_log)
    budget = Budget(arguments.budget)
    with ProgramTeacher(_split_command(arguments.teacher), budget) as teacher:
        try:
            return learn_with_teacher(session, teacher.is_member, budget, answer_file.save_log)
        except SkeletaError:
            if session.log.steps and arguments.answers is None:
                print_note("To keep the answers for the next run, pass `--answers FILE`.")
            elif session.log.steps:
                print_note(f"The answers so far are in {arguments.answers}.")
            raise


def _split_command(command: str) -> list[str]:
    try:
        # A backslash in a Windows path is not an escape character.
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise SkeletaError(f"`--teacher` is not a valid command: {str(error).lower()}") from None
    if not words:
        raise SkeletaError("`--teacher` needs a command, such as `python teacher.py`")
    return words
