"""Test the sparse elimination through its two users, `linear_system` and `log_space`."""

import math
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import OutOfBudgetError
from skeleta.grammar.probability.linear_system import solve_linear_system
from skeleta.grammar.probability.log_space import add_logs, compute_row_operations, multiply_logs

SIZE = 6
VARIABLES = st.integers(0, SIZE - 1)


def solve_in_log_space(entries, constants):
    log_entries = {pair: math.log(weight) for pair, weight in entries.items()}
    logs = [math.log(constant) for constant in constants]
    for source, target, log_weight in compute_row_operations(log_entries, UNLIMITED):
        logs[target] = add_logs(logs[target], multiply_logs(log_weight, logs[source]))
    return [math.exp(log) for log in logs]


@given(
    st.dictionaries(st.tuples(VARIABLES, VARIABLES), st.floats(0.01, 0.16)),
    st.lists(st.floats(0.1, 10), min_size=SIZE, max_size=SIZE),
)
def test_each_arithmetic_agrees_with_a_dense_solver(entries, constants):
    matrix = np.zeros((SIZE, SIZE))
    for (source, target), weight in entries.items():
        matrix[target, source] = weight
    expected = pytest.approx(np.linalg.solve(np.eye(SIZE) - matrix, constants).tolist(), rel=1e-12)

    assert solve_in_log_space(entries, constants) == expected
    for number_type in (float, Decimal):
        rows = {variable: {} for variable in range(SIZE)}
        for (source, target), weight in entries.items():
            rows[target][source] = number_type(weight)
        solution = solve_linear_system(rows, dict(enumerate(map(number_type, constants))))
        assert [float(solution[variable]) for variable in range(SIZE)] == expected


def test_solve_linear_system_returns_none_for_spectral_radius_one():
    assert solve_linear_system({"x": {"y": 2.0}, "y": {"x": 0.5}}, {"x": 1.0, "y": 1.0}) is None


def test_row_operations_propagate_divergence_only_downstream():
    entries = {(0, 1): 0.5, (1, 1): 1.0, (1, 2): 0.5}
    assert solve_in_log_space(entries, [1, 1, 1]) == [1, math.inf, math.inf]


def test_row_operations_are_linear_in_the_length_of_a_cycle():
    size = 2_000
    entries = {(index, (index + 1) % size): -1.0 for index in range(size)}
    assert len(compute_row_operations(entries, UNLIMITED)) == 2 * size - 1
    with pytest.raises(OutOfBudgetError, match="time budget"):
        compute_row_operations(entries, Budget(0))
