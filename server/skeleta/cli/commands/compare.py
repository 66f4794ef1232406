"""`skeleta compare`."""

from argparse import ArgumentParser
from collections.abc import Sequence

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
from skeleta.comparison import Comparison, ComparisonVerdict, DifferenceWitness, compare_grammars
from skeleta.errors import SkeletaError
from skeleta.syntax import Document
from skeleta.workspace.encoding import STDIN

_EXIT_CODES = {
    ComparisonVerdict.SAME: ExitCode.SUCCESS,
    ComparisonVerdict.DIFFERENT: ExitCode.NEGATIVE,
    ComparisonVerdict.UNDECIDED: ExitCode.UNDECIDED,
}


class _CompareArguments(InputArguments):
    a: str
    b: str
    only: str | None
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser, "a")
    add_file_argument(parser, "b")
    parser.add_argument(
        "--only",
        choices=("sentences", "structure", "probabilities"),
        help="Report only this verdict, and let the exit status follow it.",
    )
    add_format_option(parser)
    add_budget_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _CompareArguments) -> ExitCode:
    names = arguments.a, arguments.b
    if names == (STDIN, STDIN):
        raise SkeletaError("only one of the two grammars can come from standard input")
    budget = Budget(arguments.budget)
    first, second = (load_grammar(name, arguments) for name in names)
    warn_of_suspicious_start(first)
    warn_of_suspicious_start(second)
    documents = first.document, second.document
    if arguments.only == "probabilities" and not all(
        item.grammar.is_weighted for item in documents
    ):
        raise SkeletaError("`--only probabilities` needs a probability on every rule of both")
    with show_progress("Comparing"):
        comparison = compare_grammars(first.document.grammar, second.document.grammar, budget)
    if arguments.format == "json":
        print_json(_build_json(comparison, names, documents))
    else:
        print_lines(comparison.format_report(names, documents, arguments.only))
    return _EXIT_CODES[getattr(comparison, arguments.only or "verdict")]


def _build_json(
    comparison: Comparison, names: tuple[str, str], documents: Sequence[Document]
) -> dict[str, object]:
    only_in_first, only_in_second = (
        [document.tokenizer.join_tokens(exclusive.tree.words()) for exclusive in trees]
        for trees, document in zip(comparison.exclusive_sentences, documents, strict=True)
    )
    language = comparison.language
    return {
        "structure": comparison.structure,
        "sentences": comparison.sentences,
        "probabilities": comparison.probabilities,
        "witness": _build_witness_json(comparison.witness, names),
        "smallest_skeleton": _build_witness_json(comparison.structure_witness, names),
        "checked_length": None if language.proof else language.checked_length,
        "proof": language.proof,
        "notes": comparison.format_notes(names),
        "only_in_first": only_in_first,
        "only_in_second": only_in_second,
    }


def _build_witness_json(
    witness: DifferenceWitness | None, names: Sequence[str]
) -> dict[str, object] | None:
    if witness is None:
        return None
    only_in = None if witness.only_in is None else names[witness.only_in]
    return {"sentence": witness.sentence, "skeleton": witness.skeleton, "only_in": only_in}
