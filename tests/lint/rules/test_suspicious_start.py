import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
    list_marked_text,
)

LEXICON_FIRST = "N -> 'owls'\nS -> N V\nV -> 'hoot'\n"


def test_suspicious_start_offers_both_declarations():
    assert format_diagnostics(LEXICON_FIRST) == snapshot("""\
warning[suspicious-start] line 1 «N»
  The start symbol is `N` by default, but `S` looks like the intended one: add `%start S`
  related line 2 «S»: `S` is unreachable from `N`
  fix: Add `%start S`
  fix: Add `%start N`
""")
    assert apply_fix_by_title(LEXICON_FIRST, "Add `%start S`") == f"%start S\n{LEXICON_FIRST}"


@pytest.mark.parametrize("first_line", ["%start N", "# skeleta: ignore[suspicious-start]"])
def test_suspicious_start_accepts_confirmed_start_symbol(first_line):
    assert list_marked_text(f"{first_line}\n{LEXICON_FIRST}") == [("unreachable", "S")]


def test_suspicious_start_disables_deletion_fixes():
    diagnostics = compute_diagnostics(f"{LEXICON_FIRST}Spare -> 'x'\nLoop -> Loop 'x'\n")
    titles = [
        (diagnostic.code, [fix.title for fix in diagnostic.fixes]) for diagnostic in diagnostics
    ]
    assert titles == snapshot(
        [
            ("unproductive", ["Add an empty rule for `Loop`"]),
            ("suspicious-start", ["Add `%start S`", "Add `%start N`"]),
            ("unreachable", []),
            ("unreachable", []),
        ]
    )
