import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    format_diagnostics,
    list_marked_text,
)


def test_unproductive_reports_self_recursion():
    assert format_diagnostics("S -> 'a' L\nL -> L 'x'") == snapshot("""\
error[unproductive] line 2 «L»
  `L` derives no sentence, as each of its rules needs it again: add a rule that ends the recursion
  note: This also makes 1 other nonterminal unproductive.
  fix: Add an empty rule for `L`
""")


def test_unproductive_reports_mutual_recursion():
    assert format_diagnostics("S -> 'a' | A\nA -> B\nB -> A") == snapshot("""\
error[unproductive] line 2 «A»
  `A` and `B` derive no sentence, as each of their rules needs one of them: add a rule that ends the recursion
  related line 3 «B»: `B` is part of the recursion
  fix: Add an empty rule for `A`
  fix: Delete all unproductive rules
""")


@pytest.mark.parametrize(
    ("text", "expected_names"),
    [
        ("S -> 'a' | A\nA -> A B\nB -> B 'b'", ["A", "B"]),
        ("S -> 'a' | A\nA -> A 'a' | B\nB -> B 'b'", ["B"]),
        ("S -> 'x' [0.5] | L [0.5]\nL -> L L [1.0]", ["L"]),
    ],
)
def test_unproductive_reports_only_causes(text, expected_names):
    assert list_marked_text(text) == [("unproductive", name) for name in expected_names]


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("S -> 'a' S\n", "Add an empty rule for `S`", "S -> 'a' S |\n"),
        ("S -> 'a' | A\nA -> L\nL -> L 'x'\n", "Delete all unproductive rules", "S -> 'a'\n"),
    ],
)
def test_unproductive_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected
