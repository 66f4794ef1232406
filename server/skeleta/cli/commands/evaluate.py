"""`skeleta evaluate`."""

from argparse import ArgumentParser
from collections.abc import Iterator

from skeleta.cli.arguments import (
    InputArguments,
    add_budget_option,
    add_file_argument,
    add_format_option,
    add_input_options,
    add_output_option,
    require_at_least,
)
from skeleta.cli.data_files import load_trees
from skeleta.cli.exit_code import ExitCode
from skeleta.cli.inputs import load_grammar
from skeleta.cli.output.json_output import print_json
from skeleta.cli.output.progress import show_progress
from skeleta.cli.output.streams import print_lines, print_note
from skeleta.cli.parallel import map_in_order
from skeleta.corpus.bracketed_output import format_treebank_line
from skeleta.corpus.unknown_words import has_unknown_word_model
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.grammar.unicode_names import compute_vocabulary
from skeleta.text.messages import format_count
from skeleta.training.evaluation import TreebankEvaluator
from skeleta.training.parseval import Evaluation, summarize_scores
from skeleta.workspace.encoding import STDIN


class _EvaluateArguments(InputArguments):
    file: str
    trees: str
    gold_tags: bool
    max_length: int | None
    format: str
    budget: float


def add_arguments(parser: ArgumentParser) -> None:
    add_file_argument(parser)
    parser.add_argument("--trees", metavar="FILE", required=True, help="The gold trees.")
    parser.add_argument(
        "--gold-tags", action="store_true", help="Give the parser the gold part-of-speech tags."
    )
    parser.add_argument(
        "--max-length", metavar="WORDS", type=require_at_least(1), help="Omit longer sentences."
    )
    add_format_option(parser, ("text", "json", "brackets"))
    add_budget_option(parser, "each sentence")
    add_output_option(parser)
    add_input_options(parser)


def run_command(arguments: _EvaluateArguments) -> ExitCode:
    if arguments.file == arguments.trees == STDIN:
        raise SkeletaError("standard input can hold the grammar or the trees, but not both")
    document = load_grammar(arguments.file, arguments).document
    grammar = document.grammar
    evaluator = TreebankEvaluator(
        grammar,
        load_trees(arguments.trees, arguments.encoding),
        is_raw_text=document.tokenizer.is_raw_text,
        uses_gold_tags=arguments.gold_tags,
        max_length=arguments.max_length,
        budget_seconds=arguments.budget,
    )
    scores = []
    with show_progress("Parsing", len(evaluator.gold_trees)) as advance_step:
        for score in map_in_order(evaluator.score_tree, evaluator.gold_trees):
            scores.append(score)
            advance_step("Parsing")
    evaluation = summarize_scores(scores)
    if arguments.format == "json":
        print_json({key: value for key, value in evaluation._asdict().items() if key != "scores"})
    elif arguments.format == "brackets":
        print_lines(format_treebank_line(score.tree) for score in scores)
    else:
        print_lines(_iter_score_lines(evaluation))
    for note in _iter_notes(grammar, evaluator, evaluation, arguments.gold_tags):
        print_note(note)
    if evaluation.undecided:
        return ExitCode.UNDECIDED
    return ExitCode.SUCCESS if evaluation.parsed else ExitCode.NEGATIVE


def _iter_score_lines(evaluation: Evaluation) -> Iterator[str]:
    rows = {
        "sentences": f"{evaluation.sentences:,}",
        "parsed": f"{evaluation.parsed:,}",
        "precision": f"{evaluation.precision:.2%}",
        "recall": f"{evaluation.recall:.2%}",
        "F1": f"{evaluation.f1:.2%}",
        "exact match": f"{evaluation.exact_match:.2%}",
    }
    return (f"{name:<13}{value}" for name, value in rows.items())


def _iter_notes(
    grammar: Grammar, evaluator: TreebankEvaluator, evaluation: Evaluation, uses_gold_tags: bool
) -> Iterator[str]:
    if not grammar.is_weighted:
        yield "The grammar has no probabilities, so the smallest tree of each sentence is scored."
    if reasons := [score.undecided_reason for score in evaluation.scores if score.undecided_reason]:
        sentence_count = format_count(len(reasons), "undecided sentence")
        yield f"Counted {sentence_count} as unparsed: {reasons[0]}."
    if uses_gold_tags or has_unknown_word_model(grammar):
        return
    vocabulary = compute_vocabulary(grammar)
    unknown_count = sum(
        score.tree is None and not vocabulary.issuperset(tree.words())
        for tree, score in zip(evaluator.gold_trees, evaluation.scores, strict=True)
    )
    if unknown_count:
        yield (
            f"The grammar lacks a word of {format_count(unknown_count, 'unparsed sentence')}: "
            "train it with `--unknown-words`, or pass `--gold-tags`."
        )
