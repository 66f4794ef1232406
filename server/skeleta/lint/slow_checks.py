"""Run the lint rules that need an analysis.

The language server runs each analysis in a worker. `skeleta check` runs them in sequence.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from skeleta.budget import UNPOLLED_SECONDS_PER_RULE, Budget
from skeleta.diagnostics import Diagnostic
from skeleta.errors import OutOfBudgetError
from skeleta.lint.analysis import Analysis, AnalysisOutput
from skeleta.lint.analysis_cache import TimeoutCache, iter_cached_outputs
from skeleta.lint.examples import EXAMPLE_ANALYSIS
from skeleta.lint.fast_checks import run_fast_checks
from skeleta.lint.postprocess import filter_diagnostics, postprocess_diagnostics, sort_diagnostics
from skeleta.lint.registry import RULES
from skeleta.lint.rule import SlowCheck
from skeleta.syntax import Document
lazy from skeleta.workspace.settings import Settings


class UndecidedCheck(NamedTuple):
    """What the analysis named `analysis` did not decide. `message` is a noun phrase."""

    analysis: str
    message: str


class CheckResult(NamedTuple):
    """The diagnostics of a document, errors first, and the questions that remain open."""

    diagnostics: list[Diagnostic]
    undecided: list[UndecidedCheck]

    @property
    def has_undecided_examples(self) -> bool:
        return any(check.analysis == EXAMPLE_ANALYSIS.name for check in self.undecided)


def select_analyses(document: Document, settings: Settings) -> list[Analysis[Any]]:
    """Return the analyses that `settings` enable and that have a rule applicable to `document`."""
    return [
        analysis
        for analysis in _group_checks_by_analysis(document)
        if analysis.is_enabled(document, settings)
    ]


def iter_analysis_outputs[T](
    analysis: Analysis[T], document: Document, budget: Budget
) -> Iterator[AnalysisOutput[T]]:
    """Yield each result of `analysis` with its diagnostics. The last output is final.

    Raises:
        OutOfBudgetError: `budget` expired at a point where the analysis has no new result.
    """
    outputs = _iter_computed_outputs(analysis, document, budget)
    # Examples depend on the tokenizer, which can come from imported files.
    if analysis == EXAMPLE_ANALYSIS:
        return outputs
    return iter_cached_outputs(analysis, document, budget, outputs)


def _iter_computed_outputs[T](
    analysis: Analysis[T], document: Document, budget: Budget
) -> Iterator[AnalysisOutput[T]]:
    checks = _group_checks_by_analysis(document).get(analysis, {})
    for result in analysis.iter_results(document, budget):
        diagnostics = []
        for check in checks.values():
            rule_diagnostics = check.diagnose_result(document, result)
            diagnostics += postprocess_diagnostics(document, rule_diagnostics)
        yield AnalysisOutput(result, sort_diagnostics(diagnostics))


def run_all_checks(document: Document, settings: Settings, budget: Budget) -> CheckResult:
    """Compute every diagnostic that the editor shows after a save.

    Args:
        document: The document to check.
        settings: Selects the analyses and the codes. An analysis is skipped if all of its codes are
            in `settings.ignore`.
        budget: The time limit for all analyses together. See also `run_fast_checks`.
    """
    budget_seconds = budget.remaining_seconds
    undecided = []

    def record_undecided(code: str, question: str) -> None:
        if code not in settings.ignore:
            undecided.append(UndecidedCheck(code, question))

    diagnostics = filter_diagnostics(run_fast_checks(document, budget, record_undecided), settings)
    reported_codes = {diagnostic.code for diagnostic in diagnostics}
    checks_by_analysis = _group_checks_by_analysis(document)
    budget = budget.reserve_time(len(document.grammar.rules) * UNPOLLED_SECONDS_PER_RULE)
    analyses = [
        analysis.restrict_to_diagnostics()
        for analysis in select_analyses(document, settings)
        if not settings.ignore.issuperset(checks_by_analysis[analysis])
    ]
    timeout_cache = TimeoutCache(document, budget_seconds, analyses)
    for analysis in analyses:
        share = budget.allocate_share(analysis.budget_share)
        compute = partial(_compute_final_output, analysis, document, share)
        if analysis == EXAMPLE_ANALYSIS:
            output = compute()
        else:
            output = timeout_cache.compute_output(analysis, share, compute)
        if output is None:
            undecided.append(UndecidedCheck(analysis.name, analysis.question))
            continue
        diagnostics += output.diagnostics
        if message := analysis.describe_undecided(output.result, reported_codes):
            undecided.append(UndecidedCheck(analysis.name, message))
    return CheckResult(filter_diagnostics(diagnostics, settings), undecided)


def _compute_final_output[T](
    analysis: Analysis[T], document: Document, budget: Budget
) -> AnalysisOutput[T] | None:
    """Run `analysis`. Return None if it has no result when `budget` expires."""
    # The example analysis runs even without time, since it reports each undecided example.
    if budget.is_expired and analysis != EXAMPLE_ANALYSIS:
        return None
    final_output = None
    with suppress(OutOfBudgetError):
        for output in iter_analysis_outputs(analysis, document, budget):
            final_output = output
    return final_output


def _group_checks_by_analysis(
    document: Document,
) -> dict[Analysis[Any], dict[str, SlowCheck[Any]]]:
    """Return the slow checks that apply to `document`, by analysis and then by code."""
    checks: dict[Analysis[Any], dict[str, SlowCheck[Any]]] = {}
    for rule in RULES.values():
        if isinstance(rule.check, SlowCheck) and rule.is_applicable(document):
            checks.setdefault(rule.check.analysis, {})[rule.code] = rule.check
    return checks
