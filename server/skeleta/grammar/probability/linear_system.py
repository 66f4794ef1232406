"""Compute the least solution of x = Mx + b, for a sparse M and a b without negative entries.

I - M is a nonsingular M-matrix exactly when the spectral radius of M is below 1. Then elimination
needs no numerical pivoting and every pivot is positive (Berman and Plemmons 1979, chapter 6).
"""

import operator
from collections.abc import Mapping
from decimal import Decimal

lazy import numpy as np

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar.probability.elimination import Semiring, eliminate_variables

_MAX_FILL_IN = 30_000
"""The number of entries that elimination may add or update, beyond those that it removes."""

_MAX_NEUMANN_TERMS = 2_000


class _DivergenceError(Exception):
    """The spectral radius of M is at least 1."""


def solve_linear_system[Variable: (str, int), Number: (float, Decimal)](
    matrix: Mapping[Variable, Mapping[Variable, Number]],
    constants: Mapping[Variable, Number],
    budget: Budget = UNLIMITED,
) -> dict[Variable, Number] | None:
    """Solve x = Mx + b by sparse elimination.

    A subsystem so dense that eliminating it would take cubic time is summed as a Neumann series
    instead, in floats.

    Args:
        matrix: M, as `matrix[row][column]`. Every column must have a row.
        constants: b, with an entry for every row.
        budget: The time limit.

    Returns:
        x, or `None` if the spectral radius of M is at least 1.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    rows = {variable: dict(row) for variable, row in matrix.items()}
    solution = dict(constants)
    semiring: Semiring[Number] = Semiring(operator.add, operator.mul, _multiply_by_star)
    pivots = []
    try:
        for pivot in eliminate_variables(rows, semiring, budget, max_fill_in=_MAX_FILL_IN):
            variable, loop, _, column = pivot
            if loop is not None:
                solution[variable] = _multiply_by_star(solution[variable], loop)
            for target, factor in column.items():
                solution[target] += factor * solution[variable]
            pivots.append(pivot)
        if rows:
            for variable, value in _sum_neumann_series(rows, solution, budget).items():
                number_type = type(solution[variable])
                solution[variable] = number_type(value)
    except _DivergenceError:
        return None

    for variable, _, row, _ in reversed(pivots):
        solution[variable] += sum([entry * solution[source] for source, entry in row.items()])
    return solution


def _multiply_by_star[Number: (float, Decimal)](value: Number, loop: Number) -> Number:
    if loop >= 1:
        raise _DivergenceError
    return value / (1 - loop)


def _sum_neumann_series[Variable, Number: (float, Decimal)](
    rows: Mapping[Variable, Mapping[Variable, Number]],
    constants: Mapping[Variable, Number],
    budget: Budget,
) -> dict[Variable, float]:
    """Approximate b + Mb + M²b + … from below.

    The smallest and the largest ratio between successive terms bound the spectral radius (the
    Collatz–Wielandt bounds), and with it the remainder of the series. The iteration uses (M + I)/2
    and b/2, which has the same solution and makes the two bounds converge.

    Raises:
        _DivergenceError: The lower bound reached 1, or a term overflowed.
    """
    indices = {variable: index for index, variable in enumerate(rows)}
    row_indices = np.repeat(np.arange(len(rows)), [len(row) for row in rows.values()])
    column_indices = np.array([indices[name] for row in rows.values() for name in row], dtype=int)
    entries = np.array([float(entry) for row in rows.values() for entry in row.values()])

    term = np.array([float(constants[variable]) for variable in rows]) / 2
    total = np.zeros(len(rows))
    min_ratio = 0.0
    for _ in range(_MAX_NEUMANN_TERMS):
        budget.raise_if_expired()
        total += term
        product = np.bincount(row_indices, entries * term[column_indices], len(rows))
        next_term = (term + product) / 2
        is_positive = term > 0
        ratios = next_term[is_positive] / term[is_positive]
        term = next_term
        if not is_positive.any():
            break
        min_ratio, max_ratio = ratios.min(), ratios.max()
        if min_ratio >= 1 or not np.isfinite(max_ratio):
            raise _DivergenceError
        has_converged = (
            max_ratio - min_ratio <= 1e-14 or (term <= 1e-16 * (1 - max_ratio) * total).all()
        )
        # The bounds do not cover a variable that has only just become positive.
        if has_converged and not term[~is_positive].any():
            break
    remainder = term / (1 - min_ratio)
    return dict(zip(rows, (total + remainder).tolist(), strict=True))
