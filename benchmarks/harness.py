"""Shared by all benchmarks: the corpus, timing, the reference time L and the result rows."""

import csv
import gc
import os
import resource
import sys
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from statistics import median, quantiles
from time import perf_counter, process_time
from typing import NamedTuple

lazy import nltk

from skeleta.gc_tuning import set_process_gc_threshold
from skeleta.grammar import Grammar
from skeleta.syntax import read

SAMPLES_DIRECTORY = Path(__file__).parent.parent / "grammars"
PROGRAMMING_LANGUAGES = {"C": "real-c.cfg", "Java": "pl-java-0.cfg", "C#": "real-csharp.cfg"}
"""Files in the corpus's `benchmark` directory."""


class Row(NamedTuple):
    """One measurement. `is_met` is None if there is no target or the peer is not installed."""

    task: str
    measured: str
    target: str = ""
    is_met: bool | None = None


def get_corpus_path(name: str) -> Path:
    """Return the path of `name` in the directory that `SKELETA_CORPUS` names."""
    directory = os.environ.get("SKELETA_CORPUS")
    if not directory or not Path(directory).is_dir():
        sys.exit("Set SKELETA_CORPUS to the corpus directory: see docs/reference/benchmarks.md.")
    return Path(directory, name).resolve()


def read_corpus_text(name: str) -> str:
    """Return the text of a corpus file. The large grammars have a Latin-1 byte in a comment."""
    return get_corpus_path(name).read_text("latin-1")


def load_corpus_grammar(name: str) -> Grammar:
    """Return the grammar in the corpus file `name`."""
    return read(read_corpus_text(name)).grammar


def read_benchmark_manifest() -> list[dict[str, str]]:
    """Return one entry for each grammar in the corpus's `benchmark` directory."""
    with get_corpus_path("benchmark/manifest.tsv").open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))


def measure_seconds(function: Callable[[], object], repeat_count: int = 1) -> float:
    """Return the median wall time of `repeat_count` calls of `function`."""
    durations = []
    for _ in range(repeat_count):
        start_time = perf_counter()
        function()
        durations.append(perf_counter() - start_time)
    return median(durations)


def measure_cpu_seconds(function: Callable[[], object], repeat_count: int = 3) -> float:
    """Return the least CPU time of `repeat_count` calls of `function`."""
    return min(timeit.repeat(function, gc.enable, process_time, repeat_count, number=1))


def compute_95th_percentile(durations: list[float]) -> float:
    """Return the 95th percentile of `durations`."""
    return quantiles(durations, n=20)[-1]


@cache
def measure_reference_seconds() -> float:
    """Return L: the time that `nltk.CFG.fromstring` takes on CommandTalk."""
    text = read_corpus_text("nltk/commandtalk.cfg")
    read_grammar = nltk.CFG.fromstring
    return measure_seconds(lambda: read_grammar(text), repeat_count=3)


def build_duration_row(task: str, seconds: float, max_ratio: float) -> Row:
    """Return a row that compares `seconds` with a target of `max_ratio` times L."""
    ratio = seconds / measure_reference_seconds()
    measured = f"{seconds * 1000:,.0f} ms = {ratio:.3g} L"
    return Row(task, measured, f"{max_ratio:g} L", ratio <= max_ratio)


def run_in_new_process[*Arguments, R](
    function: Callable[[*Arguments], R], *arguments: *Arguments
) -> tuple[R, int]:
    """Return `function(*arguments)` and the peak megabytes of the new process that ran it."""
    context = get_context("forkserver")
    with ProcessPoolExecutor(1, context, initializer=set_process_gc_threshold) as pool:
        result = pool.submit(function, *arguments).result()
        usage = pool.submit(resource.getrusage, resource.RUSAGE_SELF).result()
    return result, usage.ru_maxrss // 1024
