"""`skeleta coverage`."""

from argparse import ArgumentParser
from collections.abc import Iterator, Sequence

from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_format_option,
    add_input_options,
    add_output_option,
    add_prose_option,
)
from skeleta.cli.data_files import load_sentence_lines
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.streams import print_lines, print_note
from skeleta.corpus.sentences import SentenceLine, read_sentences
from skeleta.errors import SkeletaError
from skeleta.syntax import Example
from skeleta.testing.coverage import Coverage, compute_coverage
from skeleta.text.messages import format_count
from skeleta.workspace.encoding import STDIN


class _CoverageArguments(InputArguments):
    file: str
    sentences: str | None
    prose: bool
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "--sentences", metavar="FILE", help="The test sentences, instead of the example lines."
    )
    add_prose_option(parser)
    add_format_option(parser)
    add_budget_option(parser, "all sentences")
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _CoverageArguments) -> ExitCode:
    if arguments.file == arguments.sentences == STDIN:
        raise SkeletaError("standard input can hold the grammar or the sentences, but not both")
    if arguments.prose and arguments.sentences is None:
        raise SkeletaError("`--prose` applies to `--sentences`: for examples, use the directive")
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    warn_of_suspicious_start(grammar_input)
    file, document = grammar_input
    sentences: Sequence[Example | SentenceLine] = document.examples
    if arguments.sentences is not None:
        tokenizer = document.select_tokenizer(is_prose=arguments.prose or document.is_prose)
        lines = load_sentence_lines(arguments.sentences, arguments.encoding)
        sentences = list(read_sentences(lines, document.grammar, tokenizer))
    coverage = compute_coverage(document, budget, sentences)
    if arguments.format == "json":
        print_json(_build_json(coverage))
    else:
        print_lines(_iter_report_lines(file.name, coverage))
    if not sentences:
        print_note(f"{file.name} has no example line: add some, or pass `--sentences FILE`.")
    if coverage.unparsed:
        print_note(f"Left out {format_count(coverage.unparsed, 'sentence')} without a parse.")
    if coverage.undecided:
        sentence_count = format_count(coverage.undecided, "undecided sentence")
        print_note(f"Left out {sentence_count}: raise `--budget`.")
    if not coverage.uncovered:
        return ExitCode.SUCCESS
    return ExitCode.UNDECIDED if coverage.undecided else ExitCode.NEGATIVE


def _build_json(coverage: Coverage) -> dict[str, object]:
    return {
        "rules": coverage.rules,
        "covered": coverage.covered,
        "uncovered": [{"rule": usage.rule, "line": usage.line} for usage in coverage.uncovered],
        "unparsed": coverage.unparsed,
        "undecided": coverage.undecided,
    }


def _iter_report_lines(file_name: str, coverage: Coverage) -> Iterator[str]:
    for usage in coverage.uncovered:
        remark = "" if usage.is_useful else "  (no sentence can use it)"
        yield f"{file_name}:{usage.line}: {usage.rule}{remark}"
    percentage = 100 * coverage.covered // max(1, coverage.rules)
    rule_count = format_count(coverage.rules, "rule")
    yield f"The sentences use {coverage.covered:,} of {rule_count} ({percentage}%)."
