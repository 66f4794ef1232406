"""The record that describes a budgeted search, on whose result one or more lint rules report."""

# Evaluating the annotations of a record would resolve the lazy imports.
from __future__ import annotations

from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass, field, replace

from skeleta.budget import Budget
from skeleta.diagnostics import Diagnostic
from skeleta.syntax import Document
lazy from skeleta.workspace.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Analysis[T]:
    """A search with results of type `T`.

    Its functions are defined at module level, so it can be pickled, and equals its copy.

    Attributes:
        name: The identifier of the analysis.
        progress_title: The text of a progress indicator while it runs.
        question: What it decides, as a noun phrase: "whether the grammar is ambiguous".
        budget_share: The fraction of the remaining budget that it gets when all analyses run in
            sequence.
        iter_results: Yields results as they improve. The last is final.
        iter_check_results: Replaces `iter_results` if only the diagnostics are required. It omits
            work that serves the editor's other features.
        is_enabled: Tests whether it should run for a document with given settings.
        describe_undecided: Returns what a result leaves undecided, as a noun phrase, or None.
            Its second argument holds the reported codes, which may already explain the result.
    """

    name: str
    progress_title: str
    question: str
    budget_share: float
    iter_results: Callable[[Document, Budget], Iterator[T]] = field(compare=False)
    iter_check_results: Callable[[Document, Budget], Iterator[T]] | None = None
    is_enabled: Callable[[Document, Settings], bool]
    describe_undecided: Callable[[T, Set[str]], str | None]

    def restrict_to_diagnostics(self) -> Analysis[T]:
        """Return an equal analysis that runs `iter_check_results`, if there is one."""
        return replace(self, iter_results=self.iter_check_results or self.iter_results)


@dataclass(frozen=True)
class AnalysisOutput[T]:
    """One result of an analysis, and the postprocessed diagnostics that follow from it."""

    result: T
    diagnostics: list[Diagnostic]
