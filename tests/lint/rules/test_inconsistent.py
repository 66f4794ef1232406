import pytest
from hypothesis import given

from skeleta.budget import Budget
from skeleta.grammar.analysis.fixpoints import compute_productive
from skeleta.grammar.probability.partition_function import compute_partition_function
from skeleta.lint import fast_checks, run_all_checks
from skeleta.syntax import read, write
from skeleta.workspace.settings import Settings
from tests.lint.helpers import apply_fix_by_title, compute_diagnostics, compute_fixed_text
from tests.oracles import enumerate_skeletons, generate_grammars


@pytest.mark.parametrize(
    ("text", "name", "totals"),
    [
        ("S -> S S [0.6] | 'x' [0.4]", "S", "0.666667 (2/3)"),
        ("S -> S S [0.603] | 'x' [0.402]", "S", "0.666667 (2/3)"),
        ("S -> S S [0.5000001] | 'x' [0.4999999]", "S", "1 - 4e-07"),
        ("S -> 'x' S [1.0] | 'x' [0.0]", "S", "0"),
        (
            "S -> A A [1.0]\nA -> A A [0.6] | 'x' [0.4]",
            "A",
            "0.666667 (2/3), and those of `S` of 0.444444 (4/9)",
        ),
        (
            "S -> S S [0.5] | A [0.5]\nA -> A A [0.8] | 'x' [0.2]",
            "A",
            "0.25 (1/4), and those of `S` of 0.133975",
        ),
    ],
)
def test_inconsistent_states_total_probability_of_cause(text, name, totals):
    [diagnostic] = compute_diagnostics(text)
    assert diagnostic.code == "inconsistent"
    assert diagnostic.message == (
        f"The finite trees of `{name}` have a total probability of {totals}: "
        "make the recursive rules less likely"
    )


def test_inconsistent_fix_renormalizes():
    assert apply_fix_by_title("S -> S S [0.6] | 'x' [0.4]", "Scale") == "S -> S S [0.4] | 'x' [0.6]"


def is_productive(grammar):
    return len(compute_productive(grammar)) == len(grammar.nonterminals)


@given(generate_grammars(weighted=True).filter(is_productive))
def test_inconsistent_agrees_with_partition_function(grammar):
    text = write(grammar)
    totals = compute_partition_function(grammar)
    diagnostics = compute_diagnostics(text, "inconsistent")
    assert bool(diagnostics) == (min(totals.values()) < 1)
    if diagnostics:
        fixed = read(compute_fixed_text(text, diagnostics[0].fixes[0])).grammar
        assert compute_partition_function(fixed) == pytest.approx(dict.fromkeys(totals, 1))
        old_weights, new_weights = enumerate_skeletons(grammar, 4), enumerate_skeletons(fixed, 4)
        expected = {skeleton: weight / totals["S"] for skeleton, weight in old_weights.items()}
        actual = {skeleton: float(weight) for skeleton, weight in new_weights.items()}
        assert actual == pytest.approx(expected)


@pytest.mark.parametrize(("ignored_codes", "expected"), [((), True), (("inconsistent",), False)])
def test_check_reports_consistency_as_undecided_after_budget(monkeypatch, ignored_codes, expected):
    monkeypatch.setattr(fast_checks, "_MIN_BUDGET_SECONDS", 0)
    document = read("S -> S S [0.6] | 'x' [0.4]")
    result = run_all_checks(document, Settings(ignore=frozenset(ignored_codes)), Budget(0))
    assert result.diagnostics == []
    assert ("inconsistent" in dict(result.undecided)) == expected


def test_check_reports_small_inconsistent_grammar_without_budget():
    result = run_all_checks(read("S -> S S [0.6] | 'x' [0.4]"), Settings(), Budget(0))
    assert [diagnostic.code for diagnostic in result.diagnostics] == ["inconsistent"]
