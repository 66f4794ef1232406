"""Generation, failure diagnosis and training on the corpus's real grammars.

Each row is one run in this process, with the grammar read and the kernels compiled beforehand. The
batch rows run the command as a process, restricted to one core and to two.
"""

import math
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.harness import (
    Row,
    compute_95th_percentile,
    get_corpus_path,
    load_corpus_grammar,
    measure_seconds,
    read_corpus_text,
)
from benchmarks.processes import SKELETA_COMMAND, can_select_two_cores, run_on_cores
from skeleta.corpus.sentences import read_sentences
from skeleta.generation.enumeration import iter_shortest_sentences, list_shortest_sentences
from skeleta.generation.sampling import iter_sampled_sentences
from skeleta.grammar import Grammar
from skeleta.parsing import warm_up
from skeleta.parsing.recovery.diagnosis import diagnose_failure
from skeleta.training.inside_outside import run_inside_outside


def iter_rows() -> Iterator[Row]:
    warm_up()
    for name in ("ATIS", "CommandTalk"):
        grammar = load_corpus_grammar(f"nltk/{name.lower()}.cfg")
        lines = read_corpus_text(f"nltk/{name.lower()}_sentences.txt").splitlines()
        cases = list(read_sentences(lines, grammar))
        yield from _iter_generation_rows(name, grammar)
        yield _measure_diagnosis(
            name, grammar, [case.words for case in cases if case.expected == 0]
        )
        iterations = run_inside_outside(grammar, [case.words for case in cases])
        seconds = measure_seconds(partial(list, islice(iterations, 3))) / 3
        yield Row(f"{name}: one inside-outside iteration on its sentences", f"{seconds:.2f} s")
    yield _measure_batch("ATIS", "nltk/atis.cfg", 40)
    yield _measure_batch("Treebank", "treebank/wsj.pcfg", 2)


def _iter_generation_rows(name: str, grammar: Grammar) -> Iterator[Row]:
    generators = {"shortest": iter_shortest_sentences, "sampled": iter_sampled_sentences}
    for order, iter_sentences in generators.items():
        seconds = measure_seconds(partial(list, islice(iter_sentences(grammar), 10_000)))
        yield Row(f"{name}: 10,000 {order} sentences", f"{seconds:.2f} s")
    durations = [
        measure_seconds(partial(list_shortest_sentences, grammar, nonterminal))
        for nonterminal in grammar.nonterminals
    ]
    task = f"{name}: a nonterminal's shortest yields, 95th percentile of {len(durations):,}"
    yield Row(task, f"{1000 * compute_95th_percentile(durations):.1f} ms")


def _measure_diagnosis(name: str, grammar: Grammar, sentences: Sequence[Sequence[str]]) -> Row:
    durations = []
    proved_count = 0
    for words in sentences:
        start_time = perf_counter()
        repair = diagnose_failure(grammar, words).closest
        durations.append(perf_counter() - start_time)
        proved_count += bool(repair and repair.proved)
    return Row(
        f"{name}: diagnosing a failure, with the closest sentence",
        f"median {1000 * median(durations):.0f} ms, maximum {max(durations):.2f} s; "
        f"{proved_count} of {len(sentences)} proved closest",
    )


def _measure_batch(name: str, grammar_name: str, copy_count: int) -> Row:
    """Compare the best of three runs on two cores with the best of three on one."""
    task = f"{name}: `parse --sentences` on {copy_count} copies of its sentences, on two cores"
    target = "at most 1.2× the CPU time of one core, and less wall time"
    if not can_select_two_cores():
        return Row(task, "not measured: this system cannot run a process on 1 and 2 cores", target)
    grammar_path = get_corpus_path(grammar_name)
    sentences = grammar_path.with_name(f"{grammar_path.stem}_sentences.txt").read_bytes()
    cpu_seconds, wall_seconds = [math.inf] * 2, [math.inf] * 2
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "sentences.txt")
        path.write_bytes(sentences * copy_count)
        command = [*SKELETA_COMMAND, "parse", grammar_path, "--sentences", path]
        for index in (0, 1) * 3:
            process, seconds = run_on_cores(command, index + 1)
            cpu_seconds[index] = min(cpu_seconds[index], seconds)
            wall_seconds[index] = min(wall_seconds[index], process.require_exit_code(0).seconds)
    cpu_ratio = cpu_seconds[1] / cpu_seconds[0]
    measured = (
        f"{cpu_ratio:.2f}× the CPU time; {wall_seconds[1]:.1f} s against {wall_seconds[0]:.1f} s"
    )
    return Row(task, measured, target, cpu_ratio <= 1.2 and wall_seconds[1] < wall_seconds[0])
