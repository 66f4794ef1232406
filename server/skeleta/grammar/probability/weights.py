"""Test whether rule weights sum to 1, and scale them so that they do.

The tests use floats, because `Fraction` arithmetic is too slow to run on every keystroke.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from operator import add

from skeleta.grammar.cache import cache_per_nonterminal, get_rules
from skeleta.grammar.model import Grammar, Rule

ROUNDING_TOLERANCE = 1e-12
"""A sum or a spectral radius this close to 1 is treated as 1, to allow for rounded weights."""

_NLTK_TOLERANCE = 0.01
"""The value of `nltk.PCFG.EPSILON`."""


def convert_to_float(weight: Fraction | None) -> float:
    """Return the float nearest to `weight`: NaN for `None`, and infinity on overflow."""
    if weight is None:
        return math.nan
    numerator, denominator = weight.as_integer_ratio()
    try:
        return numerator / denominator
    except OverflowError:
        return math.inf


def compute_float_weights(grammar: Grammar) -> Mapping[str, Sequence[float]]:
    """Return the rule weights of each nonterminal, or an empty mapping if no rule has a weight."""
    if not any(_has_any_weight(grammar).values()):
        return {}
    return _convert_weights_to_floats(grammar)


def is_normalized(grammar: Grammar, name: str) -> bool:
    """Return whether all rules of `name` have weights, which sum to 1 up to rounding."""
    # Clamping prevents an overflow in `fsum`. It preserves NaN, which fails the comparison.
    weights = [min(convert_to_float(rule.weight), 2) for rule in get_rules(grammar, name)]
    return abs(math.fsum(weights) - 1) <= ROUNDING_TOLERANCE


def is_nltk_distribution(weights: Sequence[float]) -> bool:
    """Return whether NLTK accepts `weights` as the probabilities of one nonterminal."""
    # NLTK adds from left to right. The built-in `sum` compensates for rounding and can differ.
    total = reduce(add, weights)
    return 1 - _NLTK_TOLERANCE < total < 1 + _NLTK_TOLERANCE and max(weights) <= 1


def find_unnormalized_nonterminals(grammar: Grammar) -> list[str]:
    """Return the nonterminals whose weights NLTK rejects; none unless `grammar.is_weighted`."""
    if not grammar.is_weighted:
        return []
    weights_by_lhs = compute_float_weights(grammar)
    return [name for name, weights in weights_by_lhs.items() if not is_nltk_distribution(weights)]


def normalize_weights(weights: Sequence[Fraction]) -> list[Fraction]:
    """Scale `weights` to sum to exactly 1. Weights that are all 0 are returned unchanged."""
    # Training calls this for every nonterminal, and integers add far faster than fractions.
    ratios = [weight.as_integer_ratio() for weight in weights]
    denominator = math.lcm(*{ratio[1] for ratio in ratios})
    numerators = [numerator * (denominator // divisor) for numerator, divisor in ratios]
    total = sum(numerators)
    if total in (0, denominator):
        return list(weights)
    fractions = {numerator: Fraction(numerator, total) for numerator in set(numerators)}
    return [fractions[numerator] for numerator in numerators]


def build_distribution(weights: Sequence[Fraction | None]) -> list[Fraction]:
    """Return probabilities that sum to 1, in the proportions of the non-empty list `weights`.

    Missing weights share equally what the others leave of 1. If nothing is left, each counts as
    the mean of the others. Weights that are all 0 give the uniform distribution.
    """
    given_weights = [weight for weight in weights if weight is not None]
    given_total = sum(given_weights, Fraction(0))
    missing_count = len(weights) - len(given_weights)
    if not missing_count and not given_total:
        return [Fraction(1, len(weights))] * len(weights)
    if missing_count and given_total < 1:
        default_weight = (1 - given_total) / missing_count
    else:
        default_weight = given_total / len(given_weights)
    return normalize_weights([default_weight if weight is None else weight for weight in weights])


@cache_per_nonterminal
def _has_any_weight(rules: Sequence[Rule]) -> bool:
    return any(rule.weight is not None for rule in rules)


@cache_per_nonterminal
def _convert_weights_to_floats(rules: Sequence[Rule]) -> Sequence[float]:
    return [convert_to_float(rule.weight) for rule in rules]
