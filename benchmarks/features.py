"""The Alvey feature grammar beside NLTK's `FeatureChartParser`, in CPU time.

skeleta parses every sentence once, starting without any memoized unification. NLTK parses every
tenth of the 129 shorter sentences, and the ratio compares the mean times per sentence.
"""

from collections.abc import Callable, Iterator, Sequence
from time import process_time

lazy import nltk

from benchmarks.harness import Row, read_corpus_text
from skeleta.gc_tuning import raise_gc_threshold
from skeleta.grammar import Grammar
from skeleta.parsing import parse
from skeleta.syntax import SourceInfo, read_source_file

_SHORT_SENTENCE_COUNT = 129
_PEER_STRIDE = 10
_MIN_PARSING_RATIO = 50
_MIN_LOADING_RATIO = 2

type _Case = tuple[int, list[str]]
"""The published number of trees, and the words."""


def iter_rows() -> Iterator[Row]:
    text = read_corpus_text("features/alvey.fcfg")
    lines = read_corpus_text("features/alvey_sentences.txt").splitlines()
    fields = [line.split(":") for line in lines if line[:1].isdigit()]
    cases = [(int(count), sentence.split()) for count, sentence in fields]
    short_cases, long_cases = cases[:_SHORT_SENTENCE_COUNT], cases[_SHORT_SENTENCE_COUNT:]

    load_with_nltk = nltk.grammar.FeatureGrammar.fromstring
    peer_grammar, peer_seconds = _measure_cpu(lambda: load_with_nltk(text))
    grammar, seconds = _measure_cpu(lambda: _load_grammar(text))
    yield _build_ratio_row("Alvey, loading", seconds, peer_seconds, _MIN_LOADING_RATIO)

    match_count, seconds = _measure_cpu(lambda: _count_matches(grammar, short_cases))
    yield Row(
        "Alvey, shorter sentences with the published count",
        f"{match_count} of {len(short_cases)}",
        "all",
        match_count == len(short_cases),
    )
    parser = nltk.FeatureChartParser(peer_grammar, max_time=None)
    peer_cases = short_cases[::_PEER_STRIDE]
    _, peer_seconds = _measure_cpu(lambda: [list(parser.parse(words)) for _, words in peer_cases])
    yield _build_ratio_row(
        "Alvey, exact count of a shorter sentence",
        seconds / len(short_cases),
        peer_seconds / len(peer_cases),
        _MIN_PARSING_RATIO,
    )
    match_count, seconds = _measure_cpu(lambda: _count_matches(grammar, long_cases))
    yield Row(
        "Alvey, longer sentences with the published count",
        f"{match_count} of {len(long_cases)}, at {1000 * seconds / len(long_cases):.0f} ms each",
    )


@raise_gc_threshold()
def _load_grammar(text: str) -> Grammar:
    return read_source_file(text, SourceInfo(notation="features")).get_document().grammar


@raise_gc_threshold()
def _count_matches(grammar: Grammar, cases: Sequence[_Case]) -> int:
    return sum(parse(grammar, words).count == expected_count for expected_count, words in cases)


def _measure_cpu[T](function: Callable[[], T]) -> tuple[T, float]:
    start_time = process_time()
    return function(), process_time() - start_time


def _build_ratio_row(task: str, seconds: float, peer_seconds: float, min_ratio: int) -> Row:
    ratio = peer_seconds / seconds
    measured = f"{ratio:.1f}×: {1000 * seconds:,.1f} ms against {1000 * peer_seconds:,.0f} ms"
    return Row(f"{task}, beside NLTK", measured, f"{min_ratio}×", ratio >= min_ratio)
