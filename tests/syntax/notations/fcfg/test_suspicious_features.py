import pytest
from inline_snapshot import snapshot

import skeleta
from skeleta.editing import apply_fix
from tests.unification.support import AGREEMENT, COUNTER, SEMANTICS, read_features


def list_diagnostics(text):
    return read_features(text).get_diagnostics("suspicious-feature")


@pytest.mark.parametrize(
    "text",
    [
        AGREEMENT,
        SEMANTICS,
        COUNTER,
        "S -> A[F=?_any]\nA[F=?x] -> 'a'",
        "S -> A/?x\nA/B -> 'a'",
        "S -> P[FORM=?f] P[FORM=?f]\nP[FORM=into] -> 'into'\nP[FORM=into] -> 'in'\nP[FORM=onto] -> 'onto'",
        "S -> A[F=?f] A[F=?f]\nA[F=val1] -> 'a'\nA[F=val1] -> 'b'\nA[F=val2] -> 'c'",
    ],
)
def test_intended_grammar_has_no_diagnostic(text):
    assert list_diagnostics(text) == ()


@pytest.mark.parametrize(
    ("correct", "misspelled"),
    [
        ("VP[NUM=?n]\n", "VP[NMU=?n]\n"),
        ("N[NUM=sg] -> 'owl'", "N[NUMM=sg] -> 'owl'"),
        ("Det[NUM=sg]", "Det[Num=sg]"),
        ("V[NUM=sg, +TRANS]", "V[NUM=sg, +TRNS]"),
        ("Det[NUM=pl]", "Det[NUM=pll]"),
        ("Det[NUM=sg]", "Det[NUM=SG]"),
        ("-> N[NUM=pl]", "-> N[NUM=lp]"),
        ("VP[NUM=?n]\n", "VP[NUM=?m]\n"),
        ("Det[NUM=?n] N[NUM=?n]", "Det[NUM=?num] N[NUM=?n]"),
    ],
)
def test_fix_restores_misspelled_name(correct, misspelled):
    document = read_features(AGREEMENT.replace(correct, misspelled))
    [fix] = [fix for item in document.get_diagnostics("suspicious-feature") for fix in item.fixes]
    assert apply_fix(document, fix).document.text == AGREEMENT


def test_messages_name_the_cause():
    texts = [
        AGREEMENT.replace("VP[NUM=?n]\n", "VP[NMU=?n]\n"),
        AGREEMENT.replace("Det[NUM=pl]", "Det[NUM=pll]"),
        AGREEMENT + "S -> NP[NUM=dual]",
        AGREEMENT + "S -> NP/NP",
        "S -> A[F=?x] B[F=?x]\nA[F=p] -> 'a'\nB[F=q] -> 'b'",
        "S -> A[+F, +G]\nA[+F, -G] -> 'a'\nA[-F, +G] -> 'b'",
        COUNTER.replace("A[N=0]", "A[N=0, K=x]").replace("A[N=[", "A[K=y, N=[") + "S -> A[K=z]",
        "S -> A[F=?x]\nA[F=p] -> 'a'",
    ]
    assert [str(item) for text in texts for item in list_diagnostics(text)] == snapshot(
        [
            "2:20: warning[suspicious-feature]: No rule for `VP` sets `NMU`, so it constrains nothing here: did you mean `NUM`?",
            "7:9: warning[suspicious-feature]: No other rule has `NUM=pll`: did you mean `pl`?",
            "15:6: warning[suspicious-feature]: This rule can never unify: no `NP` has `NUM=dual`",
            "15:6: warning[suspicious-feature]: This rule can never unify: no `NP` has `/NP`",
            "1:14: warning[suspicious-feature]: This rule can never unify: no `B` agrees with the categories before it",
            "1:6: warning[suspicious-feature]: This rule can never unify: no `A` has `+F` and `+G` together",
            "8:6: warning[suspicious-feature]: This rule can never unify: no `A` has `K=z`",
            "1:10: warning[suspicious-feature]: `?x` occurs only once in its rule, so it constrains nothing",
        ]
    )


def test_duplicate_rule_requires_equal_features():
    text = (
        "S -> A[F=?x] A[F=?x]\nS -> A[F=?y] A[F=?y] | A[F=p] A[F=q]\nA[F=p] -> 'a'\nA[F=q] -> 'a'\n"
    )
    document = read_features(text)
    [diagnostic] = [item for item in skeleta.check(document) if item.code == "duplicate-rule"]
    edited = apply_fix(document, diagnostic.fixes[0]).document
    assert edited.text == text.replace("A[F=?y] A[F=?y] | ", "")


def test_check_reports_no_cycle_or_redundancy_that_features_exclude():
    text = "S -> A[+F] | B[+F]\nA[+F] -> A[-F]\nA[-F] -> 'a'\nB[+F] -> 'b'\nB[-F] -> 'a'"
    assert skeleta.check(read_features(text)) == []
