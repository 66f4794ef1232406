"""The analysis that parses the examples of a document and compares them with their expectations."""

# Evaluating the annotations of a record would resolve the lazy imports.
from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.lint.analysis import Analysis
from skeleta.syntax import Document, Example
from skeleta.text.messages import format_count
lazy from skeleta.parsing.report import Report, analyze_sentence
lazy from skeleta.render import format_expectation, format_parse_headline, format_parse_summary
lazy from skeleta.workspace.settings import Settings

_MAX_TREES = 3
_MAX_DETAILED_EXAMPLES = 200


class ExampleResult(NamedTuple):
    """The outcome of one example.

    Attributes:
        passed: Whether the expectation holds, or None if that was not decided.
        summary: The outcome in one line. For an undecided example it states the reason.
        report: The parser's report, or None for an undecided example.
    """

    example: Example
    passed: bool | None
    summary: str
    report: Report | None = None

    @property
    def tree_count(self) -> int | float | None:
        return self.report.count if self.report else None

    @property
    def log_probability(self) -> float | None:
        return self.report.log_probability if self.report else None


def run_examples(document: Document, budget: Budget) -> list[ExampleResult]:
    """Return the result of each example of `document`.

    All examples are decided first. The remaining budget adds details (repairs, trees and choice
    points) to the failed examples, and then to the ambiguous ones.
    """
    results = [
        _run_example(document, example, budget, detailed=False) for example in document.examples
    ]
    pending_indices = [index for index, result in enumerate(results) if result.passed is False]
    pending_indices += [
        index
        for index, result in enumerate(results)
        if result.passed and (result.tree_count or 0) > 1
    ]
    for completed_count, index in enumerate(pending_indices[:_MAX_DETAILED_EXAMPLES]):
        is_last = completed_count == len(pending_indices) - 1
        share = budget.allocate_share(1 if is_last else 0.5)
        detailed_result = _run_example(document, results[index].example, share, detailed=True)
        if detailed_result.report:
            results[index] = detailed_result
    return results


def _run_example(
    document: Document, example: Example, budget: Budget, *, detailed: bool
) -> ExampleResult:
    grammar = document.grammar
    try:
        budget.raise_if_expired()
        report = analyze_sentence(
            grammar,
            example.words,
            example.start,
            top=_MAX_TREES if detailed or grammar.is_weighted else 0,
            budget=budget,
            detailed=detailed,
            printer=document.printer,
        )
    except (OutOfBudgetError, LimitError) as error:
        return ExampleResult(example, None, f"undecided: {error}")

    start = example.start or grammar.start
    is_start_defined = start in grammar.rule_indices_by_lhs
    if is_start_defined and report.satisfies_expectation(example.expected):
        return ExampleResult(example, True, format_parse_summary(report), report)
    if _depends_on_invalid_statement(document, start):
        return ExampleResult(example, None, "undecided: a rule that it may need has a syntax error")
    if report.failure and (example.expected or not is_start_defined):
        return ExampleResult(example, False, f"no parse: {report.failure.message}", report)
    expected, actual = format_expectation(example.expected), format_parse_headline(report)
    return ExampleResult(example, False, f"expected {expected}, found {actual}", report)


def _depends_on_invalid_statement(document: Document, start: str) -> bool:
    """Return whether a statement with a syntax error may define a rule that `start` reaches."""
    if not document.errors:
        return False
    if not document.grammar.rules:
        return True
    reachable = compute_reachable(document.grammar, [start])
    return not reachable.isdisjoint(document.names_in_invalid_statements)


def _iter_results(document: Document, budget: Budget) -> Iterator[list[ExampleResult]]:
    yield run_examples(document, budget)


def _is_enabled(document: Document, _settings: Settings) -> bool:
    return bool(document.examples)


def _describe_undecided(results: Sequence[ExampleResult], _codes: Set[str]) -> str | None:
    undecided_count = sum(result.passed is None for result in results)
    return format_count(undecided_count, "example") if undecided_count else None


EXAMPLE_ANALYSIS: Analysis[list[ExampleResult]] = Analysis(
    name="examples",
    progress_title="Parsing the examples",
    question="whether the examples pass",
    budget_share=0.9,
    iter_results=_iter_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)
