import pytest

import skeleta
from skeleta.budget import UNLIMITED
from skeleta.ide.surprisal import describe_surprisal

WEIGHTED_GRAMMAR = "S -> 'a' S [0.25] | 'b' [0.75]"


@pytest.mark.parametrize(
    ("text", "sentence", "expected"),
    [
        (WEIGHTED_GRAMMAR, "a b", ["**Surprisal in bits:** `a` 2.00 · `b` 0.42 · `(end)` 0.00"]),
        (WEIGHTED_GRAMMAR, "b a a", ["**Surprisal in bits:** `b` 0.42 · `a` ∞"]),
        ("S -> 'a'", "a", []),
        ("S -> S S [2] | 'a' [2]", "a", []),
    ],
)
def test_describe_surprisal_lists_words_with_defined_surprisal(text, sentence, expected):
    grammar = skeleta.load(text).grammar
    assert describe_surprisal(grammar, skeleta.parse(text, sentence), None, UNLIMITED) == expected
