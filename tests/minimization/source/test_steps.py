"""The reason of each kind of step, and the rules to which it is attributed."""

from inline_snapshot import snapshot

from skeleta.minimization.changes import (
    DeletionCriterion,
    Factoring,
    FactoringDirection,
    LearnedReplacement,
    Merge,
    MergeCriterion,
    NonterminalElimination,
    RuleDeletion,
)
from skeleta.minimization.source.messages import StepFormatter
from skeleta.syntax import read
from tests.minimization.support import minimize_text

DOCUMENT = read("A -> 'a' B | 'a' C\nD -> 'a' B\n")


def format_changes(changes, document=DOCUMENT):
    return list(map(StepFormatter(document).format_change, changes))


def describe_steps(text):
    return [
        (
            step.id,
            str(step.kind),
            step.reason,
            step.rule_indices,
            step.depends_on,
            tuple(step.saving),
        )
        for step in minimize_text(text).steps
    ]


def test_format_change_describes_merges():
    merges = [Merge.from_members("AB", criterion) for criterion in MergeCriterion]
    assert format_changes(merges) == snapshot(
        [
            "`A` and `B` derive the same skeletons",
            "`A` and `B` always occur in the same contexts",
            "`A` and `B` derive skeletons that no context distinguishes",
            "`A` and `B` differ, but substituting one for another adds no skeleton",
        ]
    )
    assert format_changes(merges[:2], read("A -> 'a' [1]")) == snapshot(
        [
            "`A` and `B` derive the same skeletons with the same probabilities",
            "`A` and `B` always occur in the same contexts, with probabilities in a constant ratio",
        ]
    )


def test_format_change_describes_deletions():
    rule, sibling_rule, other_rule = DOCUMENT.grammar.rules
    deletions = [
        RuleDeletion(rule, DeletionCriterion.DOWNWARD_SIMULATION, sibling_rule),
        RuleDeletion(rule, DeletionCriterion.UPWARD_SIMULATION, other_rule),
        RuleDeletion(rule, DeletionCriterion.JOINTLY_SUBSUMED),
        RuleDeletion(rule, DeletionCriterion.DUPLICATE),
    ]
    assert format_changes(deletions) == snapshot(
        [
            "`A -> 'a' B` adds no skeleton, because `A -> 'a' C` derives all that it derives",
            "`A -> 'a' B` adds no skeleton, because `D` has the same rule and occurs in every "
            "context of `A`",
            "`A -> 'a' B` adds no skeleton, because other rules produce all its skeletons",
            "`A -> 'a' B` is written more than once",
        ]
    )


def test_format_change_describes_restructurings():
    factorings = [
        Factoring("A", ("B", "C"), direction, 3, eliminates_superset)
        for direction in FactoringDirection
        for eliminates_superset in (False, True)
    ]
    others = [NonterminalElimination("A", ("B", "C")), LearnedReplacement(("A",))]
    assert format_changes([*factorings, *others]) == snapshot(
        [
            "`A` repeats the 3 rules of `B` and `C`: delete the copies, and allow `B` and `C` "
            "wherever `A` is used",
            "`A` has exactly the rules of `B` and `C`: replace it with `B` and `C`",
            "`A` occurs in every context of `B` and `C`: copy its rules to `B` and `C`, and "
            "delete the 3 rules with `A` in those contexts",
            "`A` occurs in exactly the contexts of `B` and `C`: move its rules to `B` and `C`",
            "`B` and `C` can replace `A` in all its rules and contexts",
            "The learned grammar, with one nonterminal for each automaton state, is smaller",
        ]
    )


def test_steps_list_duplicates_first_and_rules_of_merged_nonterminal_first():
    text = "S -> A 'x' | B 'y' | A 'x'\nA -> 'a'\nB -> 'a'\n"
    assert describe_steps(text) == snapshot(
        [
            (1, "duplicate", "`S -> A 'x'` is written more than once", (2,), (), (0, 1)),
            (
                2,
                "duplicate",
                "`A` and `B` derive the same skeletons: merge them into `A`",
                (4, 1),
                (),
                (1, 1),
            ),
        ]
    )
    assert [step.removes_duplicate_rule for step in minimize_text(text).steps] == [True, False]


def test_steps_on_unrelated_rules_are_independent():
    text = "S -> A 'x' | B 'y' | C 'z' | D 'z'\nA -> 'a'\nB -> 'a'\nC -> 'c'\nD -> 'd'\n"
    assert [step.depends_on for step in minimize_text(text).steps] == [(), ()]


def test_steps_follow_the_merges_that_they_require():
    text = "S -> A 'x' | B 'y'\nA -> C 'a' | 'b'\nB -> D 'a' | 'b'\nC -> 'c'\nD -> 'c'\n"
    assert describe_steps(text) == snapshot(
        [
            (
                1,
                "duplicate",
                "`C` and `D` derive the same skeletons: merge them into `C`",
                (7, 4),
                (),
                (1, 1),
            ),
            (
                2,
                "duplicate",
                "`A` and `B` derive the same skeletons: merge them into `A`",
                (4, 5, 1),
                (1,),
                (1, 2),
            ),
        ]
    )


def test_steps_of_mutually_recursive_copies_require_each_other():
    text = "S -> A 'x' | B 'y'\nA -> C 'a' | 'b'\nB -> D 'a' | 'b'\nC -> 'c' A\nD -> 'c' B\n"
    assert [(step.id, step.depends_on) for step in minimize_text(text).steps] == [
        (1, (2,)),
        (2, (1,)),
    ]


def test_step_includes_the_rules_that_it_makes_useless():
    [step] = minimize_text("S -> A 'x' | B 'x' | A 'y'\nA -> 'a' | 'b'\nB -> 'a'\n").steps
    assert (step.kind, step.saving, step.rule_indices) == ("subsumed", (1, 2), (1, 5))
    assert step.hunk == ("- S -> B 'x'", "- B -> 'a'")


def test_step_hunk_has_the_new_name():
    [step] = minimize_text("S -> Select ';' | Drop ';'\nSelect -> 's'\nDrop -> 'd'\n").steps
    assert (step.name, step.symbols) == ("Select_or_Drop", ("Select", "Drop"))
    assert step.hunk == snapshot(
        ("- S -> Drop ';'", "- Drop -> 'd'", "+ Select_or_Drop -> 'd'", "~ Select → Select_or_Drop")
    )


def test_step_that_adds_ambiguity_is_marked():
    suggestion = minimize_text(
        "#> 1 : ( ( x ) )\n"
        "S -> '(' P ')' | '.' L | L S | 'x'\n"
        "L -> '(' P ')' | '.' L\n"
        "P -> '(' P ')' | '(' N ')'\n"
        "N -> '.' L | L S | 'x'\n"
        "#> 1 : ( ( ( ( x ) ) ) )\n"
    )
    step = suggestion.steps[0]
    assert (step.adds_ambiguity, step.changes_example_counts) == (True, True)
    assert step.warnings == snapshot(
        (
            "Adds ambiguity: `P -> '(' P ')'` and `P -> '(' S ')'` then derive the same skeleton.",
            "Changes the number of trees of the example on line 6.",
        )
    )


def test_only_the_step_that_changes_an_example_count_is_marked():
    steps = minimize_text(
        "#> 2 : a\nS -> A | B | C 'x' | D 'y'\nA -> 'a'\nB -> 'a'\nC -> 'c'\nD -> 'c'\n"
    ).steps
    assert {step.symbols: step.warnings for step in steps} == {
        ("A", "B"): ("Changes the number of trees of the example on line 1.",),
        ("C", "D"): (),
    }
