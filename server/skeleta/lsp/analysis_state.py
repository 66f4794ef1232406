"""The results of the checks on one version of one grammar."""

import asyncio
from dataclasses import dataclass, field
from typing import Any

from skeleta import lint
from skeleta.diagnostics import Diagnostic
from skeleta.grammar import Symbol
from skeleta.ide.hover import HoverSection
from skeleta.ide.hover_rendering import HoverStyle
from skeleta.ide.status import AnalysisSummary
from skeleta.lsp.workers.checks import FAST_CHECKS, Check
from skeleta.syntax import Document, Example
from skeleta.workspace.settings import Settings

_PER_EDIT_CHECKS = (FAST_CHECKS, lint.EXAMPLE_ANALYSIS)


@dataclass(eq=False)
class AnalysisState:
    """The results and pending checks for one `Document`. Every `didChange` replaces it.

    Attributes:
        runs_fast_checks_in_worker: Whether the fast checks may take seconds. They do on a large
            weighted grammar, where they solve an equation system over all weights.
        outputs: The latest output of each check that has produced one.
        failures: The reason why each failed check stopped.
        tasks: The task of each check that has been started.
        running_checks: The checks that have been started and have not finished.
        similarity_tasks: The searches for the most similar nonterminal, which hovers start.
    """

    document: Document
    runs_fast_checks_in_worker: bool
    outputs: dict[Check, lint.AnalysisOutput[Any]] = field(default_factory=dict)
    failures: dict[Check, str] = field(default_factory=dict)
    tasks: dict[Check, asyncio.Task[None]] = field(default_factory=dict)
    running_checks: set[Check] = field(default_factory=set)
    symbol_hovers: dict[Symbol, HoverSection] = field(default_factory=dict)
    example_hovers: dict[tuple[Example, HoverStyle, bool], HoverSection] = field(
        default_factory=dict
    )
    similarity_tasks: dict[tuple[str, HoverStyle], asyncio.Task[HoverSection]] = field(
        default_factory=dict
    )

    @property
    def has_fast_check_result(self) -> bool:
        return FAST_CHECKS in self.outputs or FAST_CHECKS in self.failures

    def run_inline_fast_checks(self) -> None:
        """Run the fast checks in this process, unless they have run or belong in a worker."""
        if not self.runs_fast_checks_in_worker and not self.has_fast_check_result:
            diagnostics = lint.run_fast_checks(self.document)
            self.outputs[FAST_CHECKS] = lint.AnalysisOutput(None, diagnostics)

    def get_result[T](self, analysis: lint.Analysis[T]) -> T | None:
        output: lint.AnalysisOutput[T] | None = self.outputs.get(analysis)
        return output.result if output else None

    def collect_diagnostics(self, settings: Settings) -> list[Diagnostic]:
        """Return the diagnostics so far that `settings` do not ignore, errors first."""
        diagnostics = [item for output in self.outputs.values() for item in output.diagnostics]
        return lint.filter_diagnostics(diagnostics, settings)

    def build_summary(self) -> AnalysisSummary:
        return AnalysisSummary(
            self.document,
            suggestion=self.get_result(lint.MINIMIZATION_ANALYSIS),
            ambiguity=self.get_result(lint.AMBIGUITY_ANALYSIS),
            is_running=bool(self.running_checks.difference(_PER_EDIT_CHECKS)),
            failures={check.name: reason for check, reason in self.failures.items()},
        )
