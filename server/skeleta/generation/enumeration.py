"""Enumerate a grammar's distinct sentences in order of length.

Each sequence of symbols has a lazy stream of its distinct yields. The stream merges, for each of
its right-hand sides, the product of the streams of the two halves (Huang and Chiang 2005,
Algorithm 3). Without ε-rules and unit rules, both halves of a yield are shorter than the yield, so
no stream depends on its own next element.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from heapq import heapify, heappop, heappush, heapreplace
from itertools import count, islice
from typing import Any

from skeleta.budget import UNLIMITED, Budget
from skeleta.generation.rope import RopeFactory
from skeleta.grammar import Grammar, Rhs, Terminal
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.transform.epsilon_removal import remove_epsilon_rules
from skeleta.grammar.transform.error_rules import disable_error_rules
from skeleta.limits import MAX_SENTENCE_LENGTH
lazy from skeleta.generation.features import (
    iter_shortest_feature_sentences,
    list_shortest_feature_sentences,
)

type WordSequence = tuple[str, ...]

_MAX_TUPLE_LENGTH = 64
"""A longer yield is a `Rope`, because the total length of all yields can be exponential."""

_STEPS_PER_POLL = 64


def iter_shortest_sentences(
    grammar: Grammar,
    start: str | None = None,
    budget: Budget = UNLIMITED,
    *,
    max_length: int | None = None,
) -> Iterator[WordSequence]:
    """Yield each sentence of `grammar` once, in order of length.

    Args:
        start: The start symbol. The default is that of `grammar`.
        max_length: The maximum number of words. Without it, the iterator may be infinite.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The next sentence exceeds `MAX_SENTENCE_LENGTH`.
    """
    if is_feature_grammar(grammar):
        yield from iter_shortest_feature_sentences(
            grammar, start or grammar.start, budget, max_length
        )
        return
    grammar, start = disable_error_rules(grammar), start or grammar.start
    if start in compute_nullable(grammar):
        yield ()
    enumerator = _YieldEnumerator(remove_epsilon_rules(grammar), budget)
    yield from enumerator.iter_yields(start, math.inf if max_length is None else max_length)


def list_shortest_sentences(
    grammar: Grammar, symbol: str, max_count: int = 5, max_length: int = 20
) -> list[WordSequence]:
    """Return the first `max_count` yields of `symbol` that have at most `max_length` words.

    Only the first call for a grammar takes time proportional to its size.
    """
    if is_feature_grammar(grammar):
        return list_shortest_feature_sentences(grammar, symbol, max_count, max_length)
    return list(islice(iter_shortest_sentences(grammar, symbol, max_length=max_length), max_count))


@dataclass(slots=True, repr=False)
class _Product:
    """The concatenations of the yields of the two halves of `symbols`."""

    symbols: Rhs
    halves: tuple[_YieldStream, _YieldStream] | None = None
    """The streams of the halves, from their first use."""


type _YieldCandidate = tuple[int, int, _Product, int, int]
"""A lower bound on the length, a tie breaker, a product, and the rank of the yield of each half.

It is a plain tuple because constructing a named one would double the time per sentence.
"""


@dataclass(slots=True, repr=False)
class _YieldStream:
    yields: list[Any]
    """The distinct yields computed so far, in order of length: tuples of words, and then ropes."""
    lengths: list[int]
    candidates: list[_YieldCandidate]
    """A heap."""
    yield_set: set[object] = field(default_factory=set)


class _YieldEnumerator:
    """The streams of a grammar without ε-rules. Each is created on first use."""

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._grammar = grammar
        self._budget = budget
        self._shortest_yields = compute_shortest_yields(grammar)
        self._tie_breakers = count()
        self._streams: dict[Rhs, _YieldStream] = {(): _YieldStream([()], [0], [])}

    def iter_yields(self, nonterminal: str, max_length: float) -> Iterator[WordSequence]:
        """Yield the distinct yields of `nonterminal` that have at most `max_length` words."""
        tie_breakers, concatenate_ropes = self._tie_breakers, RopeFactory().concatenate_parts
        root = stream = self._get_stream((nonterminal,))
        blocked_streams: list[_YieldStream] = []  # Each waits for one yield of its successor.
        for step in count():
            if not step % _STEPS_PER_POLL:
                self._budget.raise_if_expired()
            if not (heap := stream.candidates):
                if stream is root:
                    return
                stream = blocked_streams.pop()
                continue
            min_length, tie_breaker, product, left_rank, right_rank = heap[0]
            left, right = product.halves or self._resolve_halves(product)
            if left_rank == len(left.yields) or right_rank == len(right.yields):
                dependency = left if left_rank == len(left.yields) else right
                if dependency.candidates:
                    blocked_streams.append(stream)
                    stream = dependency
                else:
                    heappop(heap)
                continue
            length = left.lengths[left_rank] + right.lengths[right_rank]
            if length > min_length:  # Requeue the candidate with its exact length.
                heapreplace(heap, (length, tie_breaker, product, left_rank, right_rank))
                continue

            # These successors generate each pair of ranks once.
            if right.candidates or right_rank + 1 < len(right.yields):
                heapreplace(heap, (length, next(tie_breakers), product, left_rank, right_rank + 1))
            else:
                heappop(heap)
            if not right_rank:
                heappush(heap, (length, next(tie_breakers), product, left_rank + 1, 0))

            prefix, suffix = left.yields[left_rank], right.yields[right_rank]
            is_tuple = length <= _MAX_TUPLE_LENGTH
            words: Any = prefix + suffix if is_tuple else concatenate_ropes(prefix, suffix)
            stream.yield_set.add(words)
            if len(stream.yield_set) == len(stream.yields):
                continue
            stream.yields.append(words)
            stream.lengths.append(length)
            if stream is not root:
                stream = blocked_streams.pop()
            elif length > max_length:
                return
            elif is_tuple:
                yield words
            else:
                self._budget.raise_if_expired()
                MAX_SENTENCE_LENGTH.check_size(length)
                yield words.flatten_words()

    def _resolve_halves(self, product: _Product) -> tuple[_YieldStream, _YieldStream]:
        self._budget.raise_if_expired()
        symbols, middle = product.symbols, len(product.symbols) // 2
        product.halves = self._get_stream(symbols[:middle]), self._get_stream(symbols[middle:])
        return product.halves

    def _get_stream(self, symbols: Rhs) -> _YieldStream:
        if (stream := self._streams.get(symbols)) is None:
            if len(symbols) == 1 and isinstance(symbols[0], Terminal):
                stream = _YieldStream([(symbols[0].word,)], [1], [])
            else:
                stream = _YieldStream([], [], list(self._iter_initial_candidates(symbols)))
                heapify(stream.candidates)
            self._streams[symbols] = stream
        return stream

    def _iter_initial_candidates(self, root_symbols: Rhs) -> Iterator[_YieldCandidate]:
        """Yield a candidate for each productive sequence in the unit closure of `root_symbols`."""
        rules, rule_indices_by_lhs = self._grammar.rules, self._grammar.rule_indices_by_lhs
        queue, visited = [root_symbols], {root_symbols}
        for symbols in queue:
            if len(symbols) == 1 and isinstance(symbols[0], str):
                for rule_index in rule_indices_by_lhs.get(symbols[0], ()):
                    if (rhs := rules[rule_index].rhs) not in visited:
                        visited.add(rhs)
                        queue.append(rhs)
            elif min_length := self._compute_min_length(symbols):
                yield min_length, next(self._tie_breakers), _Product(symbols), 0, 0

    def _compute_min_length(self, symbols: Rhs) -> int | None:
        """Return the length of the shortest yield of `symbols`, or None if there is no yield."""
        length = 0
        for symbol in symbols:
            if isinstance(symbol, Terminal):
                length += 1
            elif shortest_yield := self._shortest_yields.get(symbol):
                length += shortest_yield.length
            else:
                return None
        return length
