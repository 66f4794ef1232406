import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.syntax import invariants
from tests.syntax.spellings import FRAGMENT_TEXTS, generate_spelled_grammars

TEXTS = st.one_of(
    FRAGMENT_TEXTS, generate_spelled_grammars().map(lambda drawn: drawn[1]), st.text()
)


@pytest.mark.parametrize(
    "check",
    [
        invariants.check_reading,
        invariants.check_formatting,
        invariants.check_converting,
        invariants.check_rewriting,
        invariants.check_sentences,
    ],
)
@given(TEXTS)
def test_invariant_holds_for_any_text(check, text):
    check(text)


@given(TEXTS, FRAGMENT_TEXTS, st.data())
def test_incremental_reading_equals_fresh_reading(text, typed_text, data):
    start = data.draw(st.integers(0, len(text)))
    end = data.draw(st.integers(start, min(len(text), start + 12)))
    edited_text = text[:start] + typed_text[: data.draw(st.integers(0, 12))] + text[end:]
    invariants.check_incremental(text, edited_text)
    invariants.check_incremental(edited_text, text)
