"""Start-up: commands and the language server, as processes.

Times are medians of five runs, in units of N: the time of a process that imports NLTK and parses
one sentence with the same grammar of 20 rules.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from time import perf_counter

from benchmarks.harness import SAMPLES_DIRECTORY, Row, get_corpus_path, read_corpus_text
from benchmarks.processes import SKELETA_COMMAND, run_process
from benchmarks.synthetic import generate_grammar_text
from skeleta.parsing import warm_up
from skeleta.syntax import read
from tests.lsp.editor import LspClient

_REPEAT_COUNT = 5
_NLTK_LOAD_SCRIPT = (
    "import nltk, sys; grammar_class = nltk.PCFG if sys.argv[1].endswith('.pcfg') else nltk.CFG;"
    "grammar = grammar_class.fromstring(open(sys.argv[1], encoding='utf-8').read())"
)
_NLTK_PARSE_SCRIPT = (
    f"{_NLTK_LOAD_SCRIPT}; next(nltk.ChartParser(grammar).parse(sys.argv[2].split()))"
)


def iter_rows() -> Iterator[Row]:
    yield _measure_samples()
    text = generate_grammar_text(20)
    sentence = read(text).examples[0].sentence
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "small.cfg")
        path.write_text(text, "utf-8")
        nltk_seconds = _measure_command(sys.executable, "-c", _NLTK_PARSE_SCRIPT, path, sentence)

        def build_row(task: str, seconds: float, max_ratio: float) -> Row:
            ratio = seconds / nltk_seconds
            measured = f"{seconds * 1000:.0f} ms = {ratio:.2f} N"
            return Row(task, measured, f"{max_ratio:g} N", ratio <= max_ratio)

        yield Row("N", f"{nltk_seconds * 1000:.0f} ms")
        yield build_row(
            "`skeleta --version`", _measure_command(*SKELETA_COMMAND, "--version"), 0.15
        )
        options = {
            "check": [],
            "parse": [sentence],
            "minimize": [],
            "ambiguity": [],
            "format": ["--check"],
            "info": [],
            "compare": [path],
            "conflicts": [],
            "generate": [],
            "diagram": [],
        }
        for command, arguments in options.items():
            seconds = _measure_command(*SKELETA_COMMAND, command, path, *arguments)
            yield build_row(f"`skeleta {command}` on 20 rules", seconds, 0.35)
    seconds = median(_measure_server_start(text) for _ in range(_REPEAT_COUNT))
    yield build_row("Server start to first diagnostics", seconds, 1)
    yield build_row("`skeleta parse` on one treebank sentence", _measure_treebank_sentence(), 1.5)


def _measure_samples() -> Row:
    paths = [
        path for path in sorted(SAMPLES_DIRECTORY.iterdir()) if path.suffix in (".cfg", ".pcfg")
    ]
    durations = [
        (
            _measure_command(*SKELETA_COMMAND, "check", path),
            _measure_command(sys.executable, "-c", _NLTK_LOAD_SCRIPT, path),
        )
        for path in paths
    ]
    seconds, nltk_seconds = max(durations, key=lambda pair: pair[0] / pair[1])
    return Row(
        f"`skeleta check`, worst of {len(durations)} samples",
        f"{seconds:.2f} s; NLTK loads it in {nltk_seconds:.2f} s",
        "less than NLTK",
        seconds < nltk_seconds,
    )


def _measure_treebank_sentence() -> float:
    """Return the median time for the first sentences, each in a process, with kernels cached."""
    warm_up()
    path = get_corpus_path("treebank/wsj.pcfg")
    sentences = read_corpus_text("treebank/wsj_sentences.txt").splitlines()[:_REPEAT_COUNT]
    results = (run_process([*SKELETA_COMMAND, "parse", path, sentence]) for sentence in sentences)
    return median(result.require_exit_code(0).seconds for result in results)


def _measure_command(*command: object) -> float:
    results = (run_process(command).require_exit_code(0, 1) for _ in range(_REPEAT_COUNT))
    return median(result.seconds for result in results)


def _measure_server_start(text: str) -> float:
    start_time = perf_counter()
    with LspClient() as client:
        client.open_document(text).wait_for_diagnostics()
        return perf_counter() - start_time
