"""Training on trees and generation, beside NLTK.

Times are CPU times, as the best of three runs with the default garbage collector settings. The
trees are seeded samples of the treebank grammar. Training goes from their bracketed text to a
weighted grammar: for NLTK, `Tree.fromstring`, `productions` and `induce_pcfg`. skeleta also removes
annotations and writes the grammar's text. Generation starts from the grammar's text. NLTK's
`generate` lists derivations up to a depth, in no order of length and with repeated sentences.
"""

from collections.abc import Iterator
from functools import partial
from itertools import islice

import nltk
from nltk.parse.generate import generate

import skeleta
from benchmarks.harness import (
    SAMPLES_DIRECTORY,
    Row,
    load_corpus_grammar,
    measure_cpu_seconds,
    read_corpus_text,
)
from benchmarks.synthetic import iter_sampled_trees
from skeleta.syntax import read

_TREE_COUNT = 3_000
_SENTENCE_COUNT = 10_000
_MIN_SPEEDUP = 3


def iter_rows() -> Iterator[Row]:
    yield _measure_training()
    for name, depth in ("english.cfg", 6), ("astronomer.pcfg", 8):
        yield _measure_generation(name, (SAMPLES_DIRECTORY / name).read_text("utf-8"), depth)
    yield _measure_generation("CommandTalk", read_corpus_text("nltk/commandtalk.cfg"), 8)


def _build_speedup_row(task: str, seconds: float, nltk_seconds: float) -> Row:
    speedup = nltk_seconds / seconds
    measured = f"{speedup:.1f}×: {seconds * 1000:,.0f} ms against {nltk_seconds * 1000:,.0f} ms"
    return Row(f"{task}, against NLTK", measured, f"{_MIN_SPEEDUP}×", speedup >= _MIN_SPEEDUP)


def _measure_training() -> Row:
    trees = iter_sampled_trees(load_corpus_grammar("treebank/wsj.pcfg"))
    lines = [str(tree) for tree in islice(trees, _TREE_COUNT)]
    text = "\n".join(lines)

    def induce_with_nltk() -> nltk.PCFG:
        rules = [rule for line in lines for rule in nltk.Tree.fromstring(line).productions()]
        return nltk.induce_pcfg(rules[0].lhs(), rules)

    seconds = measure_cpu_seconds(partial(skeleta.train, trees=text))
    task = f"`train` on {_TREE_COUNT:,} trees"
    return _build_speedup_row(task, seconds, measure_cpu_seconds(induce_with_nltk))


def _measure_generation(name: str, text: str, depth: int) -> Row:
    def generate_with_skeleta() -> None:
        sentences = list(islice(skeleta.generate(read(text).grammar), _SENTENCE_COUNT))
        assert len(sentences) == _SENTENCE_COUNT

    def generate_with_nltk() -> None:
        grammar = (nltk.PCFG if name.endswith(".pcfg") else nltk.CFG).fromstring(text)
        assert len(list(generate(grammar, depth=depth, n=_SENTENCE_COUNT))) == _SENTENCE_COUNT

    return _build_speedup_row(
        f"`generate` {_SENTENCE_COUNT:,} sentences of {name}",
        measure_cpu_seconds(generate_with_skeleta),
        measure_cpu_seconds(generate_with_nltk),
    )
