import pytest
from inline_snapshot import snapshot

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.diagnostics import Fix
from skeleta.errors import SkeletaError
from skeleta.ide.code_actions import (
    compute_action_edits,
    compute_code_actions,
    compute_edits_of_actions,
)
from skeleta.workspace.settings import Settings
from tests.ide.fixtures import parse_fixture


def list_actions(fixture, *kinds, ignored_codes=frozenset()):
    settings = Settings(ignore=ignored_codes, minimize=False)
    diagnostics = {
        document.key: lint.run_all_checks(document, settings, UNLIMITED).diagnostics
        for document in fixture.source_file.documents
    }
    return compute_code_actions(
        fixture.source_file, fixture.span, diagnostics, ignored_codes, kinds
    )


def apply_actions(fixture, *kinds, **options):
    """Return the text after each action, by title."""
    return {
        action.title: fixture.apply_edits(compute_action_edits(fixture.source_file, action.fixes))
        for action in list_actions(fixture, *kinds, **options)
    }


def test_inline_actions_cover_all_uses_and_one_use():
    fixture = parse_fixture("S -> C 'b' $0C\nC -> 'c'\n")
    assert apply_actions(fixture, "refactor.inline") == snapshot(
        {
            "Inline `C` in 2 places (same sentences; trees lose a node)": "S -> 'c' 'b' 'c'\n",
            "Inline this use of `C` (same sentences; trees lose a node)": """\
S -> C 'b' 'c'
C -> 'c'
""",
        }
    )


def test_extract_actions_cover_selection_and_all_matches():
    fixture = parse_fixture("S -> $0'a' 'b'$0 'c' | 'x' 'a' 'b'\n")
    assert apply_actions(fixture, "refactor.extract") == snapshot(
        {
            "Extract `'a' 'b'` into a new nonterminal (same sentences; trees gain a node)": """\
S -> S_part 'c' | 'x' 'a' 'b'
S_part -> 'a' 'b'
""",
            "Extract `'a' 'b'` in 2 places into a new nonterminal (same sentences; trees gain a node)": """\
S -> S_part 'c' | 'x' S_part
S_part -> 'a' 'b'
""",
        }
    )


def test_extract_action_for_weighted_alternatives():
    fixture = parse_fixture("S -> $0'a' [0.1] | 'b' [0.3]$0 | 'c' [0.6]\n")
    assert apply_actions(fixture, "refactor") == snapshot(
        {
            "Extract these 2 alternatives into a new nonterminal (same sentences and probabilities; trees gain a node)": """\
S -> S_part [0.4] | 'c' [0.6]
S_part -> 'a' [0.25] | 'b' [0.75]
"""
        }
    )


def test_inline_updates_expected_counts():
    fixture = parse_fixture("S -> $0A 'x' | 'a' 'x'\nA -> 'a' | 'b'\n#> 2 : a x\n")
    assert apply_actions(fixture, "refactor.inline") == snapshot(
        {
            "Inline `A` (same sentences; trees lose a node)": """\
S -> 'b' 'x' | 'a' 'x'
#> 1 : a x
"""
        }
    )


def test_precedence_fix_updates_expected_counts():
    fixture = parse_fixture("E -> E '+' $0E | 'n'\n#> 2 : n + n + n\n")
    assert apply_actions(fixture, "quickfix") == snapshot(
        {
            "Rewrite `E` into precedence levels, from loosest to tightest: left-associative `'+'` (trees change; sentences do not)": """\
E -> E '+' E_atom | E_atom
E_atom -> 'n'
#> 1 : n + n + n
""",
            "Accept this cause with a comment: associativity in `n + n + n`": """\
# skeleta: accept[E -> E '+' E]
E -> E '+' E | 'n'
#> 2 : n + n + n
""",
        }
    )


def test_each_ambiguity_cause_has_separate_fixes():
    accept_titles = [
        action.title
        for text in ("E -> E '+' $0E | E '*' E | 'n'\n", "E -> E '+' E | E '*' $0E | 'n'\n")
        for action in list_actions(parse_fixture(text))
        if action.title.split()[0] == "Accept"
    ]
    assert accept_titles == [
        "Accept this cause with a comment: associativity in `n + n + n`",
        "Accept this cause with a comment: operator precedence in `n + n * n`",
    ]


def test_fix_all_applies_only_safe_fixes():
    fixture = parse_fixture("S -> 'a' | 'a' | Typo\nUnused -> 'u'\n")
    expected = {"Apply every safe fix": "S -> 'a' | Typo\nUnused -> 'u'\n"}
    assert apply_actions(fixture, "source.fixAll") == expected


@pytest.mark.parametrize(
    ("ignored_codes", "expected"), [((), "S -> 'a'\n"), (("nltk-syntax",), "S ::= 'a'\n")]
)
def test_fix_all_skips_ignored_codes(ignored_codes, expected):
    fixture = parse_fixture("S ::= 'a' | 'a'\n")
    texts = apply_actions(fixture, "source", ignored_codes=frozenset(ignored_codes))
    assert texts == {"Apply every safe fix": expected}


def test_action_that_is_fix_and_refactoring_is_listed_once():
    fixture = parse_fixture("$0S -> 'a' [0.5] | 'b' [0.3]\n")
    [refactoring] = list_actions(fixture, "refactor")
    kinds = [action.kind for action in list_actions(fixture) if action.title == refactoring.title]
    assert kinds == ["quickfix"]


def test_inapplicable_action_has_no_edits():
    def reject_change(document):
        raise SkeletaError("rejected")

    fixture = parse_fixture("S -> 'a'\n")
    fixes = {fixture.document.key: Fix("Reject", reject_change)}
    assert compute_edits_of_actions(fixture.source_file, [fixes]) == [[]]
