import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
    list_marked_text,
)


def test_cycle_shows_derivation_through_nullable_symbol():
    assert format_diagnostics("S -> A | 'x'\nA -> B O\nB -> S\nO -> 'o' |") == snapshot("""\
warning[cycle] line 1 «A»
  `S` derives itself (`S ⇒ A ⇒ B ⇒ S`), so each string that it derives has infinitely many trees
  related line 2 «B O»: The cycle continues with `A -> B O`
  related line 3 «S»: The cycle continues with `B -> S`
  note: In `A -> B O`, the other symbols can be empty.
""")


def test_cycle_prefers_self_loop_and_names_overlapping_cycles():
    assert format_diagnostics("S -> A | B | 'x'\nA -> S\nB -> S | B") == snapshot("""\
warning[cycle] line 3 «B»
  `B` derives itself (`B ⇒ B`), so each string that it derives has infinitely many trees
  note: Cycles that overlap this one include `S` and `A`.
  fix: Delete `B -> B` (same sentences, fewer trees)
""")


def test_cycle_elides_long_derivation():
    text = "".join(f"N{level} -> N{(level + 1) % 12} | 'x'\n" for level in range(12))
    assert [diagnostic.message for diagnostic in compute_diagnostics(text)] == snapshot(
        [
            "`N0` derives itself (`N0 ⇒ N1 ⇒ N2 ⇒ … ⇒ N10 ⇒ N11 ⇒ N0`), so each string that it derives has infinitely many trees"
        ]
    )


@pytest.mark.parametrize(
    ("text", "expected_text"),
    [("S -> T [0.5] | 'x' [0.5]\nT -> S [1.0]", "T [0.5]"), ("S -> S O | 'x'\nO ->", "S O")],
)
def test_cycle_marks_first_rule(text, expected_text):
    assert list_marked_text(text) == [("cycle", expected_text)]


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("S -> S [0.2] | 'x' [0.6] | 'y' [0.2]", "Delete", "S -> 'x' [0.75] | 'y' [0.25]"),
        ("S -> T | 'x'\nT -> S | 'y' T", "Merge", "S -> 'x'\nS -> 'y' S"),
    ],
)
def test_cycle_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected
