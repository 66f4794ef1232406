"""Arithmetic on natural logarithms of weights, and sums over cycles in that arithmetic.

`-math.inf` represents the weight 0, and `math.inf` a sum that diverges.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar.probability.elimination import Semiring, eliminate_variables
from skeleta.grammar.probability.weights import ROUNDING_TOLERANCE


def multiply_logs(first: float, second: float) -> float:
    """Return the logarithm of the product. 0 · ∞ is 0, since every term of that sum is 0."""
    if first == -math.inf or second == -math.inf:
        return -math.inf
    return first + second


def add_logs(first: float, second: float) -> float:
    """Return the logarithm of the sum."""
    low, high = (first, second) if first <= second else (second, first)
    if low == -math.inf or high == math.inf:
        return high
    return high + math.log1p(math.exp(low - high))


def _multiply_by_log_star(value: float, loop: float) -> float:
    log_star = math.inf if loop > -ROUNDING_TOLERANCE else -math.log(-math.expm1(loop))
    return multiply_logs(value, log_star)


_LOG_SEMIRING = Semiring(add_logs, multiply_logs, _multiply_by_log_star)


class RowOperation(NamedTuple):
    """The update `x[target] += exp(log_weight) * x[source]`."""

    source: int
    target: int
    log_weight: float


def compute_row_operations(
    log_weights: Mapping[tuple[int, int], float], budget: Budget
) -> list[RowOperation]:
    """Return updates that turn any vector b into the least solution of x = Mx + b.

    Args:
        log_weights: The logarithms of the entries of M, by (source, target).
        budget: The time limit.

    Returns:
        The updates in the order in which to apply them. A cycle that diverges gives an infinite
        weight, which affects only the variables that the cycle reaches.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    rows: dict[int, dict[int, float]] = {}
    for (source, target), log_weight in log_weights.items():
        rows.setdefault(source, {})
        rows.setdefault(target, {})[source] = log_weight

    forward_operations = []
    backward_operations = []
    for variable, loop, row, column in eliminate_variables(rows, _LOG_SEMIRING, budget):
        if loop is not None:
            log_weight = _multiply_by_log_star(loop, loop)
            forward_operations.append(RowOperation(variable, variable, log_weight))
        for target, log_weight in column.items():
            forward_operations.append(RowOperation(variable, target, log_weight))
        for source, log_weight in row.items():
            backward_operations.append(RowOperation(source, variable, log_weight))
    return forward_operations + backward_operations[::-1]
