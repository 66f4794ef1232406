"""Ambiguity verdicts on the corpus's benchmark grammars, compared with Bison.

skeleta gets 2 s for each grammar, timed in this process from the text to the final verdict. Its
time includes finding all causes and a shortest witness. Bison gets 5 s, is timed as a process, and
is stopped at its first witness.
"""

from collections import Counter
from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import NamedTuple

from benchmarks.harness import Row, load_corpus_grammar, read_benchmark_manifest
from benchmarks.peers import bison
from skeleta.ambiguity import (
    AmbiguityResult,
    AmbiguityVerdict,
    decide_ambiguity,
    iter_ambiguity_results,
)
from skeleta.budget import DEFAULT_BUDGET_SECONDS, Budget

_BUDGET_SECONDS = 2
_BISON_TIMEOUT_SECONDS = 5
_MAX_UNDECIDED = 12
_LARGE_GRAMMARS = "nltk/atis.cfg", "nltk/commandtalk.cfg", "treebank/wsj.pcfg"


class _AmbiguityRun(NamedTuple):
    """A manifest entry, and skeleta's result and time for its grammar."""

    entry: dict[str, str]
    result: AmbiguityResult
    seconds: float


def iter_rows() -> Iterator[Row]:
    runs = [_run_search(entry) for entry in read_benchmark_manifest()]
    yield from _iter_manifest_rows(runs)
    yield from _iter_bison_rows(runs)
    for name in _LARGE_GRAMMARS:
        grammar = load_corpus_grammar(name)
        start_time = perf_counter()
        first_result = next(iter_ambiguity_results(grammar, Budget(DEFAULT_BUDGET_SECONDS)))
        has_witness = first_result.witness is not None
        measured = f"{perf_counter() - start_time:.2f} s" if has_witness else "none"
        yield Row(f"First witness, {name}", measured, f"{DEFAULT_BUDGET_SECONDS:g} s", has_witness)


def _run_search(entry: dict[str, str]) -> _AmbiguityRun:
    start_time = perf_counter()
    grammar = load_corpus_grammar(f"benchmark/{entry['file']}")
    result = decide_ambiguity(grammar, Budget(_BUDGET_SECONDS))
    return _AmbiguityRun(entry, result, perf_counter() - start_time)


def _iter_manifest_rows(runs: list[_AmbiguityRun]) -> Iterator[Row]:
    verdict_counts = Counter(run.result.verdict for run in runs)
    yield Row(
        f"Ambiguity of {len(runs)} grammars, {_BUDGET_SECONDS} s each",
        _format_verdict_counts(verdict_counts),
        f"at most {_MAX_UNDECIDED} undecided",
        verdict_counts[AmbiguityVerdict.UNDECIDED] <= _MAX_UNDECIDED,
    )
    opposite_verdicts = {AmbiguityVerdict.AMBIGUOUS, AmbiguityVerdict.UNAMBIGUOUS}
    wrong_count = sum(
        {run.entry["verdict"], run.result.verdict} == opposite_verdicts for run in runs
    )
    yield Row("Verdicts that contradict the manifest", str(wrong_count), "0", not wrong_count)

    seeded_outcomes = [
        run.result.witness is not None
        for run in runs
        if run.entry["group"] == "seeded" and run.entry["verdict"] == AmbiguityVerdict.AMBIGUOUS
    ]
    measured = f"{sum(seeded_outcomes)} of {len(seeded_outcomes)}"
    yield Row("Seeded ambiguities found", measured, "all", all(seeded_outcomes))

    ambiguous_runs = [run for run in runs if run.result.witness is not None]
    longer_count = sum(
        entry["witness_is_shortest"] == "yes" and len(result.witness) > int(entry["witness_len"])
        for entry, result, _ in ambiguous_runs
    )
    yield Row("Witnesses longer than a known shortest", str(longer_count), "0", not longer_count)
    shortest_count = sum(run.result.shortest for run in ambiguous_runs)
    yield Row("Witnesses proved shortest", f"{shortest_count} of {len(ambiguous_runs)}")
    median_seconds = median(run.seconds for run in runs)
    yield Row("Final verdict, median grammar", f"{1000 * median_seconds:.0f} ms")


def _iter_bison_rows(runs: list[_AmbiguityRun]) -> Iterator[Row]:
    total_seconds = sum(run.seconds for run in runs)
    task, target = "Total time for ambiguity", "a fifth of Bison's"
    if not bison.is_installed():
        yield Row(task, f"{total_seconds:.1f} s; Bison is not installed", target)
        return
    verdict_counts: Counter[AmbiguityVerdict] = Counter()
    bison_seconds = 0.0
    for run in runs:
        grammar = load_corpus_grammar(f"benchmark/{run.entry['file']}")
        verdict, seconds = bison.decide_ambiguity(grammar, _BISON_TIMEOUT_SECONDS)
        verdict_counts[verdict] += 1
        bison_seconds += seconds
    yield Row(f"Bison, {_BISON_TIMEOUT_SECONDS} s each", _format_verdict_counts(verdict_counts))
    speedup = bison_seconds / total_seconds
    measured = f"{total_seconds:.1f} s; Bison {bison_seconds:.1f} s ({speedup:.1f}×)"
    yield Row(task, measured, target, speedup >= 5)


def _format_verdict_counts(counts: Counter[AmbiguityVerdict]) -> str:
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in AmbiguityVerdict)
