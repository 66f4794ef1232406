"""`skeleta generate`."""

import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Sequence
from itertools import islice

from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_format_option,
    add_input_options,
    add_output_option,
    require_at_least,
)
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.streams import print_lines, print_note
from skeleta.corpus.sentences import format_sentence_line
from skeleta.errors import SkeletaError
from skeleta.syntax import Document
from skeleta.text.messages import format_count, format_symbol_list
lazy from skeleta.generation.covering import build_covering_suite
lazy from skeleta.generation.enumeration import iter_shortest_sentences
lazy from skeleta.generation.sampling import iter_sampled_sentences

_DEFAULT_COUNT = 10


class _GenerateArguments(InputArguments):
    file: str
    count: int | None
    cover: bool
    seed: int | None
    max_length: int | None
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "-n",
        "--count",
        metavar="N",
        type=require_at_least(1),
        help=f"The number of sentences (default: {_DEFAULT_COUNT}).",
    )
    parser.add_argument(
        "--cover", action="store_true", help="Print few sentences that together use every rule."
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=int,
        help="Sample by probability. The same seed gives the same sentences.",
    )
    parser.add_argument(
        "--max-length",
        metavar="WORDS",
        type=require_at_least(0),
        help="Omit longer sentences. Samples have at most 25 words by default.",
    )
    add_format_option(parser)
    add_budget_option(parser)
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _GenerateArguments) -> ExitCode:
    if arguments.cover and (arguments.seed is not None or arguments.count is not None):
        raise SkeletaError("`--cover` chooses its own sentences: omit `--seed` and `--count`")
    budget = Budget(arguments.budget)
    grammar_input = load_grammar(arguments.file, arguments)
    warn_of_suspicious_start(grammar_input)
    grammar = grammar_input.document.grammar
    start = grammar.start
    seed, max_length = arguments.seed, arguments.max_length
    count = arguments.count or _DEFAULT_COUNT
    sentences: Iterable[Sequence[str]]
    if arguments.cover:
        sentences, count = _build_cover(grammar_input.document, budget, max_length), sys.maxsize
    elif seed is None:
        sentences = iter_shortest_sentences(grammar, start, budget, max_length=max_length)
    else:
        sentences = iter_sampled_sentences(grammar, seed, start, budget, max_length=max_length)
        if not grammar.is_weighted:
            print_note("The grammar has no probabilities, so its alternatives are equally likely.")

    exit_code = ExitCode.NEGATIVE
    for words in islice(sentences, min(count, sys.maxsize)):
        _print_sentence(grammar_input.document, words, arguments.format)
        exit_code = ExitCode.SUCCESS
    if exit_code is ExitCode.NEGATIVE:
        length_limit = "" if max_length is None else f" of up to {format_count(max_length, 'word')}"
        print_note(
            f"`{start}` has no sentence{length_limit}{'' if seed is None else ' to sample'}."
        )
    return exit_code


def _build_cover(
    document: Document, budget: Budget, max_length: int | None
) -> Sequence[Sequence[str]]:
    """Return the covering sentences, and print a note on the rules that they leave out."""
    grammar = document.grammar
    suite = build_covering_suite(grammar, budget=budget, max_length=max_length)
    for indices, reason in (
        (suite.useless_rule_indices, "No sentence"),
        (suite.omitted_rule_indices, "No sentence within `--max-length`"),
    ):
        if indices:
            rules = (document.printer.format_rule(grammar.rules[index]) for index in indices)
            print_note(f"{reason} can use {format_symbol_list(rules, 'or', max_count=4)}.")
    return suite.sentences


def _print_sentence(document: Document, words: Sequence[str], output_format: str) -> None:
    if output_format == "json":
        print_json({"sentence": document.tokenizer.join_tokens(words), "words": words})
    elif sys.stdout.isatty():
        print_lines([format_sentence_line(words, document.tokenizer)])
    else:
        # Unescaped, so that `--sentences` reads it back.
        print(format_sentence_line(words, document.tokenizer))
