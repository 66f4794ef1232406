import pytest

from skeleta.budget import UNLIMITED, Budget
from skeleta.lint.examples import run_examples
from skeleta.syntax import read

BINARY_TREES = "S -> S S | 'x'\n"


def list_outcomes(text):
    return [result.passed for result in run_examples(read(text), UNLIMITED)]


def test_run_examples_reports_probabilities_and_shares(samples):
    document = read((samples / "astronomer.pcfg").read_text())
    result = run_examples(document, UNLIMITED)[0]
    assert (result.passed, result.tree_count, result.summary) == (
        True,
        2,
        "2 trees, total probability 0.000558140625: 0.000334884375 (60%), 0.00022325625 (40%)",
    )


@pytest.mark.parametrize(
    ("line", "passed"),
    [
        ("#> x x x", True),
        ("#> 2 : x x x", True),
        ("#> 1 : x x x", False),
        ("#> true : x x x", True),
        ("#> false : x", False),
        ("#> 0 : y", True),
        ("#>", False),
        ("#Nothing> 0 : x", False),
    ],
)
def test_run_examples_compares_with_expectation(line, passed):
    assert list_outcomes(BINARY_TREES + line) == [passed]


def test_run_examples_is_undecided_if_invalid_statement_is_reachable():
    text = "S -> N V\nN -> 'owls'\nV -> 'hoot\n#> owls hoot\n#N> hoot"
    assert list_outcomes(text) == [None, False]


def test_run_examples_is_undecided_after_timeout():
    [result] = run_examples(read(BINARY_TREES + "#> y"), Budget(0))
    assert (result.passed, result.summary) == (None, "undecided: the time budget ran out")
