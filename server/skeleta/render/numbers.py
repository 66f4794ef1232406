"""Formatting of probabilities, percentages and counts of any magnitude."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal

from skeleta.text.messages import format_count

MIN_ROUNDED_COUNT = 10**21
"""The smallest count that messages round."""

_MAX_FIXED_POINT_LOG = math.log(1e6)
_MAX_SCIENTIFIC_DIGITS = 6


def format_probability(log_probability: float, significant_digits: int = 9) -> str:
    """Return `exp(log_probability)` without underflow: "0.000334884375", "9.999e-357".

    Values outside 1e-6 to 1e6 are in scientific notation, with at most six significant digits.
    """
    is_fixed_point = abs(log_probability) < _MAX_FIXED_POINT_LOG or log_probability == -math.inf
    if not is_fixed_point:
        significant_digits = min(significant_digits, _MAX_SCIENTIFIC_DIGITS)
    context = Context(prec=significant_digits, Emin=MIN_EMIN, Emax=MAX_EMAX)
    probability = context.normalize(context.exp(Decimal(log_probability)))
    return format(probability, "f" if is_fixed_point else "e")


def format_percentage(share: float) -> str:
    """Return a fraction as "60%" or "33.3%". Only 1 gives "100%", and only 0 gives "0%"."""
    if 0 < share < 0.001:
        return "<0.1%"
    if 0.999 < share < 1 - 1e-9:
        return ">99.9%"
    return f"{round(100 * share, 1):g}%"


def format_exact_count(count: int | float) -> str:
    """Return every digit of `count`, or "infinite"."""
    # `str` rejects an integer of more than 4,300 digits, and `Decimal` does not.
    return "infinite" if count == math.inf else f"{Decimal(count):f}"


def format_tree_count(count: int | float) -> str:
    """Return "2 trees", "about 1.29e+116 trees" or "infinitely many trees"."""
    if count == math.inf:
        return "infinitely many trees"
    if count >= MIN_ROUNDED_COUNT:
        return f"about {Decimal(count):.2e} trees"
    return format_count(int(count), "tree")
