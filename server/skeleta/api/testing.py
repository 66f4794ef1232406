"""The API functions that measure a grammar against sentences, a reference or a treebank."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from skeleta.api.inputs import (
    GrammarLike,
    load,
    load_grammar,
    load_grammar_or_document,
    load_valid_document,
    names_sentence_file,
)
from skeleta.api.sentences import TreeLike, load_treebank
from skeleta.budget import CHECK_BUDGET_SECONDS, DEFAULT_BUDGET_SECONDS, Budget
from skeleta.corpus.sentences import iter_sentence_lines, read_sentences
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.parsing.report import resolve_start_symbol
from skeleta.syntax import Document
from skeleta.text.lines import split_lines
from skeleta.workspace.encoding import read_file
lazy from skeleta.testing.coverage import Coverage, compute_coverage
lazy from skeleta.testing.grading import Grade, Submission, build_grader
lazy from skeleta.training.evaluation import TreebankEvaluator
lazy from skeleta.training.parseval import Evaluation, summarize_scores

type SentenceFileLike = Iterable[str] | PathLike[str]


@raise_gc_threshold()
def evaluate(
    grammar: GrammarLike,
    trees: Iterable[TreeLike] | TreeLike,
    *,
    gold_tags: bool = False,
    max_length: int | None = None,
    start: str | None = None,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> Evaluation:
    """Score the best tree of each sentence by PARSEVAL, with evalb's Collins conventions.

    Args:
        grammar: The grammar. Its parent annotation and binarization are undone for scoring.
        trees: The gold trees: trees, bracketed text, or paths of treebank files.
        gold_tags: Give the parser the gold part-of-speech tags.
        max_length: Omit the sentences with more words.
        start: The start symbol, instead of the grammar's.
        budget: The time limit for each sentence, in seconds.

    Returns:
        An `Evaluation`, with `sentences`, `parsed`, `precision`, `recall`, `f1` and `exact_match`.
        An unparsed sentence lowers the recall.

    Raises:
        SkeletaError: The grammar or the treebank is invalid or empty.

    Example:
        >>> gold = "(S (NP (N I)) (VP (V saw) (NP (N I)))) (S (NP (N we)) (VP (V saw) (NP (N I))))"
        >>> evaluation = skeleta.evaluate("grammars/astronomer.pcfg", gold)
        >>> evaluation.parsed, evaluation.precision, evaluation.recall
        (1, 1.0, 0.5)
    """
    source = load_grammar_or_document(grammar)
    loaded_grammar = load_grammar(source)
    if start is not None:
        loaded_grammar = replace(loaded_grammar, start=resolve_start_symbol(loaded_grammar, start))
    evaluator = TreebankEvaluator(
        loaded_grammar,
        load_treebank(trees),
        is_raw_text=isinstance(source, Document) and source.tokenizer.is_raw_text,
        uses_gold_tags=gold_tags,
        max_length=max_length,
        budget_seconds=budget,
    )
    return summarize_scores(map(evaluator.score_tree, evaluator.gold_trees))


@raise_gc_threshold()
def measure_coverage(
    grammar: GrammarLike,
    sentences: SentenceFileLike | None = None,
    *,
    prose: bool = False,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> Coverage:
    """Find the rules that no parse tree of a test sentence uses.

    Args:
        grammar: The grammar.
        sentences: The lines, text or path of a sentence file. The default is the example lines.
        prose: Ignore case in `sentences`, and separate punctuation from words.
        budget: The time limit in seconds.

    Returns:
        A `Coverage`, with the counts `rules` and `covered`. Each of `uncovered` has a `rule` and
        a `line`.

    Raises:
        SkeletaError: The grammar has a syntax error, no rules, or features.

    Example:
        >>> coverage = skeleta.measure_coverage("S -> 'a' S | 'b'", ["b"])
        >>> coverage.covered, coverage.uncovered[0].rule
        (1, "S -> 'a' S")
    """
    document = load_valid_document(grammar)
    if sentences is None:
        return compute_coverage(document, Budget(budget), document.examples)
    tokenizer = document.select_tokenizer(is_prose=prose or document.is_prose)
    sentence_lines = read_sentences(_load_lines(sentences), document.grammar, tokenizer)
    return compute_coverage(document, Budget(budget), sentence_lines)


@raise_gc_threshold()
def grade_grammars(
    grammars: Iterable[GrammarLike],
    sentences: SentenceFileLike = (),
    *,
    reference: GrammarLike | None = None,
    prose: bool = False,
    budget: float = CHECK_BUDGET_SECONDS,
) -> list[Grade]:
    """Run grammars against one sentence file and a reference grammar, as `skeleta test` does.

    Args:
        grammars: The grammars. One that cannot be read gets a grade with `errors`.
        sentences: The lines, text or path of a sentence file.
        reference: The grammar against which to find missing and extra sentences.
        prose: Ignore case in `sentences`, and separate punctuation from words.
        budget: The time limit for each grammar, in seconds.

    Returns:
        A `Grade` for each grammar, with `path`, `passed`, `failed`, `missing`, `extra` and
        `errors`. For a grammar that is not a file, `path` is its position, from 1.

    Raises:
        SkeletaError: `sentences` or `reference` cannot be read, or there is neither a sentence
            nor a reference.

    Example:
        >>> [grade] = skeleta.grade_grammars(
        ...     ["S -> 'a' | 'a' 'b'"], ["a", "*b a"], reference="S -> 'a' | 'b' 'a' 'b'"
        ... )
        >>> grade.passed, grade.missing, grade.extra
        (2, ('b a b',), ('a b',))
    """
    if isinstance(grammars, str | PathLike):
        raise TypeError("expected a list of grammars, not one grammar")
    reference_document = None if reference is None else load_valid_document(reference)
    submissions = [_load_submission(source, number) for number, source in enumerate(grammars, 1)]
    lines = _load_lines(sentences)
    if reference is None and not any(iter_sentence_lines(lines)):
        raise SkeletaError("the tests are missing: pass non-empty `sentences` or a `reference`")
    grader = build_grader(lines, reference_document, submissions, budget, is_prose=prose)
    return list(map(grader.grade_submission, submissions))


def _load_submission(source: GrammarLike, number: int) -> Submission:
    try:
        document = load(source)
    except SkeletaError as error:
        return Submission(str(source), None, str(error))
    return Submission(str(document.info.path or number), document)


def _load_lines(source: SentenceFileLike) -> Sequence[str]:
    if isinstance(source, PathLike) or (isinstance(source, str) and names_sentence_file(source)):
        return split_lines(read_file(Path(source)).text)
    return split_lines(source) if isinstance(source, str) else list(source)
