import pytest

from skeleta.refactor.normalize_weights import build_normalize_edit
from skeleta.syntax import read
from tests.refactor.helpers import apply_to_text

TEXT = "S -> A [0.498] | 'b' [0.498]\nA -> \"a\" [0.25] | 'c'\nB -> 'b' [1.00]\n"


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["S"], "S -> A [0.5] | 'b' [0.5]\nA -> \"a\" [0.25] | 'c'\nB -> 'b' [1.00]\n"),
        (None, "S -> A [0.5] | 'b' [0.5]\nA -> \"a\" [0.25] | 'c' [0.75]\nB -> 'b' [1.00]\n"),
    ],
)
def test_normalize_changes_only_incorrect_weights(names, expected):
    document = read(TEXT)
    assert apply_to_text(document, build_normalize_edit(document, names)) == expected
