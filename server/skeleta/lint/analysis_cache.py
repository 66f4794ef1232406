"""Reuse of the results of analyses across processes, for an unchanged document."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic, process_time
from typing import Any, NamedTuple, cast

from skeleta.budget import Budget
from skeleta.lint.analysis import Analysis, AnalysisOutput
from skeleta.syntax import Document
lazy from skeleta.workspace.result_cache import load_result, store_result

MIN_CACHED_CPU_SECONDS = 0.05
"""A faster analysis is not worth an entry."""

_MAX_BUDGET_RATIO = 3
"""Optional work, such as the search for further causes, grows with the budget. So an entry is not
reused for a budget that is more than this many times the one that produced it.
"""

_BUDGET_TOLERANCE = 1.1
"""The time that remains of one nominal budget varies by this factor between runs."""

_MIN_CPU_SHARE = 0.75
"""A timeout is not cached if the process ran for less of the elapsed time, as on a busy machine."""


class CachedOutput[T](NamedTuple):
    """The final output of a finished analysis, the budget that it had and the time that it used."""

    output: AnalysisOutput[T]
    budget_seconds: float
    cpu_seconds: float


class _CachedTimeout[T](NamedTuple):
    output: AnalysisOutput[T] | None
    budget_seconds: float


def load_cached_output[T](
    analysis: Analysis[T], document: Document, budget_seconds: float
) -> CachedOutput[T] | None:
    """Return the result of an earlier run of `analysis` on `document` that finished."""
    entry = cast(CachedOutput[T] | None, load_result(_build_key(analysis, document)))
    return entry if entry and budget_seconds <= _MAX_BUDGET_RATIO * entry.budget_seconds else None


def iter_cached_outputs[T](
    analysis: Analysis[T], document: Document, budget: Budget, outputs: Iterator[AnalysisOutput[T]]
) -> Iterator[AnalysisOutput[T]]:
    """Yield the cached final output of `analysis`, or else `outputs`, whose last one is cached.

    An output is not cached if it leaves something undecided or if `budget` has expired.
    """
    budget_seconds = budget.remaining_seconds
    if entry := load_cached_output(analysis, document, budget_seconds):
        yield entry.output
        return
    start_time = process_time()
    output = None
    for output in outputs:
        yield output
    cpu_seconds = process_time() - start_time
    if output and cpu_seconds >= MIN_CACHED_CPU_SECONDS and _is_finished(analysis, output, budget):
        entry = CachedOutput(output, budget_seconds, cpu_seconds)
        store_result(_build_key(analysis, document), entry)


class TimeoutCache:
    """The outputs of the analyses of `document` that their share of a common budget limited.

    They would stop at the same point again, unless the budget is larger.

    Args:
        budget_seconds: The common budget.
        analyses: The analyses that share it.
    """

    def __init__(
        self, document: Document, budget_seconds: float, analyses: Sequence[Analysis[Any]]
    ) -> None:
        self._document = document
        self._budget_seconds = budget_seconds
        self._analysis_names = [analysis.name for analysis in analyses]
        self._start_cpu_time, self._start_time = process_time(), monotonic()

    def compute_output[T](
        self, analysis: Analysis[T], share: Budget, compute: Callable[[], AnalysisOutput[T] | None]
    ) -> AnalysisOutput[T] | None:
        """Return the cached output of `analysis`, or else call `compute`, which uses `share`."""
        key = _build_key(analysis, self._document, *self._analysis_names)
        timeout = cast(_CachedTimeout[T] | None, load_result(key))
        if timeout and self._budget_seconds <= _BUDGET_TOLERANCE * timeout.budget_seconds:
            entry = load_cached_output(analysis, self._document, share.remaining_seconds)
            return entry.output if entry else timeout.output
        start_cpu_time = process_time()
        # When the other analyses are cached, the share of this one can be the entire budget.
        has_reusable_share = self._budget_seconds <= _MAX_BUDGET_RATIO * share.remaining_seconds
        output = compute()
        cpu_time, elapsed_seconds = process_time(), monotonic() - self._start_time
        if (
            not (has_reusable_share and output and _is_finished(analysis, output, share))
            and cpu_time - start_cpu_time >= MIN_CACHED_CPU_SECONDS
            and cpu_time - self._start_cpu_time >= _MIN_CPU_SHARE * elapsed_seconds
        ):
            store_result(key, _CachedTimeout(output, self._budget_seconds))
        return output


def _is_finished[T](analysis: Analysis[T], output: AnalysisOutput[T], budget: Budget) -> bool:
    return not budget.is_expired and analysis.describe_undecided(output.result, frozenset()) is None


def _build_key(analysis: Analysis[Any], document: Document, *context: str) -> str:
    subject = analysis.name, analysis.iter_results.__name__, context
    # A Python file next to a Lark file can select the parser, and so add declarations.
    external_inputs = document.imported_texts, document.grammar.declarations is not None
    return repr((subject, document.info, document.key, external_inputs)) + document.text
