"""The three verdicts, above all where an input does not support `same`."""

import pickle
from fractions import Fraction

import pytest
from inline_snapshot import snapshot

from skeleta.budget import Budget
from skeleta.comparison import compare_grammars
from skeleta.syntax import read
from tests.automata.families import build_doubling_grammar, build_grammar

UNIFORM = "S -> 'a' [0.5] | 'b' [0.5]"
PARTLY_WEIGHTED = "S -> 'a' [0.9] | 'b'"
UNWEIGHTED = "S -> 'a' | 'b'"
FILE_NAMES = ("old.cfg", "new.cfg")


def compare_texts(first, second):
    return compare_grammars(read(first).grammar, read(second).grammar)


def get_verdicts(result):
    return result.structure, result.sentences, result.probabilities, result.verdict


def test_compare_has_no_probability_verdict_without_weights():
    result = compare_texts(UNWEIGHTED, UNWEIGHTED)
    assert get_verdicts(result) == ("same", "same", None, "same")
    assert result.format_notes() == []


def test_compare_accepts_equal_weights():
    assert get_verdicts(compare_texts(UNIFORM, UNIFORM)) == ("same", "same", "same", "same")


def test_compare_reports_changed_weights():
    result = pickle.loads(pickle.dumps(compare_texts(UNIFORM, "S -> 'a' [0.3] | 'b' [0.7]")))
    assert get_verdicts(result) == ("same", "same", "different", "different")
    assert result.witness.probabilities == (Fraction(1, 2), Fraction(3, 10))
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: same. Both have exactly the same skeletons.",
            "Sentences: same. They follow from the skeletons.",
            "Probabilities: different. Trees of this shape have 0.5 in old.cfg and 0.3 in new.cfg:",
            "  (S a)",
        ]
    )


def test_compare_is_undecided_on_partly_weighted_grammar():
    result = compare_texts(UNIFORM, PARTLY_WEIGHTED)
    assert get_verdicts(result) == ("same", "same", "undecided", "undecided")
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: same. Both have exactly the same skeletons.",
            "Sentences: same. They follow from the skeletons.",
            "Probabilities: undecided. They are compared only if every rule of both grammars has "
            "one.",
            "In new.cfg, 1 rule of `S` has no probability.",
        ]
    )


@pytest.mark.parametrize(
    ("first", "second", "expected_notes"),
    [
        (PARTLY_WEIGHTED, UNIFORM, ["In old.cfg, 1 rule of `S` has no probability."]),
        (
            PARTLY_WEIGHTED,
            "S -> 'a' [0.1] | 'b'",
            [
                "In old.cfg, 1 rule of `S` has no probability.",
                "In new.cfg, 1 rule of `S` has no probability.",
            ],
        ),
        (
            UNIFORM,
            UNIFORM + "\nA -> 'x' | 'y'\nB -> 'z'",
            ["In new.cfg, 3 rules of `A` and `B` have no probability."],
        ),
    ],
)
def test_compare_names_missing_weights(first, second, expected_notes):
    result = compare_texts(first, second)
    assert get_verdicts(result) == ("same", "same", "undecided", "undecided")
    assert result.format_notes(FILE_NAMES) == expected_notes


def test_compare_is_undecided_if_only_one_grammar_has_weights():
    assert compare_texts(UNWEIGHTED, UNIFORM).verdict == "undecided"
    assert compare_texts(UNIFORM, "S -> 'c'").verdict == "different"
    result = compare_texts(UNIFORM, UNWEIGHTED)
    assert get_verdicts(result) == ("same", "same", None, "undecided")
    assert result.format_report(FILE_NAMES)[-1] == (
        "In new.cfg, no rule has a probability, so probabilities are not compared."
    )


def test_compare_does_not_prove_sentences_equal_by_undefined_nonterminal():
    result = compare_texts("S -> 'a' | X", "S -> 'a'")
    assert get_verdicts(result) == ("different", "undecided", None, "different")
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: different.",
            "  Only old.cfg has a tree of this shape:",
            "    (S (X))",
            "      S -> X",
            "Sentences: undecided. They agree for now, but defining `X` may make them differ.",
            "In old.cfg, `X` is undefined. An undefined nonterminal is compared by its name, and "
            "derives no sentence.",
        ]
    )


def test_compare_proves_sentences_equal_for_any_definition_of_undefined_nonterminal():
    result = compare_texts("S -> 'a' T\nT -> X 'b' | 'c'", "S -> 'a' X 'b' | 'a' 'c'")
    assert get_verdicts(result) == ("different", "same", None, "different")


def test_compare_names_undefined_nonterminal_behind_equal_skeletons():
    result = compare_texts("S -> 'go' | Exp\nExpr -> 'x'", "S -> 'go' | Exp\nExpr -> 'y'")
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: same. Both have exactly the same skeletons.",
            "Sentences: same. They follow from the skeletons.",
            "In old.cfg, `Exp` is undefined. An undefined nonterminal is compared by its name, "
            "and derives no sentence.",
            "In new.cfg, `Exp` is undefined. An undefined nonterminal is compared by its name, "
            "and derives no sentence.",
        ]
    )


def test_compare_ignores_unreachable_undefined_nonterminal():
    assert compare_texts("S -> 'a'\nT -> X", "S -> 'a'").format_notes() == []


def test_compare_is_undecided_on_undefined_start_symbol():
    result = compare_texts("%start Top\nS -> 'a'", "%start Top\nS -> 'b'")
    assert get_verdicts(result) == ("undecided", "undecided", None, "undecided")
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: undecided. The start symbol is undefined, so no rule was compared.",
            "Sentences: undecided. They agree for now, but defining `Top` may make them differ.",
            "In old.cfg, `Top` is undefined. An undefined nonterminal is compared by its name, "
            "and derives no sentence.",
            "In new.cfg, `Top` is undefined. An undefined nonterminal is compared by its name, "
            "and derives no sentence.",
        ]
    )


def test_compare_reports_empty_languages():
    result = compare_texts("S -> S 'a'", "S -> 'b' S")
    assert result.format_report(FILE_NAMES) == snapshot(
        [
            "Structure: same. Both have exactly the same skeletons.",
            "Sentences: same. They follow from the skeletons.",
            "In old.cfg, the start symbol derives no sentence.",
            "In new.cfg, the start symbol derives no sentence.",
        ]
    )


def test_compare_is_undecided_without_budget():
    result = compare_grammars(build_grammar("S -> a"), build_grammar("S -> b"), Budget(0))
    assert (result.structure, result.sentences, result.witness) == ("undecided", "undecided", None)


def test_compare_describes_huge_skeleton_by_size():
    first, second = build_doubling_grammar(60, "a"), build_doubling_grammar(60, "b")
    result = compare_grammars(first, second, Budget(60))
    assert (
        result.format_report()[1]
        == "  Only the first grammar has a skeleton of 3.45876451382054E+18 nodes."
    )
    assert (result.sentences, result.language.checked_length) == ("undecided", 1_000_000)
