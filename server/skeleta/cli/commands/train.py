"""`skeleta train`."""

from argparse import ArgumentParser
from pathlib import Path

from skeleta.budget import Budget
from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_format_option,
    add_input_options,
    add_output_option,
    add_prose_option,
    require_at_least,
)
from skeleta.cli.data_files import load_trees
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import GrammarInput, load_data_file, load_grammar, warn_of_suspicious_start
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_note
from skeleta.corpus.sentences import read_positive_sentences
from skeleta.errors import SkeletaError
from skeleta.render import format_probability
from skeleta.syntax import Document, read
from skeleta.text.lines import split_lines
from skeleta.text.messages import format_count, format_sentence
from skeleta.training.document import (
    DEFAULT_TRAINING_OPTIONS,
    TrainingOptions,
    TrainingResult,
    train_document,
)
from skeleta.training.likelihood import CorpusLikelihood
from skeleta.workspace.encoding import STDIN
lazy from skeleta.cli.output.grammar_files import write_grammar_file


class _TrainArguments(InputArguments):
    file: str | None
    trees: str | None
    sentences: str | None
    write: bool
    add_rules: bool
    keep_annotations: bool
    unknown_words: bool
    parent_annotation: bool
    markov_order: int | None
    prose: bool
    smoothing: float
    iterations: int
    nonterminals: int
    seed: int
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="The grammar to train. Without one, it is induced."
    )
    parser.add_argument(
        "--trees", metavar="FILE", help="Bracketed trees, for relative frequencies."
    )
    parser.add_argument("--sentences", metavar="FILE", help="Plain sentences, for inside-outside.")
    parser.add_argument("--write", action="store_true", help="Write the result to the file.")
    parser.add_argument(
        "--add-rules", action="store_true", help="Add the rules that occur only in the trees."
    )
    parser.add_argument(
        "--keep-annotations",
        action="store_true",
        help="Keep the trees' traces, indices and function tags.",
    )
    parser.add_argument(
        "--unknown-words",
        action="store_true",
        help="Add rules for unknown words, estimated from the rarest words of the trees.",
    )
    parser.add_argument(
        "--parent-annotation",
        action="store_true",
        help="Split each induced nonterminal by the label of its parent.",
    )
    parser.add_argument(
        "--markov-order",
        metavar="N",
        type=require_at_least(0),
        help="Binarize the induced rules, with the previous N siblings as history.",
    )
    add_prose_option(parser)
    parser.add_argument(
        "--smoothing",
        metavar="K",
        type=float,
        default=DEFAULT_TRAINING_OPTIONS.smoothing,
        help="Add K to each rule's count (default: %(default)g).",
    )
    parser.add_argument(
        "--iterations",
        metavar="N",
        type=require_at_least(1),
        default=DEFAULT_TRAINING_OPTIONS.iterations,
        help="The maximum number of inside-outside iterations (default: %(default)s).",
    )
    parser.add_argument(
        "--nonterminals",
        metavar="N",
        type=require_at_least(1),
        default=DEFAULT_TRAINING_OPTIONS.nonterminals,
        help="The number of nonterminals to induce from sentences (default: %(default)s).",
    )
    parser.add_argument(
        "--seed",
        metavar="N",
        type=int,
        default=DEFAULT_TRAINING_OPTIONS.seed,
        help="Seeds the initial weights of a grammar that is induced from sentences.",
    )
    add_format_option(parser)
    add_budget_option(parser, "training")
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _TrainArguments) -> ExitCode:
    _validate_arguments(arguments)
    budget = Budget(arguments.budget)
    grammar_input = _load_existing_grammar(arguments)
    result = _train_grammar(grammar_input, arguments, budget)
    text, grammar, notes, likelihoods = result
    for note in notes:
        print_note(format_sentence(note))
    if likelihoods:
        initial, final = _format_perplexity(likelihoods[0]), _format_perplexity(likelihoods[-1])
        print_note(f"The perplexity went from {initial} to {final}.")

    written_name = None
    if arguments.write and grammar_input:
        written_name = write_grammar_file(grammar_input, text)
    elif arguments.write and arguments.file:
        written_name = arguments.file
        Path(written_name).write_text(text, encoding="utf-8")
    if grammar_input and not grammar_input.document.region.is_entire_file:
        text = grammar_input.document.reparse_text(text).region.text.strip() + "\n"
    if arguments.format == "json":
        log_likelihoods = [likelihood.log_probability for likelihood in likelihoods]
        print_json({"grammar": text, "log_likelihoods": log_likelihoods})
    elif written_name:
        rule_count = format_count(len(grammar.rules), "rule")
        print_note(f"Wrote the probabilities of {rule_count} to {written_name}.")
    else:
        print(text, end="")
    return ExitCode.SUCCESS


def _validate_arguments(arguments: _TrainArguments) -> None:
    if arguments.trees is None and arguments.sentences is None:
        raise SkeletaError("training data is missing: pass `--trees FILE` or `--sentences FILE`")
    if arguments.write and arguments.file in (None, STDIN):
        raise SkeletaError("`--write` needs a grammar file to write to")
    if [arguments.file, arguments.trees, arguments.sentences].count(STDIN) > 1:
        raise SkeletaError("standard input can hold only one of the grammar, trees and sentences")


def _load_existing_grammar(arguments: _TrainArguments) -> GrammarInput | None:
    """Return the grammar to train, which may have no rules, or None if there is no such file."""
    name = arguments.file
    if name is None:
        return None
    is_plain_path = name != STDIN and ":" not in name[2:]
    if is_plain_path and not Path(name).exists():
        print_note(f"{name} does not exist, so the grammar is induced from the data.")
        return None
    grammar_input = load_grammar(name, arguments, allow_empty=True)
    if arguments.sentences:
        warn_of_suspicious_start(grammar_input)
    return grammar_input


def _train_grammar(
    grammar_input: GrammarInput | None, arguments: _TrainArguments, budget: Budget
) -> TrainingResult:
    document = grammar_input.document if grammar_input else read("")
    trees = [] if arguments.trees is None else load_trees(arguments.trees, arguments.encoding)
    sentences = _load_sentences(arguments, document)
    options = TrainingOptions(
        smoothing=arguments.smoothing,
        add_rules=arguments.add_rules,
        start=arguments.start,
        iterations=arguments.iterations,
        nonterminals=arguments.nonterminals,
        seed=arguments.seed,
        keep_annotations=arguments.keep_annotations,
        unknown_words=arguments.unknown_words,
        parent_annotation=arguments.parent_annotation,
        markov_order=arguments.markov_order,
    )
    with show_progress("Training", arguments.iterations + 1 if sentences else None) as advance_step:

        def report_iteration(likelihood: CorpusLikelihood) -> None:
            advance_step(f"Perplexity {_format_perplexity(likelihood)}")

        return train_document(document, trees, sentences, options, budget, report_iteration)


def _load_sentences(arguments: _TrainArguments, document: Document) -> list[tuple[str, ...]]:
    if arguments.sentences is None:
        return []
    lines = split_lines(load_data_file(arguments.sentences, arguments.encoding).text)
    tokenizer = document.select_tokenizer(is_prose=arguments.prose or document.is_prose)
    return read_positive_sentences(lines, document.grammar, tokenizer)


def _format_perplexity(likelihood: CorpusLikelihood) -> str:
    return format_probability(likelihood.log_perplexity or 0, significant_digits=5)
