import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.ide.status import AnalysisSummary, compute_code_lenses, compute_file_status
from tests.ide.fixtures import read_document

REDUCIBLE_GRAMMAR = "S -> A 'x' | B 'y'\nA -> 'a'\nB -> 'a'\n"


def analyze(text):
    document = read_document(text)
    *_, minimization = lint.iter_analysis_outputs(lint.MINIMIZATION_ANALYSIS, document, UNLIMITED)
    *_, ambiguity = lint.iter_analysis_outputs(lint.AMBIGUITY_ANALYSIS, document, UNLIMITED)
    return AnalysisSummary(document, minimization.result, ambiguity.result, False, {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "S -> 'a'\n",
            snapshot(
                ("minimal", "Minimal", "minimal; unambiguous: proved by listing every sentence")
            ),
        ),
        (
            REDUCIBLE_GRAMMAR,
            snapshot(
                (
                    "reducible",
                    "Reducible",
                    "can be reduced to 2 nonterminals and 3 rules, which is minimal; unambiguous: proved by listing every sentence",
                )
            ),
        ),
        (
            "S -> S S | 'a'\n",
            snapshot(
                (
                    "ambiguous",
                    "Ambiguous",
                    "minimal; ambiguous: 1 cause found, shortest witness of 3 words",
                )
            ),
        ),
        (
            "S -> 'a' | Typo\n",
            snapshot(
                (
                    "minimal",
                    "Minimal",
                    "minimal while `Typo` is undefined; ambiguity undecided: the nonterminal `Typo` is undefined",
                )
            ),
        ),
    ],
)
def test_status_reports_results(text, expected):
    status = compute_file_status([analyze(text)])
    assert (status.kind.value, status.label, status.detail) == expected


@pytest.mark.parametrize(
    ("text", "is_running", "failures", "expected"),
    [
        ("S -> 'a'\n", False, {}, ("edited", "Not analyzed", "Save to analyze")),
        ("S -> 'a'\n", True, {}, ("working", "Working", "working…")),
        ("S -> 'a\n", True, {}, ("errors", "Syntax errors", "not analyzed: 1 syntax error")),
        (
            "S -> 'a'\n",
            False,
            {"ambiguity": "it was cancelled"},
            ("out-of-budget", "Out of budget", "ambiguity stopped: it was cancelled"),
        ),
    ],
)
def test_status_without_results(text, is_running, failures, expected):
    summary = AnalysisSummary(read_document(text), None, None, is_running, failures)
    assert compute_file_status([summary]) == expected


def test_code_lenses_are_on_start_symbol():
    lenses = compute_code_lenses(analyze(f"# comment\n{REDUCIBLE_GRAMMAR}"))
    assert {lens.span for lens in lenses} == {(1, 0, 1, 1)}
    assert [(lens.title, lens.opens_suggestion) for lens in lenses] == snapshot(
        [
            ("3 nonterminals, 4 rules, σ with ranks 1, 2", False),
            ("can be reduced to 2 nonterminals and 3 rules, which is minimal", True),
            ("unambiguous: proved by listing every sentence", False),
        ]
    )
