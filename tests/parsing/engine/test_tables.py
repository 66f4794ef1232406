"""The parser's tables for degenerate grammars."""

import math
from itertools import islice

import pytest

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Terminal
from skeleta.parsing import parse
from skeleta.parsing.engine.tables.build import compute_parser_tables
from tests.parsing.helpers import build_grammar

pytestmark = pytest.mark.usefixtures("interpreted_kernels")

WORD = Terminal("x")


def test_parse_handles_deep_unit_chain():
    unit_rules = [(f"A{index}", [f"A{index + 1}"]) for index in range(5000)]
    forest = parse(build_grammar([*unit_rules, ("A5000", [WORD])]), ["x"])
    [(tree, log_probability)] = forest.trees()
    assert (forest.count, tree.words()) == (1, ["x"])
    assert [log_probability, forest.log_probability] == pytest.approx([5001 * math.log(0.5)] * 2)


def test_parse_handles_long_unit_cycle():
    unit_rules = [(f"A{index}", [f"A{(index + 1) % 3000}"]) for index in range(3000)]
    forest = parse(build_grammar([*unit_rules, ("A9", [WORD])]), ["x"])
    assert forest.count == math.inf
    assert forest.log_probability == pytest.approx(10 * math.log(0.5))
    assert [round(log / math.log(0.5)) for _, log in islice(forest.trees(), 2)] == [10, 3010]


def test_parse_handles_long_nullable_rule():
    forest = parse(build_grammar([("S", ["A"] * 200), ("A", [WORD]), ("A", [])]), ["x"] * 20)
    assert forest.count == math.comb(200, 20)
    assert forest.choices(1)[0].alternatives[0].share == pytest.approx(1 / forest.count)


def test_exponential_epsilon_derivation_exceeds_limits_and_is_not_infinite():
    doubling_rules = [(f"A{index}", [f"A{index + 1}"] * 2) for index in range(1200)]
    grammar = build_grammar([*doubling_rules, ("A1200", []), ("A1200", ["B"]), ("B", [])])
    forest = parse(grammar, [])
    with pytest.raises(LimitError, match=r"number of trees has more than 10\^30 digits"):
        _ = forest.count
    with pytest.raises(LimitError, match=r"tree has more than 10\^30 nodes"):
        next(forest.trees())


def test_tables_are_rebuilt_after_budget_expires():
    grammar = build_grammar([("S", [WORD])])
    with pytest.raises(OutOfBudgetError, match="time budget"):
        compute_parser_tables(grammar, Budget(0))
    assert parse(grammar, ["x"]).count == 1
