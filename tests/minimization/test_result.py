"""The summary claims a reduction, or minimality, only when there is one."""

import pickle

from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.minimization import MinimizationOptions, iter_suggestions
from skeleta.syntax import read
from tests.minimization.support import minimize_text

LINEAR_COMBINATION = (
    "S -> A 'x' [.2] | B 'y' [.3] | C 'z' [.5]\n"
    "A -> 'a' [.2] | 'b' [.8]\n"
    "B -> 'a' [.6] | 'b' [.4]\n"
    "C -> 'a' [.4] | 'b' [.6]\n"
)
"""No pass reduces this grammar, and its lower bound is 3."""


def test_summary_reports_no_reduction_without_budget(samples):
    suggestion = minimize_text((samples / "orders.cfg").read_text(), Budget(0))
    assert suggestion.summary == (
        "no smaller grammar found (24 nonterminals; lower bound 1); the learner did not finish"
    )


def test_summary_reports_no_reduction_of_suppressed_rules():
    text = "# skeleta: ignore-file[reducible]\nS -> A | B\nA -> 'a'\nB -> 'a'\n"
    assert minimize_text(text).summary == "no smaller grammar found (3 nonterminals; lower bound 2)"


def test_summary_reports_no_reduction_of_partly_weighted_grammar():
    text = "S -> A 'x' | B 'y'\nA -> 'a' [0.1] | 'b' [0.9]\nB -> 'a' | 'b'\n"
    assert minimize_text(text).summary == "no smaller grammar found (3 nonterminals; lower bound 2)"


def test_summary_reports_no_reduction_of_empty_language():
    assert minimize_text("S -> S 'a'\n").summary == "no smaller grammar found (1 nonterminal)"


def test_summary_distinguishes_intermediate_from_final_result():
    suggestions = iter_suggestions(read(LINEAR_COMBINATION), Budget(60), MinimizationOptions())
    assert [suggestion.summary for suggestion in suggestions] == [
        "no smaller grammar found so far",
        "no smaller grammar found (4 nonterminals; lower bound 3)",
    ]


def test_summary_gives_lower_bound_of_partial_reduction():
    text = LINEAR_COMBINATION.replace("A 'x'", "A D") + "D -> 'x' [.5] | 'x' [.5]\n"
    assert minimize_text(text).summary == snapshot(
        "can be reduced to 5 nonterminals and 10 rules (lower bound 4 nonterminals)"
    )


def test_summary_names_undefined_nonterminal_behind_minimality():
    suggestion = minimize_text("S -> 'go' | Exp\nExpr -> Expr '+' Expr | 'x'\n", drop_unused=True)
    assert suggestion.summary == snapshot(
        "can be reduced to 1 nonterminal and 2 rules, which is minimal while `Exp` is undefined"
    )
    assert suggestion.notes == snapshot(
        (
            "Removed 2 unreachable or unproductive rules of `Expr`.",
            "Undefined nonterminal `Exp` was treated as a terminal. Define it and run again.",
        )
    )


def test_summary_names_several_undefined_nonterminals():
    suggestion = minimize_text("S -> NP VP\nNP -> 'the' Noun\n")
    assert suggestion.summary == "minimal while `VP` and `Noun` are undefined"
    assert suggestion.notes == snapshot(
        (
            "Undefined nonterminals `VP` and `Noun` were treated as terminals. Define them and "
            "run again.",
        )
    )


def test_suggestion_names_undefined_start_symbol():
    suggestion = minimize_text("%start Sentence\nS -> 'a'\n")
    assert suggestion.undefined_nonterminals == ("Sentence",)


def test_suggestion_names_undefined_nonterminal_below_example_root():
    assert minimize_text("S -> 'a'\nT -> Typo\n").undefined_nonterminals == ()
    assert minimize_text("S -> 'a'\nT -> Typo\n#T> a\n").undefined_nonterminals == ("Typo",)


def test_suggestion_is_picklable_without_automaton():
    suggestion = minimize_text("S -> A | B\nA -> 'a'\nB -> 'a'\n")
    assert (suggestion.learner.finished, suggestion.learner.automaton) == (True, None)
    assert pickle.loads(pickle.dumps(suggestion)) == suggestion
