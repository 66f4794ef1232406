"""Which refactorings are offered. `tests/refactor` tests their edits."""

import pytest

from skeleta.ide.refactorings import find_refactorings
from tests.ide.fixtures import parse_fixture


def list_titles(marked_text, file_name=None):
    """Return the offered titles, without the parenthesis that states their effect."""
    fixture = parse_fixture(marked_text, file_name)
    refactorings = find_refactorings(fixture.document, fixture.span)
    return [refactoring.fix.title.partition(" (")[0] for refactoring in refactorings]


@pytest.mark.parametrize(
    ("marked_text", "expected"),
    [
        ("S -> $0D 'n'\nD -> 'a' |\n", ["Inline `D`"]),
        ("S -> D D\n$0D -> 'a' |\n", ["Inline `D` in 2 places"]),
        ("S -> D $0D\nD -> 'a' |\n", ["Inline `D` in 2 places", "Inline this use of `D`"]),
        ("L -> $0L 'x' | 'y'\n", ["Inline this use of `L`"]),
        ("S -> 'a' $0'b' 'c'$0\n", ["Extract `'b' 'c'` into a new nonterminal"]),
        ("S -> $0a b c d e f$0 g\n", ["Extract these symbols into a new nonterminal"]),
        ("S -> $0'a' | 'b'$0 | 'c'\n", ["Extract these 2 alternatives into a new nonterminal"]),
        ("$0S -> 'a' [0.498] | 'b' [0.498]\n", ["Normalize the probabilities of `S`"]),
    ],
)
def test_refactorings_match_selection(marked_text, expected):
    assert list_titles(marked_text) == expected


@pytest.mark.parametrize(
    "marked_text",
    [
        pytest.param("S -> $0'a' [1.0]", id="terminal"),
        pytest.param("$0L -> L 'x' | 'y'", id="recursive definition"),
        pytest.param("S -> $0Gone 'a'", id="undefined"),
        pytest.param("S -> $0A\nA -> 'a'\nA -> 'b", id="syntax error"),
        pytest.param("S -> 'a' $0'b' | 'c'$0", id="partial alternatives"),
        pytest.param("S -> $0A\nA -> 'a'$0", id="two statements"),
        pytest.param(f"S -> {'D ' * 60}\n$0D -> 'a' | 'b'", id="exponential expansion"),
    ],
)
def test_refactorings_are_not_offered(marked_text):
    assert list_titles(marked_text) == []


@pytest.mark.parametrize(
    ("file_name", "marked_text", "expected"),
    [
        ("g.y", "%%\ns: $0'a' 'b'$0 'c' { f($3); };\n", []),
        ("g.lark", 'start: $0"a" -> first | "b"$0 | "c"\n', []),
        (
            "g.y",
            "%%\ns: $0'a' 'b'$0 | 'a' 'b' 'c' { f($3); };\n",
            ["Extract `'a' 'b'` into a new nonterminal"],
        ),
    ],
)
def test_extract_is_not_offered_for_rule_with_action_or_alias(file_name, marked_text, expected):
    assert list_titles(marked_text, file_name) == expected
