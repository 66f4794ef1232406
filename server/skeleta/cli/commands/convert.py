"""`skeleta convert`."""

from argparse import ArgumentParser

from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_input_options,
    add_output_option,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar, warn_of_suspicious_start
from skeleta.cli.output.streams import print_note
from skeleta.conversion.convert import convert_grammar, export_chomsky_normal_form
from skeleta.conversion.translation import TARGET_NOTATIONS, WORD_NOTATION
from skeleta.errors import SkeletaError


class _ConvertArguments(InputArguments):
    file: str
    to: str
    remove_left_recursion: bool
    cnf: bool
    keep_weights: bool
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "--to",
        choices=TARGET_NOTATIONS,
        default=WORD_NOTATION,
        help="The notation to write (default: %(default)s).",
    )
    parser.add_argument(
        "--remove-left-recursion",
        action="store_true",
        help="Rewrite left-recursive rules, as --to gbnf always does.",
    )
    parser.add_argument(
        "--cnf", action="store_true", help="Print Chomsky normal form, without comments."
    )
    parser.add_argument(
        "--keep-weights", action="store_true", help="Do not scale weights that NLTK rejects."
    )
    add_budget_option(parser, "rewriting rules")
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _ConvertArguments) -> ExitCode:
    if arguments.cnf and (arguments.to != WORD_NOTATION or arguments.remove_left_recursion):
        raise SkeletaError("`--cnf` cannot be combined with `--to` or `--remove-left-recursion`")
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    file, document = grammar_input
    if arguments.cnf:
        warn_of_suspicious_start(grammar_input)
        text, notes = export_chomsky_normal_form(document, budget)
    else:
        text, notes = convert_grammar(
            document,
            arguments.to,
            budget,
            keep_weights=arguments.keep_weights,
            removes_left_recursion=arguments.remove_left_recursion,
        )
    print(text, end="")
    for note in notes:
        print_note(f"{file.name}: {note}")
    return ExitCode.SUCCESS
