"""The parser, compared with Marpa, genlm-grammar, NLTK and Lark.

Times are CPU time per sentence, with the grammar loaded and the kernels compiled. skeleta's time
is the median of three runs on the sentences that the peer gets: all that parse or, for a slow peer,
every nth or the shortest. skeleta always computes the full answer, whereas Marpa, Lark and NLTK's
chart parser stop at their forests and genlm-grammar builds no tree. A peer's answers, where it
gives any, must equal skeleta's. `SKELETA_PEER_PYTHON` names the interpreter that has the Python
peers, if it is not this one. Lark is omitted on the large grammars, where it is too slow.
"""

import json
import math
import tracemalloc
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import process_time
from timeit import repeat
from typing import NamedTuple

import skeleta
from benchmarks.harness import (
    SAMPLES_DIRECTORY,
    Row,
    get_corpus_path,
    load_corpus_grammar,
    measure_seconds,
    read_corpus_text,
)
from benchmarks.peers.parsers import is_installed, run_parser
from benchmarks.processes import SKELETA_COMMAND, run_process
from skeleta import jit
from skeleta.corpus.sentences import read_sentences
from skeleta.grammar import Grammar
from skeleta.parsing import parse, warm_up
from skeleta.syntax import read

type Sentences = Sequence[Sequence[str]]

_QUERIES: Mapping[str, Callable[[Grammar, Sequence[str]], object]] = {
    "count": lambda grammar, words: parse(grammar, words).count,
    "best": lambda grammar, words: next(parse(grammar, words).trees()).log_probability,
    "5 best": lambda grammar, words: list(islice(parse(grammar, words).trees(), 5)),
    "100 best": lambda grammar, words: list(islice(parse(grammar, words).trees(), 100)),
    "total": lambda grammar, words: parse(grammar, words).log_probability,
    "report count": lambda grammar, words: skeleta.parse(grammar, words, top=0).count,
    "report tree": lambda grammar, words: skeleta.parse(grammar, words, top=1).parses[0].tree,
    "all nodes": lambda grammar, words: next(parse(grammar, words).trees()).tree.words(),
}
_EXPRESSION_GRAMMAR = "E -> E '+' T | T\nT -> T '*' F | F\nF -> '(' E ')' | 'n'"
_LIST_GRAMMARS = {
    "Left-recursive list": "L -> L 'x' | 'x'",
    "Right-recursive list": "L -> 'x' L | 'x'",
    "Right-recursive list that needs two tokens of lookahead": "S -> L 'x' 'x'\nL -> 'x' L | 'x'",
    "The same with a nullable symbol after `L`": "S -> L 'x' 'x'\nL -> 'x' L O | 'x'\nO ->",
}
_AMBIGUOUS_LIST_GRAMMAR = "S -> L 'x' 'x'\nL -> I L | I\nI -> 'x' | 'x' 'x'"


class _PeerTarget(NamedTuple):
    """A peer, the sentences that it gets, and the speedup that skeleta must reach."""

    peer: str
    sentences: Sentences
    min_speedup: float = 2


def iter_rows() -> Iterator[Row]:
    warm_up()
    with jit.force_mode("compiled"):
        yield from _iter_counting_rows("ATIS", "atis", min_marpa_speedup=10)
        yield from _iter_counting_rows("CommandTalk", "commandtalk", min_marpa_speedup=4)
        yield from _iter_treebank_rows()
        yield from _iter_long_input_rows()
        for name, text in _LIST_GRAMMARS.items():
            yield _measure_scaling(name, read(text).grammar, "count")
        grammar = read(_AMBIGUOUS_LIST_GRAMMAR).grammar
        yield _measure_scaling("Best tree of an ambiguous right-recursive list", grammar, "best")
        yield _measure_unit_cycle()
    yield from _iter_process_rows()
    yield _measure_output_budget()


def _measure_seconds_per_sentence(grammar: Grammar, sentences: Sentences, query: str) -> float:
    def parse_sentences() -> None:
        for words in sentences:
            _QUERIES[query](grammar, words)

    return median(repeat(parse_sentences, "gc.enable()", process_time, 3, 1)) / len(sentences)


def _iter_peer_rows(
    name: str, grammar: Grammar, query: str, targets: Sequence[_PeerTarget]
) -> Iterator[Row]:
    for peer, sentences, min_speedup in targets:
        task, target = f"{name}, against {peer}", f"{min_speedup}×"
        if not is_installed(peer):
            yield Row(task, f"{peer} is not installed", target)
            continue
        process = run_parser(peer, grammar, sentences, query.removeprefix("report "))
        peer_durations, peer_answers = zip(*json.loads(process.stdout), strict=True)
        for words, peer_answer in zip(sentences, peer_answers, strict=True):
            answer = _QUERIES[query](grammar, words)
            assert peer_answer is None or math.isclose(peer_answer, answer), (
                task,
                peer_answer,
                answer,
            )
        seconds = _measure_seconds_per_sentence(grammar, sentences, query)
        peer_seconds = mean(peer_durations)
        measured = (
            f"{peer_seconds / seconds:,.1f}×: {seconds * 1e3:.2f} ms against "
            f"{peer_seconds * 1e3:,.1f} ms (n = {len(sentences)})"
        )
        yield Row(task, measured, target, peer_seconds >= min_speedup * seconds)


def _build_agreement_row(task: str, outcomes: Sequence[bool]) -> Row:
    return Row(task, f"{sum(outcomes)} of {len(outcomes)}", "all", all(outcomes))


def _iter_counting_rows(name: str, stem: str, min_marpa_speedup: float) -> Iterator[Row]:
    grammar = load_corpus_grammar(f"nltk/{stem}.cfg")
    cases = list(
        read_sentences(read_corpus_text(f"nltk/{stem}_sentences.txt").splitlines(), grammar)
    )
    outcomes = [parse(grammar, case.words).count == case.expected for case in cases]
    yield _build_agreement_row(f"{name}, counts that match", outcomes)
    seconds = measure_seconds(
        lambda: parse(Grammar(grammar.start, grammar.rules), []), repeat_count=3
    )
    yield Row(f"{name}, building the parser's tables", f"{seconds * 1e3:.0f} ms")
    sentences = [case.words for case in cases if case.expected]
    targets = [
        _PeerTarget("Marpa", sentences, min_marpa_speedup),
        _PeerTarget("genlm-grammar", sentences[::5]),
        _PeerTarget("NLTK", sentences[::5]),
    ]
    yield from _iter_peer_rows(f"{name}, exact count", grammar, "count", targets)


def _iter_treebank_rows() -> Iterator[Row]:
    grammar = load_corpus_grammar("treebank/wsj.pcfg")
    sentences = [
        line.split() for line in read_corpus_text("treebank/wsj_sentences.txt").splitlines()
    ]
    expected_scores = map(float, read_corpus_text("treebank/wsj_viterbi_logprobs.txt").split())
    outcomes = [
        math.isclose(_QUERIES["best"](grammar, words), expected)
        for words, expected in zip(sentences, expected_scores, strict=True)
    ]
    yield _build_agreement_row("Treebank, best scores that match", outcomes)
    targets = [
        _PeerTarget("genlm-grammar", sentences[::10], 600),
        _PeerTarget("NLTK", [min(sentences, key=len)]),
    ]
    yield from _iter_peer_rows("Treebank, best tree", grammar, "best", targets)

    milliseconds = {
        query: 1e3 * _measure_seconds_per_sentence(grammar, sentences, query)
        for query in ("best", "100 best", "total")
    }
    ratio = milliseconds["100 best"] / milliseconds["best"]
    measured = (
        f"{ratio:.1f}× the best tree: {milliseconds['100 best']:.1f} ms (n = {len(sentences)})"
    )
    yield Row("Treebank, 100 best trees", measured, "at most 4×", ratio <= 4)
    peak_bytes = _measure_peak_bytes(grammar, max(sentences, key=len), "total")
    measured = f"{milliseconds['total']:.1f} ms; {peak_bytes / 1e6:.0f} MB on the longest"
    yield Row("Treebank, total probability", measured)


def _iter_long_input_rows() -> Iterator[Row]:
    grammar, sentences = read("S -> S S [0.4] | 'a' [0.6]").grammar, [["a"] * 200]
    targets = [_PeerTarget("genlm-grammar", sentences, 30), _PeerTarget("Marpa", sentences)]
    yield from _iter_peer_rows("`S -> S S | 'a'`, 200 words, best tree", grammar, "best", targets)

    grammar = read(_EXPRESSION_GRAMMAR).grammar
    sentences = [("n + ( n * n + n ) * " * 1000 + "n").split()]
    targets = [_PeerTarget("Marpa", sentences * 5, 12)]
    targets += [_PeerTarget(peer, sentences) for peer in ("genlm-grammar", "NLTK", "Lark")]
    yield from _iter_peer_rows("Expressions, 10,001 tokens, count", grammar, "count", targets)
    name = "Expressions, 10,001 tokens, `skeleta.parse`"
    yield from _iter_peer_rows(f"{name}, count", grammar, "report count", targets[:1])
    count_seconds, tree_seconds, traversal_seconds = (
        _measure_seconds_per_sentence(grammar, sentences * 5, query)
        for query in ("report count", "report tree", "all nodes")
    )
    ratio = tree_seconds / count_seconds
    measured = f"{ratio:.2f}× the count: {tree_seconds * 1e3:.2f} ms"
    yield Row(f"{name}, one tree", measured, "at most 1.5×", ratio <= 1.5)
    task = "Expressions, 10,001 tokens, one tree and a visit to each node"
    yield Row(task, f"{traversal_seconds * 1e3:.1f} ms")


def _measure_unit_cycle() -> Row:
    """The cost is linear if the time per rule at most doubles over a tenfold length."""
    seconds_per_rule, descriptions = [], []
    for length in (2_000, 20_000):
        cycle = "".join(f"A{index} -> A{(index + 1) % length}\n" for index in range(length))
        grammar = read(f"{cycle}A0 -> 'x'").grammar
        parse(grammar, [])  # Builds the tables.
        seconds_per_rule.append(_measure_seconds_per_sentence(grammar, [["x"]], "5 best") / length)
        descriptions.append(f"{length:,}: {seconds_per_rule[-1] * 1e6:.0f} µs")
    is_linear = seconds_per_rule[1] <= 2 * seconds_per_rule[0]
    return Row(
        "5 best trees of a unit cycle, cost per rule", "; ".join(descriptions), "linear", is_linear
    )


def _measure_peak_bytes(grammar: Grammar, words: Sequence[str], query: str) -> int:
    # These take the reusable charts, so that a new one is counted.
    pooled_chart_owners = parse(grammar, []), parse(grammar, [])
    tracemalloc.start()
    _QUERIES[query](grammar, words)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del pooled_chart_owners
    return peak_bytes


def _measure_scaling(name: str, grammar: Grammar, query: str) -> Row:
    """The cost is linear if time and memory per token at most double over a 100-fold length."""
    seconds_per_token, bytes_per_token, descriptions = [], [], []
    for length in (1_000, 10_000, 100_000):
        words = ["x"] * length
        sentences = [words] * (200_000 // length)
        seconds_per_token.append(_measure_seconds_per_sentence(grammar, sentences, query) / length)
        bytes_per_token.append(_measure_peak_bytes(grammar, words, query) / length)
        descriptions.append(
            f"{length:,}: {seconds_per_token[-1] * 1e6:.2f} µs, {bytes_per_token[-1]:.0f} B"
        )
    is_linear = all(costs[-1] <= 2 * costs[0] for costs in (seconds_per_token, bytes_per_token))
    return Row(f"{name}, cost per token", "; ".join(descriptions), "linear", is_linear)


def _iter_process_rows() -> Iterator[Row]:
    """Time `skeleta parse`, which gives each sentence's count, probability and five best trees."""
    arguments_by_name = {
        "one sentence of a sample": [
            SAMPLES_DIRECTORY / "astronomer.pcfg",
            "I saw an astronomer with telescope",
        ],
        "ATIS": _build_batch_arguments("nltk/atis.cfg"),
        "CommandTalk": _build_batch_arguments("nltk/commandtalk.cfg"),
        "the treebank": _build_batch_arguments("treebank/wsj.pcfg"),
    }
    for name, arguments in arguments_by_name.items():
        command = [*SKELETA_COMMAND, "parse", "--format", "json", *arguments]
        warm = run_process(command).require_exit_code(0)
        with TemporaryDirectory() as cache_directory:
            cold = run_process(command, environment={"NUMBA_CACHE_DIR": cache_directory})
        measured = f"{warm}; with an empty kernel cache: {cold.require_exit_code(0)}"
        yield Row(f"`skeleta parse` as a process, {name}", measured)


def _measure_output_budget() -> Row:
    durations = []
    for output_format in ("text", "json", "brackets", "svg", "latex"):
        options = ["--top", 3000, "--budget", 1, "--format", output_format]
        process = run_process([*SKELETA_COMMAND, "parse", "-", "a", *options], stdin="S -> S | 'a'")
        durations.append(process.require_exit_code(0, 3).seconds)
    task = "`parse --top 3000 --budget 1` on `S -> S | 'a'`, slowest of 5 formats"
    return Row(task, f"{max(durations):.2f} s", "1.2 s", max(durations) <= 1.2)


def _build_batch_arguments(name: str) -> list[str | Path]:
    path = get_corpus_path(name)
    return [path, "--sentences", path.with_name(f"{path.stem}_sentences.txt")]
