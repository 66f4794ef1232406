from fractions import Fraction

import pytest

from skeleta.grammar.probability.weights import build_distribution, normalize_weights


def parse_weights(text):
    return [None if item == "?" else Fraction(item) for item in text.split()]


@pytest.mark.parametrize(
    ("weights", "expected"),
    [("1/3 1/2 0", "2/5 3/5 0"), ("1/4 3/4", "1/4 3/4"), ("0 0", "0 0"), ("", "")],
)
def test_normalize_weights_preserves_proportions(weights, expected):
    assert normalize_weights(parse_weights(weights)) == parse_weights(expected)


@pytest.mark.parametrize(
    ("weights", "expected"),
    [
        ("0 0", "1/2 1/2"),
        ("? ? ?", "1/3 1/3 1/3"),
        ("1/2 ? ?", "1/2 1/4 1/4"),
        ("1 3 ?", "1/6 1/2 1/3"),
    ],
)
def test_build_distribution_fills_in_missing_weights(weights, expected):
    assert build_distribution(parse_weights(weights)) == parse_weights(expected)
