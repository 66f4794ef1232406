import nltk
import pytest
from hypothesis import given
from hypothesis import strategies as st
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    compute_fixed_text,
    format_diagnostics,
)


@pytest.mark.parametrize(
    ("text", "name", "total"),
    [
        ("C -> 'r' [0.33] | 'g' [0.33] | 'b' [0.33]", "C", "0.99"),
        ("C -> 'r' [1.005]", "C", "1.005"),
        ("C -> 'r' [0] | 'g' [0]", "C", "0"),
        ("S -> S S [0.9] | 'x' [0.4]", "S", "1.3"),
    ],
)
def test_probability_sum_states_total(text, name, total):
    assert [(diagnostic.code, diagnostic.message) for diagnostic in compute_diagnostics(text)] == [
        ("probability-sum", f"The probabilities of `{name}` sum to {total}, not 1")
    ]


@pytest.mark.parametrize(
    ("text", "name", "total"),
    [
        ("S -> S [1.0] | 'x' [0.005]", "S", "1.005"),
        ("S -> S E [0.999] | 'x' [0.001]\nE -> [1.0] | F [0.009]\nF -> [1.0]", "E", "1.009"),
    ],
)
def test_probability_sum_reports_rounding_that_diverges(text, name, total):
    [diagnostic] = compute_diagnostics(text, "probability-sum")
    assert diagnostic.message == (
        f"The probabilities of `{name}` sum to {total}, not 1, "
        "which makes the total probability of a sentence diverge"
    )
    fixed_text = compute_fixed_text(text, diagnostic.fixes[0])
    assert compute_diagnostics(fixed_text, "probability-sum") == []


def test_probability_sum_fixes_normalize_one_or_all_nonterminals():
    text = "S -> C [2]\nC -> 'r' [3] | 'g' [1]"
    assert format_diagnostics(text, "probability-sum") == snapshot("""\
error[probability-sum] line 1 «S»
  The probabilities of `S` sum to 2, not 1
  fix: Normalize the probabilities of `S` (same trees; probabilities change)
  fix: Normalize both nonterminals
error[probability-sum] line 2 «C»
  The probabilities of `C` sum to 4, not 1
  fix: Normalize the probabilities of `C` (same trees; probabilities change)
  fix: Normalize both nonterminals
""")
    assert apply_fix_by_title(text, "Normalize the probabilities of `C`") == (
        "S -> C [2]\nC -> 'r' [0.75] | 'g' [0.25]"
    )
    assert (
        apply_fix_by_title(text, "Normalize both") == "S -> C [1.0]\nC -> 'r' [0.75] | 'g' [0.25]"
    )


def test_probability_sum_fix_handles_float_overflow():
    fixed_text = apply_fix_by_title("S -> 'a' [1e400] | S S [1e399]", "Normalize")
    assert compute_diagnostics(fixed_text, "probability-sum") == []


@given(st.lists(st.integers(0, 8), min_size=1, max_size=6))
def test_probability_sum_agrees_with_nltk(offsets):
    weights = [(1000 // len(offsets) + 2 * offset - 8) / 1000 for offset in offsets]
    text = "C -> " + " | ".join(f"'{index}' [{weight}]" for index, weight in enumerate(weights))
    if compute_diagnostics(text, "probability-sum"):
        with pytest.raises(ValueError, match=r"sum to 1|greater than 1"):
            nltk.PCFG.fromstring(text)
        text = apply_fix_by_title(text, "Normalize")
    assert len(nltk.PCFG.fromstring(text).productions()) == len(weights)
