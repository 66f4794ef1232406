import math

import pytest

from skeleta.render import (
    format_exact_count,
    format_percentage,
    format_probability,
    format_tree_count,
)


@pytest.mark.parametrize(
    ("log_probability", "expected"),
    [
        (math.log(0.000334884375), "0.000334884375"),
        (math.log(0.1) + math.log(3), "0.3"),
        (-1e-16, "1"),
        (12 * math.log(0.4) + 13 * math.log(0.6), "2.19122e-8"),
        (89 * math.log(0.0001) + math.log(0.9999), "9.999e-357"),
        (-3e6 * math.log(10), "1e-3000000"),
        (-math.inf, "0"),
    ],
)
def test_format_probability_handles_any_magnitude(log_probability, expected):
    assert format_probability(log_probability) == expected


def test_format_percentage_does_not_round_to_0_or_100():
    shares = [0, 1e-9, 1 / 3, 0.6, 0.99999, 1]
    assert list(map(format_percentage, shares)) == ["0%", "<0.1%", "33.3%", "60%", ">99.9%", "100%"]


def test_format_exact_count_handles_any_magnitude():
    assert format_exact_count(10**5000) == "1" + "0" * 5000
    assert format_exact_count(math.inf) == "infinite"


def test_format_tree_count_rounds_large_counts():
    assert list(map(format_tree_count, [1, 1_767_263_190, 3 * 10**5000, math.inf])) == [
        "1 tree",
        "1,767,263,190 trees",
        "about 3.00e+5000 trees",
        "infinitely many trees",
    ]
