import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    format_diagnostics,
)

MOSTLY_UNWEIGHTED = "S -> A B C [1.0]\nA -> 'a'\nB -> 'b'\nC -> 'c'"


def test_missing_probability_reports_once_for_nonterminal():
    assert format_diagnostics("C -> 'r' [1.0] | 'g' | 'b'") == snapshot("""\
error[missing-probability] line 1 «'g'»
  `C -> 'g'` has no probability, like 1 more rule of `C`, so the grammar's probabilities are not used
  related line 1 «'b'»: This rule also has no probability
  fix: Fill in the probabilities of `C` (the written ones are scaled down)
""")


def test_missing_probability_reports_once_for_mostly_unweighted_grammar():
    assert format_diagnostics(MOSTLY_UNWEIGHTED) == snapshot("""\
error[missing-probability] line 1 «[1.0]»
  Probabilities are written for only 1 of 4 rules, so none is used: remove them, or add the rest
  fix: Remove all probabilities
  fix: Fill in every missing probability
""")


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("C -> 'r' [0.6] | 'g' | 'b'", "Fill", "C -> 'r' [0.6] | 'g' [0.2] | 'b' [0.2]"),
        ("C -> 'r' [1.0] | 'g'", "Fill", "C -> 'r' [0.5] | 'g' [0.5]"),
        (MOSTLY_UNWEIGHTED, "Remove all", MOSTLY_UNWEIGHTED.replace(" [1.0]", "")),
    ],
)
def test_missing_probability_fixes(text, title, expected):
    assert apply_fix_by_title(text, title) == expected
