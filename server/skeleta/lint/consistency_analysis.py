"""The analysis on whose result `unenforced-distinction` and `near-duplicate` report."""

from collections.abc import Iterator, Set

from skeleta.budget import Budget
from skeleta.lint.analysis import Analysis
from skeleta.syntax import Document
lazy from skeleta.lint.consistency.driver import ConsistencyResult, iter_consistency_results
lazy from skeleta.workspace.settings import Settings

UNENFORCED_DISTINCTION_CODE = "unenforced-distinction"
NEAR_DUPLICATE_CODE = "near-duplicate"


def _iter_results(document: Document, budget: Budget) -> Iterator[ConsistencyResult]:
    return iter_consistency_results(document, budget)


def _is_enabled(_document: Document, settings: Settings) -> bool:
    return not settings.ignore.issuperset((UNENFORCED_DISTINCTION_CODE, NEAR_DUPLICATE_CODE))


def _describe_undecided(_result: ConsistencyResult, _codes: Set[str]) -> None:
    """A result is always complete: without time, the analysis has none."""


CONSISTENCY_ANALYSIS: Analysis[ConsistencyResult] = Analysis(
    name="consistency",
    progress_title="Comparing similar nonterminals",
    question="whether similar nonterminals are consistent",
    budget_share=0.3,
    iter_results=_iter_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)
