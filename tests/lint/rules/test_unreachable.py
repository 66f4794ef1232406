import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    format_diagnostics,
    list_marked_text,
)


def test_unreachable_lists_dependents():
    assert format_diagnostics("S -> 'a'\nP -> 'p'\nPP -> P 'n'") == snapshot("""\
warning[unreachable] line 3 «PP»
  `PP` is unreachable from `S`, and so is what it uses: `P`
  related line 2 «P»: `P` is also unreachable
  fix: Delete `PP` and what only it uses
""")


def test_unreachable_reports_cycle_once():
    assert list_marked_text("S -> 'a'\nA -> B 'a' | 'a'\nB -> A 'b'") == [("unreachable", "A")]


def test_unreachable_treats_example_start_as_root():
    assert list_marked_text("S -> 'a'\nPP -> P 'n'\nP -> 'p'\n#PP> p n") == []


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        (
            "S -> Noun\nNoun -> 'a'\nNuon -> 'b'",
            "Change `Nuon` to `Noun`",
            "S -> Noun\nNoun -> 'a'\nNoun -> 'b'",
        ),
        (
            "S -> 's'\nA -> B C\nB -> 'b'\nC -> 'c'\nD -> C\n",
            "Delete `A`",
            "S -> 's'\nC -> 'c'\nD -> C\n",
        ),
        (
            "S -> 's'\nA -> C\nB -> 'b'\nC -> 'c'\n# skeleta: ignore[unreachable]\nD -> C\n",
            "Delete all",
            "S -> 's'\nC -> 'c'\n# skeleta: ignore[unreachable]\nD -> C\n",
        ),
    ],
)
def test_unreachable_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected
