"""`skeleta learn`."""

from argparse import ArgumentParser

from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_format_option,
    add_input_options,
    add_output_option,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_lines, print_note
from skeleta.errors import LimitError, SkeletaError
from skeleta.learning import (
    LearningAlgorithm,
    LearningMethod,
    LearningResult,
    LearningRound,
    learn_grammar,
)
from skeleta.learning.state_cover import StateCover
from skeleta.learning.trace import format_round
from skeleta.syntax import collect_export_warnings, read, write
from skeleta.text.messages import format_count
lazy from skeleta.cli.example_learning import run_example_learning

_GRAMMAR_OPTIONS = ("algorithm", "trace", "start", "notation")
_EXAMPLE_OPTIONS = ("labels", "teacher", "interactive", "answers")


class _LearnArguments(InputArguments):
    file: str | None
    examples: str | None
    labels: str | None
    teacher: str | None
    interactive: bool
    answers: str | None
    algorithm: str | None
    trace: bool
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file",
        metavar="FILE",
        nargs="?",
        help="The teacher's grammar: a file, REV:path for a version in git, or - for standard "
        "input.",
    )
    parser.add_argument(
        "--examples",
        metavar="FILE",
        help="Learn from bracketed sentences, such as ((the owl) hoots), instead of a grammar.",
    )
    parser.add_argument(
        "--labels",
        choices=["yes", "no"],
        help="Whether each bracket of the examples starts with a label. By default it is detected.",
    )
    teachers = parser.add_mutually_exclusive_group()
    teachers.add_argument(
        "--teacher",
        metavar="COMMAND",
        help="A program that reads one bracketed sentence per line, and answers yes or no.",
    )
    teachers.add_argument(
        "--interactive", action="store_true", help="Answer the questions yourself."
    )
    parser.add_argument(
        "--answers", metavar="FILE", help="Keep the answers in this file, and continue from them."
    )
    parser.add_argument(
        "--algorithm",
        choices=[algorithm.value for algorithm in LearningAlgorithm],
        help="The learner: sparse (the default), or table for the paper's algorithm LA.",
    )
    parser.add_argument(
        "--trace",
        action="store_true",
        help="Run LA, and print its observation table in each round.",
    )
    add_format_option(parser)
    add_budget_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _LearnArguments) -> ExitCode:
    if arguments.examples is not None:
        _reject_options(arguments, _GRAMMAR_OPTIONS, "does not apply to `--examples`")
        if arguments.file is not None:
            raise SkeletaError("give either a grammar or `--examples`, not both")
        return run_example_learning(arguments.examples, arguments)
    _reject_options(arguments, _EXAMPLE_OPTIONS, "needs `--examples FILE`")
    if arguments.file is None:
        raise SkeletaError("give a grammar file, or bracketed sentences with `--examples FILE`")
    return _learn_from_grammar(arguments.file, arguments)


def _reject_options(arguments: _LearnArguments, names: tuple[str, ...], reason: str) -> None:
    for name in names:
        if getattr(arguments, name) not in (None, False):
            raise SkeletaError(f"`--{name}` {reason}")


def _learn_from_grammar(file_name: str, arguments: _LearnArguments) -> ExitCode:
    algorithm = LearningAlgorithm(arguments.algorithm or ("table" if arguments.trace else "sparse"))
    if arguments.trace and algorithm is LearningAlgorithm.SPARSE:
        raise SkeletaError("`--trace` shows the table of LA: omit `--algorithm sparse`")
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(file_name, arguments)
    warn_of_suspicious_start(grammar_input)
    if grammar_input.document.grammar.helpers:
        print_note("The learner has no operators, so it learns the rules of `skeleta convert`.")
    trace_lines: list[str] = []

    def record_round(learning_round: LearningRound) -> None:
        trace_lines.extend(format_round(learning_round))

    with show_progress("Learning"):
        on_round = record_round if arguments.trace else None
        result, cover = learn_grammar(grammar_input.document.grammar, algorithm, budget, on_round)
    if arguments.format == "text":
        output_printer = read("").printer
        print_lines(output_printer.format_comment(line).rstrip() for line in trace_lines)
    print_note(_format_summary(result, algorithm))
    if algorithm is LearningAlgorithm.TABLE and not result.finished:
        print_note(
            "LA is practical only for small grammars: omit `--algorithm table` and `--trace`."
        )

    text = _export_learned_grammar(cover) if cover else None
    if arguments.format == "json":
        trace_field = {"trace": trace_lines} if arguments.trace else {}
        print_json({"grammar": text, "learner": result.statistics, **trace_field})
    elif text:
        print(text, end="")
    return ExitCode.SUCCESS if result.finished else ExitCode.UNDECIDED


def _export_learned_grammar(cover: StateCover) -> str:
    try:
        grammar = cover.build_grammar()
    except LimitError as error:
        raise LimitError(f"{error}. `skeleta minimize` gives a small one") from None
    for warning in collect_export_warnings(grammar):
        print_note(warning)
    return write(grammar)


def _format_summary(result: LearningResult, algorithm: LearningAlgorithm) -> str:
    count = result.membership_queries
    membership = format_count(count, "membership query", "membership queries")
    if algorithm is LearningAlgorithm.SPARSE:
        membership = f"{format_count(count, 'batch', 'batches')} of membership queries"
    if not result.finished:
        return f"The learner did not finish: {result.stop_reason}. It had made {membership}."
    states = format_count(result.states, "state")
    if result.method is LearningMethod.DIRECT:
        return (
            f"Built {states} directly, by determinization and minimization. "
            "Learning them by queries needs a larger `--budget`."
        )
    equivalence = format_count(
        result.equivalence_queries, "equivalence query", "equivalence queries"
    )
    return f"Learned {states} with {membership} and {equivalence}."
