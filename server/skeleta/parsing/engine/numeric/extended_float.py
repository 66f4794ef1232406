"""Floats with an extended exponent range: `mantissa * 2 ** (256 * exponent)`.

They do not underflow or overflow. Unlike logarithms, they add as fast as floats, and integers below
2^53 stay exact. A mantissa is 0, or between about 2^-256 and 2^256. Infinity has an infinite
exponent.
"""

import math
from array import array
from collections.abc import Iterable
from typing import Final, NamedTuple

from skeleta import jit
from skeleta.parsing.engine.numeric.arrays import FloatArray, make_float_array

_BASE: Final = 2.0**256
_INVERSE_BASE: Final = 2.0**-256
_LOG_BASE = math.log(_BASE)


class ExtendedFloatArray(NamedTuple):
    """Non-negative extended floats, as parallel arrays."""

    mantissa: FloatArray
    exponent: FloatArray

    def get_log(self, index: int) -> float:
        """Return the natural logarithm of the number at `index`."""
        mantissa = self.mantissa[index]
        return math.log(mantissa) + self.exponent[index] * _LOG_BASE if mantissa else -math.inf


def make_extended_array(length: int, value: float = 0.0) -> ExtendedFloatArray:
    return ExtendedFloatArray(make_float_array(length, value), make_float_array(length))


def exponentiate_logs(logs: Iterable[float]) -> ExtendedFloatArray:
    """Return the numbers whose natural logarithms are `logs`."""
    numbers = ExtendedFloatArray(array("d"), array("d"))
    for log in logs:
        if log == -math.inf:
            mantissa, exponent = 0.0, 0.0
        elif log == math.inf:
            mantissa, exponent = 1.0, math.inf
        else:
            remainder = math.fmod(log, _LOG_BASE)
            mantissa, exponent = math.exp(remainder), round((log - remainder) / _LOG_BASE)
        numbers.mantissa.append(mantissa)
        numbers.exponent.append(exponent)
    return numbers


@jit.helper
def normalize_mantissa(mantissa: float, exponent: float) -> tuple[float, float]:
    """Return the same number with a mantissa of 0, or between 2^-256 and 2^256."""
    while 0 < mantissa < _INVERSE_BASE:
        mantissa, exponent = mantissa * _BASE, exponent - 1
    while mantissa > _BASE:
        mantissa, exponent = mantissa * _INVERSE_BASE, exponent + 1
    return mantissa, exponent


@jit.helper
def add_term(sums: ExtendedFloatArray, index: int, mantissa: float, exponent: float) -> None:
    """Add a number to `sums[index]`. Its `mantissa` may be a product of three mantissas."""
    if not _INVERSE_BASE <= mantissa <= _BASE:
        if mantissa == 0:
            return
        mantissa, exponent = normalize_mantissa(mantissa, exponent)
    sum_exponent = sums.exponent[index]
    if exponent == sum_exponent:
        sums.mantissa[index] += mantissa
    elif sums.mantissa[index] == 0:
        sums.mantissa[index], sums.exponent[index] = mantissa, exponent
    elif exponent < sum_exponent:
        sums.mantissa[index] += _scale_down(mantissa, sum_exponent - exponent)
    else:
        sums.mantissa[index] = mantissa + _scale_down(sums.mantissa[index], exponent - sum_exponent)
        sums.exponent[index] = exponent


@jit.helper
def add_product(
    sums: ExtendedFloatArray,
    index: int,
    a: ExtendedFloatArray,
    i: int,
    b: ExtendedFloatArray,
    j: int,
    c: ExtendedFloatArray,
    k: int,
) -> None:
    """Compute `sums[index] += a[i] * b[j] * c[k]`."""
    exponent = a.exponent[i] + b.exponent[j] + c.exponent[k]
    add_term(sums, index, a.mantissa[i] * b.mantissa[j] * c.mantissa[k], exponent)


@jit.helper
def _scale_down(mantissa: float, exponent_difference: float) -> float:
    """Return `mantissa / _BASE ** exponent_difference`, or 0 if that is negligible in a sum."""
    if exponent_difference > 2:
        return 0.0
    if exponent_difference == 1:
        return mantissa * _INVERSE_BASE
    return mantissa * _INVERSE_BASE * _INVERSE_BASE
