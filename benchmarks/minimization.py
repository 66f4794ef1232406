"""Minimization: sizes against published baselines, and times against L.

Each run does what `skeleta minimize` does, with the default budget, and is timed by the wall clock
from before the text is read. Each large grammar runs in a new process, whose peak memory is
reported. Its result is loaded with NLTK and compared with the input by the exact equivalence test,
which uses none of the minimizer's certificates.
"""

from collections.abc import Iterator
from statistics import median
from time import perf_counter
from typing import NamedTuple

lazy import nltk

from benchmarks.harness import (
    PROGRAMMING_LANGUAGES,
    Row,
    build_duration_row,
    read_benchmark_manifest,
    read_corpus_text,
    run_in_new_process,
)
from skeleta.automata import difference
from skeleta.budget import DEFAULT_BUDGET_SECONDS, UNLIMITED, Budget
from skeleta.grammar import Size
from skeleta.minimization import (
    AnySuggestion,
    MinimizationOptions,
    Suggestion,
    adapt_options_for_export,
    export_suggestion,
    find_suggestion,
)
from skeleta.redundancy import find_redundant_rules
from skeleta.syntax import read

_MIN_PROVED_MINIMAL = 137


class _MinimizationRun(NamedTuple):
    """The final suggestion, and the seconds to the first one, the learner's end and the last."""

    suggestion: Suggestion
    first_seconds: float
    learner_seconds: float | None
    total_seconds: float


def iter_rows() -> Iterator[Row]:
    yield from _iter_large_grammar_rows()
    yield from _iter_manifest_rows()
    for name in ("CommandTalk", "ATIS"):
        document = read(read_corpus_text(f"nltk/{name.lower()}.cfg"))
        start_time = perf_counter()
        rule_count = len(find_redundant_rules(document, UNLIMITED).rules)
        measured = f"{rule_count} in {perf_counter() - start_time:.2f} s"
        yield Row(f"Find the redundant rules of {name}", measured)


def _run_minimization(
    name: str, budget_seconds: float = DEFAULT_BUDGET_SECONDS
) -> _MinimizationRun:
    text = read_corpus_text(name)
    start_time = perf_counter()
    reports: list[tuple[float, bool]] = []

    def record_result(result: AnySuggestion) -> None:
        reports.append((perf_counter() - start_time, result.learner.finished))

    document = read(text)
    options = adapt_options_for_export(document, MinimizationOptions())
    suggestion = find_suggestion(document, Budget(budget_seconds), options, record_result)
    learner_seconds = next((seconds for seconds, is_finished in reports if is_finished), None)
    return _MinimizationRun(suggestion, reports[0][0], learner_seconds, perf_counter() - start_time)


def _build_size_row(title: str, name: str, suggestion: Suggestion, baseline: Size) -> Row:
    """The size counts only if NLTK loads the result and the skeletons are the same."""
    document = read(read_corpus_text(name))
    size, text = suggestion.after, export_suggestion(document, suggestion)
    is_verified = (
        len(nltk.CFG.fromstring(text).productions()) == size.rules
        and difference(document.grammar, read(text).grammar) is None
    )
    measured = f"{size.nonterminals:,} / {size.rules:,}; lower bound {suggestion.lower_bound:,}"
    return Row(
        f"Minimize {title}: nonterminals / rules",
        measured if is_verified else f"{measured}; VERIFICATION FAILED",
        f"below {baseline.nonterminals:,} / {baseline.rules:,}",
        is_verified and size.nonterminals < baseline.nonterminals and size.rules < baseline.rules,
    )


def _iter_large_grammar_rows() -> Iterator[Row]:
    name = "nltk/commandtalk.cfg"
    run, megabytes = run_in_new_process(_run_minimization, name)
    yield _build_size_row("CommandTalk", name, run.suggestion, Size(1_800, 15_000))
    yield build_duration_row(
        "Minimize CommandTalk: first verified suggestion", run.first_seconds, 3
    )
    task = "Minimize CommandTalk: suggestion from the finished learner"
    if run.learner_seconds is None:
        yield Row(task, "did not finish", "20 L", is_met=False)
    else:
        yield build_duration_row(task, run.learner_seconds, 20)
    yield Row("Minimize CommandTalk: final suggestion", f"{run.total_seconds:.1f} s")
    yield Row("Minimize CommandTalk: peak memory", f"{megabytes} MB", "600 MB", megabytes <= 600)

    name = "nltk/atis.cfg"
    run, megabytes = run_in_new_process(_run_minimization, name)
    yield _build_size_row("ATIS", name, run.suggestion, Size(523, 5_489))
    yield Row("Minimize ATIS: time and peak memory", f"{run.total_seconds:.1f} s, {megabytes} MB")

    run, _ = run_in_new_process(_run_minimization, "treebank/wsj.pcfg", 5)
    yield Row(
        "Minimize the treebank grammar with a budget of 5 s",
        f"{run.total_seconds:.1f} s: {run.suggestion.summary}",
        "stops at its budget",
        run.total_seconds < 5.5,
    )


def _iter_manifest_rows() -> Iterator[Row]:
    """Minimize the grammars for which the manifest gives a reduced size."""
    runs = {}
    smaller_count = larger_count = 0
    for entry in read_benchmark_manifest():
        if not entry["lower_bound"]:
            continue
        run = runs[entry["file"]] = _run_minimization(f"benchmark/{entry['file']}")
        baseline = Size(int(entry["reduced_nonterminals"]), int(entry["reduced_rules"]))
        if run.suggestion.after.is_smaller_than(baseline):
            smaller_count += 1
        elif run.suggestion.after != baseline:
            larger_count += 1
    task = f"Minimize {len(runs)} benchmark grammars"
    measured = f"{smaller_count} smaller, {larger_count} larger in either count"
    yield Row(f"{task}: sizes against the manifest", measured, "none larger", not larger_count)

    gaps = [
        f"{name} has {run.suggestion.after.nonterminals}, lower bound {run.suggestion.lower_bound}"
        for name, run in runs.items()
        if not run.suggestion.minimal
    ]
    minimal_count = len(runs) - len(gaps)
    measured = "; ".join([str(minimal_count), *gaps])
    is_met = minimal_count >= _MIN_PROVED_MINIMAL
    yield Row(f"{task}: proved minimal", measured, str(_MIN_PROVED_MINIMAL), is_met)
    finished_count = sum(run.suggestion.learner.finished for run in runs.values())
    yield Row(f"{task}: learner finished", str(finished_count), "all", finished_count == len(runs))
    median_seconds = median(run.total_seconds for run in runs.values())
    yield build_duration_row(f"{task}: median time", median_seconds, 0.25)
    for language, name in PROGRAMMING_LANGUAGES.items():
        suggestion = runs[name].suggestion
        sizes = (
            f"from {suggestion.before.nonterminals} nonterminals to {suggestion.after.nonterminals}"
        )
        yield build_duration_row(f"Minimize {language}, {sizes}", runs[name].total_seconds, 2)
