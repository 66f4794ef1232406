"""Parsing and formatting of weight literals."""

import re
from decimal import MAX_EMAX, MIN_EMIN, Context
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from skeleta.errors import SkeletaError

NLTK_WEIGHT = re.compile(r"\[(?:\d{1,400}\.?\d{0,400}|\.\d{1,400})\]")
"""The only form of weight that NLTK reads."""

_DECIMAL_COMMA = re.compile(r"^([01]?),(?=\d)")
_OVERSIZED_EXPONENT = re.compile(r"[eE][-+]?\d{4}")
_OUTPUT_PRECISION = Context(prec=17, Emin=MIN_EMIN, Emax=MAX_EMAX)


def extract_numeral(text: str) -> str:
    """Return the weight literal `text` without its delimiters and whitespace."""
    return "".join(text.split()).strip("[]();:")


def is_ambiguous_weight(text: str) -> bool:
    """Return whether `text` could also be unquoted terminals, like `( 1 )`, `; 0` and `[0,1]`."""
    return not NLTK_WEIGHT.fullmatch(text) and not any(mark in text for mark in "./eE%")


def parse_weight(text: str) -> Fraction:
    """Return the exact value of a literal such as `[0.5]`, `(1/3)`, `; 1e-05`, `[0,5]` or `[50%]`.

    Raises:
        SkeletaError: `text` is not a non-negative number, or its exponent has over three digits.
    """
    numeral = _DECIMAL_COMMA.sub(r"\1.", extract_numeral(text))
    if _OVERSIZED_EXPONENT.search(numeral):
        raise SkeletaError(f"the exponent of `{numeral}` is too large: use at most three digits")
    try:
        value = Fraction(numeral[:-1]) / 100 if numeral.endswith("%") else Fraction(numeral)
    except ValueError, ZeroDivisionError:
        raise SkeletaError(f"`{numeral}` is not a number: write a weight like `[0.25]`") from None
    if value < 0:
        raise SkeletaError(
            f"the weight `{numeral}` is negative: write a probability, not its logarithm"
        )
    return value


def format_weight(weight: Fraction) -> str:
    """Return `weight` as a decimal of at most 17 significant digits, without an exponent."""
    return _round_ratio(*weight.as_integer_ratio()).text


def is_exact_decimal(weight: Fraction) -> bool:
    """Return whether `format_weight` represents `weight` without rounding."""
    return _round_ratio(*weight.as_integer_ratio()).is_exact


class _RoundedWeight(NamedTuple):
    text: str
    is_exact: bool


@lru_cache(maxsize=4096)  # Most rules of a treebank grammar have one of a few weights.
def _round_ratio(numerator: int, denominator: int) -> _RoundedWeight:
    value = _OUTPUT_PRECISION.divide(numerator, denominator)
    digits = f"{_OUTPUT_PRECISION.normalize(value):f}"
    is_exact = value.as_integer_ratio() == (numerator, denominator)
    return _RoundedWeight(digits if "." in digits else f"{digits}.0", is_exact)
