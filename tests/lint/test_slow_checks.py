import pickle

import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED, Budget
from skeleta.syntax import read
from skeleta.workspace.settings import Settings
from tests.ambiguity.helpers import UNDECIDED_GRAMMAR, build_counting_budget

GRAMMAR_WITH_EXAMPLES = "S -> 'a' S | 'b'\n#> a b\n#> b\n"


@pytest.mark.parametrize(
    ("text", "settings", "expected_names"),
    [
        (
            GRAMMAR_WITH_EXAMPLES,
            Settings(),
            ["examples", "redundancy", "minimization", "consistency", "ambiguity"],
        ),
        ("S -> 'a'", Settings(), ["redundancy", "minimization", "consistency", "ambiguity"]),
        ("S -> 'a'", Settings(minimize=False, ambiguity=False), ["redundancy", "consistency"]),
        (
            "S -> 'a'",
            Settings(ignore=frozenset({"redundant-rule", "reducible"})),
            ["minimization", "consistency", "ambiguity"],
        ),
        (f"{GRAMMAR_WITH_EXAMPLES}S -> 'c", Settings(), ["examples"]),
        ("# No rules", Settings(), []),
    ],
)
def test_select_analyses_depends_on_document_and_settings(text, settings, expected_names):
    analyses = lint.select_analyses(read(text), settings)
    assert [analysis.name for analysis in analyses] == expected_names
    assert pickle.loads(pickle.dumps(analyses)) == analyses


def test_all_checks_leave_nothing_undecided_with_enough_time():
    result = lint.run_all_checks(read(GRAMMAR_WITH_EXAMPLES), Settings(), UNLIMITED)
    assert (result, result.has_undecided_examples) == (([], []), False)


def test_all_checks_list_every_analysis_after_timeout():
    result = lint.run_all_checks(read(GRAMMAR_WITH_EXAMPLES), Settings(), Budget(0))
    assert result.has_undecided_examples
    assert result.undecided == [
        ("examples", "2 examples"),
        ("redundancy", "whether a rule is redundant"),
        ("minimization", "whether the grammar is minimal"),
        ("consistency", "whether similar nonterminals are consistent"),
        ("ambiguity", "whether the grammar is ambiguous"),
    ]
    assert [str(diagnostic) for diagnostic in result.diagnostics] == snapshot(
        [
            "2:1: information[example-parses]: This example is undecided: the time budget ran out",
            "3:1: information[example-parses]: This example is undecided: the time budget ran out",
        ]
    )


def test_all_checks_report_undecided_examples_when_note_is_ignored():
    settings = Settings(ignore=frozenset({"example-parses"}))
    result = lint.run_all_checks(read(GRAMMAR_WITH_EXAMPLES), settings, Budget(0))
    assert (result.diagnostics, result.has_undecided_examples) == ([], True)


def test_all_checks_omit_analysis_whose_codes_are_ignored():
    codes = "ambiguous", "reducible", "redundant-rule", "near-duplicate", "unenforced-distinction"
    settings = Settings(ignore=frozenset(codes))
    assert lint.run_all_checks(read("S -> 'a'"), settings, Budget(0)).undecided == []


def test_all_checks_report_checked_length_of_ambiguity_search():
    codes = "redundant-rule", "near-duplicate", "unenforced-distinction"
    settings = Settings(minimize=False, ignore=frozenset(codes))
    result = lint.run_all_checks(read(UNDECIDED_GRAMMAR), settings, build_counting_budget(100))
    assert [check.message for check in result.undecided] == snapshot(
        ["whether the grammar is ambiguous (no witness of up to 13 words)"]
    )
    assert not result.has_undecided_examples


@pytest.mark.parametrize(
    ("analysis", "expected_message"),
    [
        (lint.REDUNDANCY_ANALYSIS, "whether a rule is redundant"),
        (lint.MINIMIZATION_ANALYSIS, "whether the grammar is minimal"),
    ],
)
def test_analysis_describes_interrupted_search(analysis, expected_message):
    document = read(UNDECIDED_GRAMMAR)
    *_, interrupted = lint.iter_analysis_outputs(analysis, document, build_counting_budget(1))
    assert analysis.describe_undecided(interrupted.result, set()) == expected_message
    *_, completed = lint.iter_analysis_outputs(analysis, document, UNLIMITED)
    assert analysis.describe_undecided(completed.result, set()) is None


@pytest.mark.parametrize(
    ("text", "code", "reason"),
    [
        ("S -> 'go' | Exp", "undefined-symbol", "the nonterminal `Exp` is undefined"),
        ("S -> 'go' S", "unproductive", "the start symbol `S` derives no sentence"),
    ],
)
def test_all_checks_name_cause_of_undecided_ambiguity_only_if_not_reported(text, code, reason):
    assert lint.run_all_checks(read(text), Settings(), UNLIMITED).undecided == []
    result = lint.run_all_checks(read(text), Settings(ignore=frozenset({code})), UNLIMITED)
    assert result.undecided == [("ambiguity", f"whether the grammar is ambiguous ({reason})")]
