"""Sparse Gaussian elimination for x = Mx + b, generic over the arithmetic.

M has no negative entry. Elimination only adds, multiplies and sums geometric series, so the same
code runs on floats and decimals (`linear_system`) and on logarithms (`log_space`).
"""

import heapq
import math
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from skeleta.budget import UNLIMITED, Budget


class Semiring[Number](NamedTuple):
    """The arithmetic of an elimination.

    Attributes:
        add: Returns the sum of two numbers.
        multiply: Returns the product of two numbers.
        multiply_by_star: Given `value` and `loop`, returns value · (1 + loop + loop² + …).
    """

    add: Callable[[Number, Number], Number]
    multiply: Callable[[Number, Number], Number]
    multiply_by_star: Callable[[Number, Number], Number]


class Pivot[Variable, Number](NamedTuple):
    """One elimination step. `row` and `column` refer only to variables that are not eliminated.

    Attributes:
        variable: The eliminated variable.
        loop: Its coefficient in its own equation, or `None` if it has none.
        row: The coefficients of the other variables in its equation, multiplied by loop*.
        column: Its coefficient in the equation of each other variable.
    """

    variable: Variable
    loop: Number | None
    row: Mapping[Variable, Number]
    column: Mapping[Variable, Number]


def eliminate_variables[Variable: (str, int), Number](
    rows: dict[Variable, dict[Variable, Number]],
    semiring: Semiring[Number],
    budget: Budget = UNLIMITED,
    *,
    max_fill_in: float = math.inf,
) -> Iterator[Pivot[Variable, Number]]:
    """Eliminate variables from `rows` in place, and yield each step.

    The next pivot is the one with the smallest product of row and column length (Markowitz 1957),
    so a cycle of any length takes a linear number of operations.

    Args:
        rows: M, as `rows[target][source]`. Every source must have a row. When the iterator is
            exhausted, it holds the equations of the variables that were not eliminated.
        semiring: The arithmetic.
        budget: The time limit.
        max_fill_in: The total number of entries that may be added or updated, beyond those that
            are removed. A variable whose elimination would exceed it is skipped.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    # Dictionaries serve as ordered sets, so that rounding does not depend on the hash seed.
    columns: dict[Variable, dict[Variable, None]] = {variable: {} for variable in rows}
    for target, row in rows.items():
        for source in row:
            columns[source][target] = None

    queue = sorted((len(row) * len(columns[variable]), variable) for variable, row in rows.items())
    while queue:
        budget.raise_if_expired()
        queued_cost, variable = heapq.heappop(queue)
        row_length, column_length = len(rows[variable]), len(columns[variable])
        if row_length * column_length > queued_cost:
            heapq.heappush(queue, (row_length * column_length, variable))
            continue
        if variable in rows[variable]:
            row_length -= 1
            column_length -= 1
        fill_in = max(0, row_length * column_length - row_length - column_length)
        if fill_in <= max_fill_in:
            max_fill_in -= fill_in
            yield _eliminate_variable(variable, rows, columns, semiring, budget)


def _eliminate_variable[Variable, Number](
    variable: Variable,
    rows: dict[Variable, dict[Variable, Number]],
    columns: dict[Variable, dict[Variable, None]],
    semiring: Semiring[Number],
    budget: Budget,
) -> Pivot[Variable, Number]:
    """Solve the equation of `variable` for it, and substitute the result into all others."""
    add, multiply, multiply_by_star = semiring
    row, targets = rows.pop(variable), columns.pop(variable)
    loop = row.pop(variable, None)
    if loop is not None:
        del targets[variable]
        row = {source: multiply_by_star(entry, loop) for source, entry in row.items()}
    for source in row:
        del columns[source][variable]
        columns[source].update(targets)

    column = {}
    for target in targets:
        budget.raise_if_expired()
        target_row = rows[target]
        factor = column[target] = target_row.pop(variable)
        for source, entry in row.items():
            if source in target_row:
                target_row[source] = add(target_row[source], multiply(factor, entry))
            else:
                target_row[source] = multiply(factor, entry)
    return Pivot(variable, loop, row, column)
