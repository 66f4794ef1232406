"""The API functions that parse, generate and train on sentences."""

import math
from collections.abc import Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import TypeIs

from skeleta.api.inputs import (
    GrammarLike,
    load,
    load_grammar,
    load_grammar_or_document,
    names_sentence_file,
)
from skeleta.api.nltk_objects import NltkTree, convert_from_nltk_tree
from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget
from skeleta.corpus.sentences import read_positive_sentences, resolve_token, split_sentence
from skeleta.corpus.treebank import read_trees
from skeleta.errors import SkeletaError
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.characters import list_character_sets
from skeleta.parsing import TaggedToken, read_tagged
from skeleta.parsing.printer import DEFAULT_PRINTER
from skeleta.parsing.report import Report, analyze_sentence, resolve_start_symbol
from skeleta.parsing.surprisal import compute_prefix_probabilities
from skeleta.parsing.tagged_input import get_tags
from skeleta.syntax import Document
from skeleta.text.lines import split_lines
from skeleta.training.document import (
    DEFAULT_TRAINING_OPTIONS,
    TrainingOptions,
    TrainingResult,
    train_document,
)
from skeleta.training.label_mapping import map_tagged_tokens
from skeleta.workspace.encoding import read_file
lazy from skeleta.generation.covering import build_covering_suite
lazy from skeleta.generation.enumeration import iter_shortest_sentences
lazy from skeleta.generation.sampling import iter_sampled_sentences

type SentenceLike = str | Sequence[str] | Sequence[tuple[str, str]]
type TreeLike = Tree | NltkTree | str | PathLike[str]


@raise_gc_threshold()
def parse(
    grammar: GrammarLike,
    sentence: SentenceLike,
    *,
    start: str | None = None,
    top: int = 5,
    tagged: bool = False,
    explain: bool = False,
    prose: bool = False,
    surprisal: bool = False,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> Report:
    """Parse a sentence.

    Args:
        grammar: The grammar to parse with.
        sentence: A string, a sequence of words, or the `(word, tag)` pairs of `nltk.pos_tag`.
            A string is raw text if the notation's sentences are.
        start: The start symbol, instead of the grammar's.
        top: The number of trees to return, most probable first.
        tagged: Read words such as `time/N` and `time/N:0.8|V:0.2` as tagged.
        explain: Also compute the choice points or, for a failure, the closest sentence.
        prose: Ignore case, and separate punctuation from words. `sentence` must be a string.
        surprisal: Also compute `prefix_log_probabilities` and `surprisals`.
        budget: The time limit in seconds.

    Returns:
        A `Report`, with `count` (an `int` or `math.inf`), `log_probability`, `parses`, `failure`
        and `choices`.

    Raises:
        SkeletaError: The grammar has a syntax error, or `start` is not defined.
        OutOfBudgetError: The budget expired.

    Example:
        >>> report = skeleta.parse("grammars/astronomer.pcfg", "I saw I")
        >>> print(report.count, report.parses[0].tree)
        1 (S (NP (N I)) (VP (V saw) (NP (N I))))
    """
    source = load_grammar_or_document(grammar)
    loaded_grammar, printer = load_grammar(source), DEFAULT_PRINTER
    if isinstance(source, Document):
        printer = source.printer
    tokens: Sequence[str | TaggedToken]
    if prose:
        if tagged or not isinstance(sentence, str):
            raise TypeError("`prose` needs the sentence as a string without tags")
        tokens = load(source).select_tokenizer(is_prose=True).split_sentence(sentence)
    elif isinstance(source, Document) and isinstance(sentence, str) and not tagged:
        tokens = source.tokenizer.split_sentence(sentence)
    else:
        tokens = _convert_to_tokens(sentence, loaded_grammar, is_tagged=tagged)
    start = _resolve_start(loaded_grammar, start)
    time_limit = Budget(budget)
    report = analyze_sentence(
        loaded_grammar,
        tokens,
        start,
        top=top,
        budget=time_limit,
        detailed=explain,
        printer=printer,
    )
    if not surprisal:
        return report
    if any(map(get_tags, tokens)):
        raise SkeletaError("surprisal needs plain words, without tags")
    prefixes = compute_prefix_probabilities(loaded_grammar, report.words, start, time_limit)
    return report._replace(prefixes=prefixes)


def generate(
    grammar: GrammarLike,
    *,
    seed: int | None = None,
    cover: bool = False,
    start: str | None = None,
    max_length: int | None = None,
    budget: float = math.inf,
) -> Iterator[tuple[str, ...]]:
    """Return a lazy iterator over sentences, each a tuple of words.

    Args:
        grammar: The grammar to generate from.
        seed: If given, sample by probability without end. Otherwise each sentence is generated
            once, shortest first.
        cover: Generate few sentences that together use every rule, instead.
        start: The start symbol, instead of the grammar's.
        max_length: The maximum number of words. Samples have at most 25 by default.
        budget: The time limit for the iteration, in seconds.

    Raises:
        SkeletaError: The grammar has a syntax error, or `start` is not defined.
        OutOfBudgetError: The budget expired during the iteration.

    Example:
        >>> list(skeleta.generate("S -> 'a' S | 'b'", max_length=2))
        [('b',), ('a', 'b')]
    """
    loaded_grammar = load_grammar(grammar)
    start = _resolve_start(loaded_grammar, start)
    if cover:
        if seed is not None:
            raise SkeletaError("`cover` chooses its own sentences: omit `seed`")
        suite = build_covering_suite(loaded_grammar, start, Budget(budget), max_length=max_length)
        return iter(suite.sentences)
    if seed is None:
        return iter_shortest_sentences(loaded_grammar, start, Budget(budget), max_length=max_length)
    return iter_sampled_sentences(
        loaded_grammar, seed, start, Budget(budget), max_length=max_length
    )


@raise_gc_threshold()
def train(
    grammar: GrammarLike = "",
    *,
    trees: Iterable[TreeLike] | TreeLike = (),
    sentences: Iterable[str | Sequence[str]] | PathLike[str] = (),
    smoothing: float = DEFAULT_TRAINING_OPTIONS.smoothing,
    iterations: int = DEFAULT_TRAINING_OPTIONS.iterations,
    seed: int = DEFAULT_TRAINING_OPTIONS.seed,
    keep_annotations: bool = False,
    unknown_words: bool = False,
    parent_annotation: bool = False,
    markov_order: int | None = None,
    budget: float = DEFAULT_BUDGET_SECONDS,
) -> TrainingResult:
    """Estimate rule probabilities from trees, or from sentences by inside-outside.

    Args:
        grammar: The grammar to train. Without one, a grammar is induced from the data.
        trees: Trees, bracketed text, or paths of treebank files.
        sentences: Sentences, text with one sentence per line, or the path of such a file.
        smoothing: A number to add to each rule's count.
        iterations: The maximum number of inside-outside iterations.
        seed: Seeds the initial weights of a grammar that is induced from sentences.
        keep_annotations: Keep the trees' traces, indices and function tags.
        unknown_words: Add rules for unknown words, estimated from the rarest words of the trees.
        parent_annotation: Split each induced nonterminal by the label of its parent.
        markov_order: If given, binarize the induced rules with this many siblings as history.
        budget: The time limit in seconds.

    Returns:
        A `TrainingResult`, with the weighted `grammar`, its `text`, and `notes`.

    Raises:
        SkeletaError: The grammar or the data is invalid, or the data uses none of the rules.

    Example:
        >>> print(skeleta.train("S -> 'a' | 'b'", trees="(S a) (S a) (S a) (S b)").text)
        S -> 'a' [0.75] | 'b' [0.25]
    """
    document = load(grammar)
    loaded_trees = load_treebank(trees)
    corpus = _load_sentences(sentences, document.grammar)
    options = TrainingOptions(
        smoothing=smoothing,
        iterations=iterations,
        seed=seed,
        keep_annotations=keep_annotations,
        unknown_words=unknown_words,
        parent_annotation=parent_annotation,
        markov_order=markov_order,
    )
    return train_document(document, loaded_trees, corpus, options, Budget(budget))


def load_treebank(trees: Iterable[TreeLike] | TreeLike) -> list[Tree]:
    """Return the trees of one or more trees, bracketed texts or treebank files."""
    sources = [trees] if isinstance(trees, str | PathLike | Tree | NltkTree) else trees
    return [tree for source in sources for tree in _load_trees(source)]


def _load_trees(source: TreeLike) -> Iterable[Tree]:
    """A string is bracketed text if it is blank or contains a parenthesis, unless it is a file."""
    if isinstance(source, Tree):
        return [source]
    if not isinstance(source, str | PathLike):
        return [convert_from_nltk_tree(source)]
    if (
        isinstance(source, str)
        and ("(" in source or not source.strip())
        and not Path(source).is_file()
    ):
        return read_trees(source)
    return read_trees(read_file(Path(source)).text)


def _load_sentences(
    source: Iterable[str | Sequence[str]] | PathLike[str], grammar: Grammar
) -> list[tuple[str, ...]]:
    if isinstance(source, PathLike) or (isinstance(source, str) and names_sentence_file(source)):
        return read_positive_sentences(split_lines(read_file(Path(source)).text), grammar)
    sentences = source.splitlines() if isinstance(source, str) else source
    return [_convert_to_words(sentence, grammar) for sentence in sentences]


def _convert_to_words(sentence: str | Sequence[str], grammar: Grammar) -> tuple[str, ...]:
    if isinstance(sentence, str):
        return tuple(split_sentence(sentence, grammar))
    _reject_tree(sentence)
    words = tuple(sentence)
    if not _has_only_strings(words):
        raise TypeError("expected a sentence as a string or as a list of words")
    return _resolve_words(words, grammar)


def _has_only_strings(items: Sequence[object]) -> TypeIs[Sequence[str]]:
    return all(issubclass(item_type, str) for item_type in set(map(type, items)))


def _resolve_words(words: Sequence[str], grammar: Grammar) -> tuple[str, ...]:
    if list_character_sets(grammar):
        return tuple(split_sentence("".join(words), grammar))
    replacements = {
        word: token for word in set(words) if (token := resolve_token(word, grammar)) is not word
    }
    return tuple([replacements.get(word, word) for word in words] if replacements else words)


def _convert_to_tokens(
    sentence: SentenceLike, grammar: Grammar, *, is_tagged: bool
) -> Sequence[str | TaggedToken]:
    if isinstance(sentence, str) and not is_tagged:
        return _convert_to_words(sentence, grammar)
    _reject_tree(sentence)
    items = split_sentence(sentence, grammar) if isinstance(sentence, str) else tuple(sentence)
    if not _has_only_strings(items):
        return map_tagged_tokens(map(_convert_to_tagged_token, items), grammar)
    if is_tagged:
        return map_tagged_tokens(read_tagged(items), grammar)
    return _resolve_words(items, grammar)


def _convert_to_tagged_token(item: object) -> TaggedToken:
    match item:
        case str(word) | (str(word), None):
            return TaggedToken(word, ())
        case (str(word), tag) if not isinstance(item, NltkTree):
            return TaggedToken(word, ((str(tag), 1.0),))
    raise TypeError(f"expected a word or a (word, tag) pair, not {item!r}")


def _reject_tree(sentence: object) -> None:
    if isinstance(sentence, Tree):
        raise TypeError("expected a sentence, not a tree: pass `tree.words()`")
    if hasattr(sentence, "leaves"):
        raise TypeError("expected a sentence, not a tree: pass `tree.leaves()` or `tree.pos()`")


def _resolve_start(grammar: Grammar, start: object) -> str:
    """Return the name of `start`, which may be an `nltk.Nonterminal`."""
    return resolve_start_symbol(grammar, None if start is None else str(start))
