"""The job that runs a check in a worker."""

from collections.abc import Iterator
from time import process_time
from typing import Any, NamedTuple

from skeleta import lint
from skeleta.budget import Budget
from skeleta.syntax import SourceFile


class FastChecks(NamedTuple):
    """Identifies `lint.run_fast_checks`, with the attributes that it shares with an analysis."""

    name: str = "checks"
    progress_title: str = "Checking the grammar"


FAST_CHECKS = FastChecks()

type Check = FastChecks | lint.Analysis[Any]


class TimedOutput(NamedTuple):
    """An output of a check, and the CPU time from the start of the check."""

    output: lint.AnalysisOutput[Any]
    cpu_seconds: float


def iter_check_outputs(
    check: Check, region_key: str, source_file: SourceFile, budget: Budget
) -> Iterator[TimedOutput]:
    """Yield the successive outputs of `check` for one region. The last one is final."""
    start_time = process_time()
    document = source_file.get_document(region_key)
    outputs: Iterator[lint.AnalysisOutput[Any]]
    if isinstance(check, FastChecks):
        outputs = iter([lint.AnalysisOutput(None, lint.run_fast_checks(document))])
    else:
        outputs = lint.iter_analysis_outputs(check, document, budget)
    for output in outputs:
        yield TimedOutput(output, process_time() - start_time)
