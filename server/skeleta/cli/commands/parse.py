"""`skeleta parse`."""

from argparse import ArgumentParser
from collections import Counter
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
    add_theme_option,
    require_at_least,
)
from skeleta.cli.data_files import load_sentence_lines
from skeleta.cli.exit_code import ExitCode, select_most_severe
from skeleta.cli.inputs import load_data_file, load_grammar, warn_of_suspicious_start
from skeleta.cli.output.output_budget import OutputBudget
from skeleta.cli.output.streams import print_note
from skeleta.cli.parse_job import OMITTED_TREES_MESSAGE, ParseJob
from skeleta.corpus.sentences import SentenceLine, read_sentences
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.parsing.trace_strategy import TraceStrategy
from skeleta.render import Theme, format_probability
from skeleta.text.messages import format_count
from skeleta.workspace.encoding import STDIN
lazy from skeleta.cli.parallel import map_in_order
lazy from skeleta.corpus.prose import requires_prose_tokenization
lazy from skeleta.render.latex import render_latex_document
lazy from skeleta.training.likelihood import CorpusLikelihood

_DEFAULT_TREE_COUNT = 5
_PROSE_ADVICE = "To ignore case and separate punctuation, pass `--prose`."
_OUTCOME_NAMES = {
    ExitCode.SUCCESS: "ok",
    ExitCode.NEGATIVE: "failed",
    ExitCode.UNDECIDED: "undecided",
}


class _ParseArguments(InputArguments):
    file: str
    sentence: str | None
    sentences: str | None
    top: int | None
    prose: bool
    surprisal: bool
    tagged: bool
    trace: str | None
    steps: int
    explain: bool
    format: str
    theme: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument(
        "sentence",
        metavar="SENTENCE",
        nargs="?",
        help='Words or raw text, "" for the empty sentence, or - for standard input.',
    )
    parser.add_argument(
        "--sentences", metavar="FILE", help="Parse each line, and check expectations such as '2 :'."
    )
    parser.add_argument(
        "--top",
        metavar="K",
        type=require_at_least(0),
        help=f"Show the K most probable trees (default: {_DEFAULT_TREE_COUNT}).",
    )
    add_prose_option(parser)
    parser.add_argument(
        "--surprisal",
        action="store_true",
        help="Show each word's prefix probability and surprisal.",
    )
    parser.add_argument(
        "--tagged", action="store_true", help="Read tags: time/N, time/N|V or time/N:0.8|V:0.2."
    )
    parser.add_argument(
        "--trace",
        choices=[strategy.value for strategy in TraceStrategy],
        help="Show the steps of a textbook parser, up to its first tree.",
    )
    parser.add_argument(
        "--steps",
        metavar="N",
        type=require_at_least(1),
        default=1000,
        help="The maximum number of steps to trace (default: %(default)s).",
    )
    parser.add_argument(
        "--explain",
        action="store_true",
        help="With --sentences, print a full report for each line.",
    )
    add_format_option(parser, ("text", "json", "brackets", "svg", "latex"))
    add_theme_option(parser)
    add_budget_option(parser, "each sentence")
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _ParseArguments) -> ExitCode:
    _validate_arguments(arguments)
    grammar_input = load_grammar(arguments.file, arguments)
    warn_of_suspicious_start(grammar_input)
    document = grammar_input.document
    tokenizer = document.select_tokenizer(
        is_prose=arguments.prose or (document.is_prose and not arguments.tagged)
    )
    max_trees = _DEFAULT_TREE_COUNT if arguments.top is None else arguments.top
    is_batch = arguments.sentences is not None
    is_one_line_per_sentence = (
        is_batch and arguments.format == "brackets" and arguments.top in (None, 1)
    )
    if is_one_line_per_sentence:
        max_trees = 1
    job = ParseJob(
        file_name=grammar_input.file.name,
        document=document,
        start=document.grammar.start,
        max_trees=max_trees,
        has_surprisal=arguments.surprisal,
        is_one_line_per_sentence=is_one_line_per_sentence,
        is_tagged=arguments.tagged,
        trace_strategy=TraceStrategy(arguments.trace) if arguments.trace else None,
        max_trace_steps=arguments.steps,
        is_detailed=arguments.sentences is None or arguments.explain or bool(arguments.trace),
        output_format=arguments.format,
        theme=Theme(arguments.theme),
        budget_seconds=arguments.budget,
    )
    if arguments.sentences is not None:
        lines = load_sentence_lines(arguments.sentences, arguments.encoding)
        return _parse_sentence_file(job, list(read_sentences(lines, document.grammar, tokenizer)))
    sentence = arguments.sentence or ""
    if sentence == STDIN and Terminal(STDIN) not in document.grammar.terminals:
        if arguments.file == STDIN:
            raise SkeletaError("standard input can hold the grammar or the sentence, but not both")
        sentence = load_data_file(STDIN, arguments.encoding).text
    return _parse_single_sentence(job, tokenizer.split_sentence(sentence))


def _validate_arguments(arguments: _ParseArguments) -> None:
    if (arguments.sentence is None) == (arguments.sentences is None):
        raise SkeletaError("give either a sentence in quotes or `--sentences FILE`")
    if arguments.file == arguments.sentences == STDIN:
        raise SkeletaError("standard input can hold the grammar or the sentences, but not both")
    if arguments.sentences is not None and arguments.format == "svg":
        raise SkeletaError("`--format svg` draws one sentence: give it instead of `--sentences`")
    for option in ("trace", "surprisal"):
        if getattr(arguments, option) and arguments.format not in ("text", "json"):
            raise SkeletaError(f"`--{option}` requires `--format text` or `--format json`")
    for option in ("prose", "surprisal"):
        if getattr(arguments, option) and arguments.tagged:
            raise SkeletaError(f"`--{option}` needs plain words: omit either it or `--tagged`")


def _parse_single_sentence(job: ParseJob, words: Sequence[str]) -> ExitCode:
    budget = Budget(job.budget_seconds)
    report, steps = job.analyze_words(words, budget)
    output_budget = OutputBudget(budget.remaining_seconds, job.budget_seconds)
    if report.failure and _requires_prose_option(job, words):
        notes = (_PROSE_ADVICE.removesuffix("."), *report.failure.notes)
        report = report._replace(failure=report.failure._replace(notes=notes))
    if report.failure and job.output_format not in ("text", "json"):
        print_note(f"no parse: {report.failure.message}")
    output = "".join(f"{line}\n" for line in job.iter_output_lines(report, steps, output_budget))
    print(render_latex_document(output) if job.output_format == "latex" else output, end="")
    if output_budget.is_exceeded:
        print_note(f"{OMITTED_TREES_MESSAGE}: lower `--top` or raise `--budget`")
    if report.failure:
        return ExitCode.NEGATIVE
    return ExitCode.UNDECIDED if output_budget.is_exceeded else ExitCode.SUCCESS


def _requires_prose_option(job: ParseJob, words: Sequence[str]) -> bool:
    has_plain_words = not job.is_tagged and not job.document.tokenizer.is_raw_text
    return has_plain_words and requires_prose_tokenization(words, job.document.grammar)


def _parse_sentence_file(job: ParseJob, sentences: Sequence[SentenceLine]) -> ExitCode:
    outcome_counts: Counter[ExitCode] = Counter()
    likelihood = CorpusLikelihood()
    latex_sections = []
    results = map_in_order(job.check_sentence_line, sentences)
    for sentence, result in zip(sentences, results, strict=True):
        if job.output_format == "latex":
            latex_sections.append(result.output)
        else:
            print(result.output, end="", flush=True)
        outcome_counts[result.exit_code] += 1
        likelihood = likelihood.add_sentence(len(sentence.words), result.log_probability)
    if latex_sections:
        print(render_latex_document("".join(latex_sections)), end="")
    print_summary = print if job.output_format == "text" else print_note
    for line in _iter_summary_lines(outcome_counts, likelihood):
        print_summary(line)
    if any(_requires_prose_option(job, sentence.words) for sentence in sentences):
        print_summary(_PROSE_ADVICE)
    return select_most_severe(outcome_counts)


def _iter_summary_lines(
    outcome_counts: Counter[ExitCode], likelihood: CorpusLikelihood
) -> Iterator[str]:
    outcomes = ", ".join(
        f"{outcome_counts[exit_code]:,} {name}"
        for exit_code, name in _OUTCOME_NAMES.items()
        if outcome_counts[exit_code]
    )
    yield f"{format_count(outcome_counts.total(), 'sentence')}: {outcomes}."
    if likelihood.log_perplexity is None:
        return
    _, sentence_count, word_count, skipped_count = likelihood
    perplexity = format_probability(likelihood.log_perplexity, 6)
    sample = f"{format_count(word_count, 'word')} in {format_count(sentence_count, 'sentence')}"
    exclusion = f", leaving out {skipped_count:,} with no probability" if skipped_count else ""
    yield f"Perplexity per word: {perplexity}, over {sample}{exclusion}."
