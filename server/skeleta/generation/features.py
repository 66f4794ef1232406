"""Generate the sentences of a feature grammar from its context-free approximations."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.enumeration import WordSequence, iter_shortest_sentences
from skeleta.generation.sampling import iter_sampled_sentences
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.features import FeatureGrammar
from skeleta.unification.approximation import (
    DEFAULT_MAX_STEPS,
    compute_approximation,
    iter_approximations,
)

_MAX_PREVIEW_STEPS = 2_000
_MAX_PREVIEW_SECONDS = 0.5


def iter_shortest_feature_sentences(
    grammar: FeatureGrammar, start: str, budget: Budget, max_length: int | None
) -> Iterator[WordSequence]:
    """Yield each sentence of `start` once, in order of length."""
    finished_length: float = -1
    for approximation in iter_approximations(grammar, start, budget):
        length = min(approximation.length, math.inf if max_length is None else max_length)
        limit = None if length == math.inf else int(length)
        for words in iter_shortest_sentences(
            approximation.grammar, start, budget, max_length=limit
        ):
            if len(words) > finished_length:
                yield words
        if length == max_length:
            return
        finished_length = length


def list_shortest_feature_sentences(
    grammar: FeatureGrammar, start: str, max_count: int, max_length: int
) -> list[WordSequence]:
    """Return up to `max_count` short sentences of `start`, or fewer if they take long to find."""
    with suppress(OutOfBudgetError, LimitError):
        budget = Budget(_MAX_PREVIEW_SECONDS)
        instance, _ = compute_approximation(grammar, start, _MAX_PREVIEW_STEPS, budget)
        return list(islice(iter_shortest_sentences(instance, max_length=max_length), max_count))
    return []


def iter_sampled_feature_sentences(
    grammar: FeatureGrammar, seed: int, start: str, budget: Budget, max_length: int | None
) -> Iterator[WordSequence]:
    """Yield random sentences of `start`.

    A grammar that cannot be instantiated completely is sampled from a subset of its sentences:
    those whose categories all occur in short phrases.
    """
    instance, length = compute_approximation(grammar, start, DEFAULT_MAX_STEPS, budget)
    if length < math.inf and start not in compute_productive(instance):
        for instance, length in iter_approximations(grammar, start, budget):
            is_long_enough = max_length is not None and length >= max_length
            if is_long_enough or start in compute_productive(instance):
                break
    yield from iter_sampled_sentences(instance, seed, start, budget, max_length=max_length)
