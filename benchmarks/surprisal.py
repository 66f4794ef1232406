"""Prefix probabilities of treebank sentences, compared with genlm-grammar.

Times are CPU time per sentence, with the prefix grammar built and the kernels compiled. The
peer parses with skeleta's prefix grammar, because a run with its own takes minutes of CPU time.
"""

import json
import math
from collections.abc import Iterator
from statistics import mean, median
from time import process_time
from timeit import repeat

from benchmarks.harness import Row, load_corpus_grammar, read_corpus_text
from benchmarks.peers.parsers import is_installed, run_parser
from skeleta import jit
from skeleta.budget import UNLIMITED
from skeleta.parsing import warm_up
from skeleta.parsing.surprisal import build_prefix_grammar, compute_prefix_probabilities

_PEER = "genlm-grammar"
_MIN_SPEEDUP = 20
_SENTENCE_STRIDE = 10


def iter_rows() -> Iterator[Row]:
    task, target = f"Treebank, prefix probabilities, against {_PEER}", f"{_MIN_SPEEDUP}×"
    if not is_installed(_PEER):
        yield Row(task, f"{_PEER} is not installed", target)
        return
    grammar = load_corpus_grammar("treebank/wsj.pcfg")
    lines = read_corpus_text("treebank/wsj_sentences.txt").splitlines()
    sentences = [line.split() for line in lines[::_SENTENCE_STRIDE]]

    def compute_answers() -> list[float]:
        return [
            compute_prefix_probabilities(grammar, words).log_probabilities[-1]
            for words in sentences
        ]

    warm_up()
    with jit.force_mode("compiled"):
        answers = compute_answers()
        durations = repeat(compute_answers, "gc.enable()", process_time, 3, 1)
    seconds = median(durations) / len(sentences)
    prefix_grammar, _ = build_prefix_grammar(grammar, grammar.start, UNLIMITED)
    process = run_parser(_PEER, prefix_grammar, sentences, "total")
    peer_durations, peer_answers = zip(*json.loads(process.stdout), strict=True)
    for answer, peer_answer in zip(answers, peer_answers, strict=True):
        assert math.isclose(answer, peer_answer, rel_tol=1e-6), (answer, peer_answer)
    peer_seconds = mean(peer_durations)
    measured = (
        f"{peer_seconds / seconds:,.1f}×: {seconds * 1e3:.2f} ms against "
        f"{peer_seconds * 1e3:,.1f} ms (n = {len(sentences)})"
    )
    yield Row(task, measured, target, peer_seconds >= _MIN_SPEEDUP * seconds)
