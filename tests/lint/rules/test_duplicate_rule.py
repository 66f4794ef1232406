import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
)


def test_duplicate_rule_ignores_quote_style():
    assert format_diagnostics("S -> 'a' | 'b'\nS -> \"a\" | 'b'") == snapshot("""\
warning[duplicate-rule] line 2 «"a"»
  `S -> 'a'` repeats the rule on line 1
  related line 1 «'a'»: The first copy
  safe fix: Remove duplicate rule
  safe fix: Remove all duplicate rules
warning[duplicate-rule] line 2 «'b'»
  `S -> 'b'` repeats the rule on line 1
  related line 1 «'b'»: The first copy
  safe fix: Remove duplicate rule
  safe fix: Remove all duplicate rules
""")


def test_duplicate_rule_fix_adds_probabilities():
    text = "S -> 'x' [0.3] | 'x' [0.3] | 'y' [0.4]"
    assert format_diagnostics(text) == snapshot("""\
warning[duplicate-rule] line 1 «'x' [0.3]»
  `S -> 'x'` repeats the rule on line 1, and their probabilities are added
  related line 1 «'x' [0.3]»: The first copy
  safe fix: Remove duplicate rule
""")
    assert apply_fix_by_title(text, "Remove duplicate rule") == "S -> 'x' [0.6] | 'y' [0.4]"


@pytest.mark.parametrize("text", ["S -> 'x' [0.5] | 'x'", "S -> 'x' [0.6] | 'x' [0.6]"])
def test_duplicate_rule_has_no_fix_for_invalid_total(text):
    [diagnostic] = compute_diagnostics(text, "duplicate-rule")
    assert diagnostic.fixes == ()
