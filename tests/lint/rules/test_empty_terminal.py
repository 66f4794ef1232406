import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    format_diagnostics,
)


def test_empty_terminal_advice_depends_on_rule():
    assert format_diagnostics("D -> 'the' '' 'x' | ''") == snapshot("""\
warning[empty-terminal] line 1 «''»
  `''` is an empty token and not ε, so this rule never applies: remove it
  fix: Remove `''`
  fix: Remove every `''`
warning[empty-terminal] line 1 «''»
  `''` is an empty token and not ε, so this rule never applies: leave the alternative blank
  fix: Remove `''`
  fix: Remove every `''`
""")


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("D -> 'the' | ''", "Remove `''`", "D -> 'the' |"),
        ("D -> 'the' '' 'x' | ''", "Remove every `''`", "D -> 'the' 'x' |"),
    ],
)
def test_empty_terminal_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected
