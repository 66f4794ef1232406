"""Grading of many grammars against one sentence file and a reference grammar."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.comparison import ComparisonVerdict, compare_grammars
from skeleta.comparison.language_equivalence import trim_to_defined_start
from skeleta.corpus.sentences import (
    SentenceLine,
    format_inline_sentence,
    iter_sentence_lines,
    parse_star_marker,
    read_sentences,
)
from skeleta.diagnostics import Diagnostic, Severity
from skeleta.errors import LimitError, OutOfBudgetError, SkeletaError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.grammar.unicode_names import align_unicode_forms, compute_vocabulary
from skeleta.lint import RULES
from skeleta.parsing import parse
from skeleta.syntax import Document

_SENTENCE_BUDGET_SHARE = 0.5


class Submission(NamedTuple):
    """A grammar to grade, or the reason why the file at `path` cannot be read."""

    path: str
    document: Document | None
    read_error: str | None = None


class Grade(NamedTuple):
    """The result for one grammar.

    Attributes:
        path: The grammar's file.
        results: For each sentence, whether its expectation holds. None if that is undecided.
        is_readable: False if the file cannot be read or has a syntax error.
        errors: Why the file cannot be read, or its error diagnostics, even suppressed ones.
        language: Whether it has the reference's sentences over the words that both have. None if
            it was not compared. It is undecided if neither has a sentence over those words, or if
            equality would rest on an undefined nonterminal.
        missing: Up to five such sentences that only the reference accepts.
        extra: Up to five such sentences that only this grammar accepts.
        missing_words: The reference's words that this grammar lacks.
        extra_words: This grammar's words that the reference lacks.
    """

    path: str
    results: tuple[bool | None, ...]
    is_readable: bool = True
    errors: tuple[str, ...] = ()
    language: ComparisonVerdict | None = None
    missing: tuple[str, ...] = ()
    extra: tuple[str, ...] = ()
    missing_words: tuple[str, ...] = ()
    extra_words: tuple[str, ...] = ()

    @property
    def passed(self) -> int:
        """The number of sentences whose expectation holds."""
        return self.results.count(True)

    @property
    def failed(self) -> int:
        """The number of sentences whose expectation does not hold. All, for an unreadable file."""
        return self.results.count(False)

    @property
    def undecided(self) -> int:
        """The number of sentences that the budget or a limit left undecided."""
        return self.results.count(None)


@dataclass(frozen=True)
class Grader:
    """The tests that each submission gets. It is picklable.

    Attributes:
        lines: The lines of the sentence file.
        reference: The grammar to compare with, if any.
        has_star_marker: Whether a leading `*` marks a sentence that must not parse.
        is_prose: Whether to ignore case and separate punctuation.
        budget_seconds: The time limit for each submission.
    """

    lines: Sequence[str]
    reference: Document | None
    has_star_marker: bool
    is_prose: bool
    budget_seconds: float

    def grade_submission(self, submission: Submission) -> Grade:
        """Return the grade. A file that cannot be read or has a syntax error fails every test."""
        path, document, read_error = submission
        if document is None:
            return self._build_unreadable_grade(path, [read_error or ""])
        if document.errors or not document.grammar.rules:
            errors = list(map(_format_error, document.errors)) or ["the file has no rules"]
            return self._build_unreadable_grade(path, errors)
        budget = Budget(self.budget_seconds)
        try:
            results = self.check_sentences(document, budget)
        except SkeletaError as error:
            return self._build_unreadable_grade(path, [str(error)])
        grade = Grade(path, results, errors=tuple(map(_format_error, _iter_errors(document))))
        if self.reference is None:
            return grade
        try:
            return _add_comparison(grade, document, self.reference, budget)
        except SkeletaError as error:
            return grade._replace(errors=(*grade.errors, str(error)))

    def check_sentences(
        self, document: Document, budget: Budget | None = None
    ) -> tuple[bool | None, ...]:
        """Return whether each sentence meets its expectation, or None if that is undecided."""
        budget = budget or Budget(self.budget_seconds)
        grammar = document.grammar
        # A directive in a submission must not change how the sentences are read.
        tokenizer = document.select_tokenizer(is_prose=self.is_prose)
        sentences = read_sentences(
            self.lines, grammar, tokenizer, has_star_marker=self.has_star_marker
        )
        return tuple(
            _check_sentence(grammar, sentence, budget.allocate_share(_SENTENCE_BUDGET_SHARE))
            for sentence in sentences
        )

    def _build_unreadable_grade(self, path: str, errors: Sequence[str]) -> Grade:
        results = tuple(False for _ in iter_sentence_lines(self.lines))
        return Grade(path, results, is_readable=False, errors=tuple(errors))


def build_grader(
    lines: Sequence[str],
    reference: Document | None,
    submissions: Sequence[Submission],
    budget_seconds: float,
    *,
    is_prose: bool,
) -> Grader:
    """Return a grader under which every submission gets the same expectations.

    `*` counts as a word if the reference has it or, without one, if most submissions do. Only
    the reference's `prose` directive applies, and it applies to all.
    """
    documents = [reference] if reference else [item.document for item in submissions]
    has_star_word = [
        parse_star_marker("*", 0, document.grammar, document.tokenizer) is None
        for document in documents
        if document
    ]
    has_star_marker = 2 * sum(has_star_word) <= len(has_star_word)
    is_prose = is_prose or (reference is not None and reference.is_prose)
    return Grader(lines, reference, has_star_marker, is_prose, budget_seconds)


def _check_sentence(grammar: Grammar, sentence: SentenceLine, budget: Budget) -> bool | None:
    expected = True if sentence.expected is None else sentence.expected
    try:
        budget.raise_if_expired()
        forest = parse(grammar, sentence.words, budget=budget)
        return expected == (forest.accepted if isinstance(expected, bool) else forest.count)
    except OutOfBudgetError, LimitError:
        return None


def _iter_errors(document: Document) -> Iterator[Diagnostic]:
    """Yield the errors of the fast lint rules, whatever `ignore` comments and settings say."""
    for rule in RULES.values():
        is_applicable = rule.severity is Severity.ERROR and rule.is_applicable(document)
        if is_applicable and callable(rule.check):
            yield from (item for item in rule.check(document) if item.severity is Severity.ERROR)


def _format_error(diagnostic: Diagnostic) -> str:
    return f"line {diagnostic.span.line + 1}: {diagnostic.message}"


def _add_comparison(grade: Grade, document: Document, reference: Document, budget: Budget) -> Grade:
    grammar, reference_grammar = document.grammar, reference.grammar
    for item in (grammar, reference_grammar):
        item.require_context_free("comparison with a reference")
    if not list_character_sets(grammar) and not list_character_sets(reference_grammar):
        grammar = align_unicode_forms(grammar, reference_grammar)
        words, reference_words = compute_vocabulary(grammar), compute_vocabulary(reference_grammar)
        grade = grade._replace(
            missing_words=tuple(sorted(reference_words - words)),
            extra_words=tuple(sorted(words - reference_words)),
        )
        grammar = _restrict_vocabulary(grammar, reference_words)
        reference_grammar = _restrict_vocabulary(reference_grammar, words)
    comparison = compare_grammars(reference_grammar, grammar, budget)
    missing, extra = (
        tuple(format_inline_sentence(item.tree.words(), source.tokenizer) for item in trees)
        for trees, source in zip(comparison.exclusive_sentences, (reference, document), strict=True)
    )
    language = comparison.sentences
    # The restriction drops the rules that use an undefined nonterminal, and can drop all rules.
    if language is ComparisonVerdict.SAME:
        has_undefined = any(
            find_reachable_undefined(source.grammar, [source.grammar.start])
            for source in (document, reference)
        )
        if has_undefined or not trim_grammar(reference_grammar).rules:
            language = ComparisonVerdict.UNDECIDED
    return grade._replace(language=language, missing=missing, extra=extra)


def _restrict_vocabulary(grammar: Grammar, words: frozenset[str]) -> Grammar:
    """Return an unweighted grammar of those sentences of `grammar` that have only `words`."""
    rules = [
        Rule(lhs, rhs)
        for lhs, rhs, _ in grammar.rules
        if all(symbol.word in words for symbol in rhs if isinstance(symbol, Terminal))
    ]
    return trim_to_defined_start(Grammar(grammar.start, tuple(rules)))
