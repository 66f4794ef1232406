import nltk
import pytest
from inline_snapshot import snapshot

from tests.lint.helpers import (
    apply_fix_by_title,
    compute_diagnostics,
    format_diagnostics,
)

CODE = "example-failed"
OWLS = "S -> N V\nN -> 'owls' | 'barn owls'\nV -> 'hoot'\n"
BINARY_TREES = "S -> S S | 'x'\n"


def test_example_failed_marks_token_at_which_parsing_fails():
    text = OWLS + "#> owls owls hoot"
    assert [diagnostic.span for diagnostic in compute_diagnostics(text, CODE)] == [(3, 8, 3, 12)]
    assert format_diagnostics(text, CODE) == snapshot("""\
error[example-failed] line 4 «owls»
  "owls" cannot come after "owls"
  related line 1 «N V»: `S -> N V` has read "owls", and needs `V` next
  related line 2 «'owls'»: "owls" is in `N -> 'owls'`
  note: What can come after "owls": "hoot"
  note: The largest pieces: `N` "owls", `S` "owls hoot"
  The closest sentence that parses: "owls hoot": (S (N owls) (V hoot))
  fix: Change the sentence to "owls hoot"
  fix: Expect no parse
""")


def test_example_failed_shows_trees_for_wrong_count():
    assert format_diagnostics(BINARY_TREES + "#> 1 : x x x", CODE) == snapshot("""\
error[example-failed] line 2 «#> 1 : x x x»
  Expected 1 tree, found 2 trees
  related line 1 «S S»: 50% `S -> S S`
  related line 1 «S S»: 50% `S -> S S`
  note: "x" goes with "x", or with "x x"
  Tree 1: (S (S x) (S (S x) (S x)))
  Tree 2: (S (S (S x) (S x)) (S x))
  fix: Expect 2 trees
""")


def test_example_failed_accepts_sample(samples):
    assert compute_diagnostics((samples / "astronomer.pcfg").read_text(), CODE) == []


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        (OWLS + "#> Owls hoot", 'Change "Owls" to "owls"', OWLS + "#> owls hoot"),
        (OWLS + "#N>  true :  Owls", 'Change "Owls" to "owls"', OWLS + "#N>  true :  owls"),
        (OWLS + "#> Owls   hoot", 'Change "Owls" to "owls"', OWLS + "#> owls   hoot"),
        (
            OWLS + "#> barn owls hoot",
            'Change "barn owls" to "\'barn owls\'"',
            OWLS + "#> 'barn owls' hoot",
        ),
        (
            OWLS + "#> owls swoop",
            "Add `'swoop'` to `V`",
            OWLS.replace("'hoot'", "'hoot' | 'swoop'") + "#> owls swoop",
        ),
        (
            OWLS + "#> 1 : hoot owls",
            'Change the sentence to "owls hoot"',
            OWLS + "#> 1 : owls hoot",
        ),
        (OWLS + "#N> hoot", "Expect no parse", OWLS + "#N> 0 : hoot"),
        (BINARY_TREES + "#>  1 : x x x x", "Expect 5 trees", BINARY_TREES + "#>  5 : x x x x"),
        ("S -> S | 'x'\n#> 1 : x", "Expect a parse", "S -> S | 'x'\n#> x"),
        ("S -> 'the' N\n#> the owl", "Add `'owl'` to `N`", "S -> 'the' N\nN -> 'owl'\n#> the owl"),
    ],
)
def test_example_failed_fix_makes_example_pass(text, title, expected):
    assert apply_fix_by_title(text, title, CODE) == expected
    assert compute_diagnostics(expected, CODE) == []


def test_example_failed_lexical_fix_preserves_probability_sum():
    title = "Add `'c'` to `S` (with a tenth of the probability of its most likely rule)"
    fixed_text = apply_fix_by_title("S -> 'a' [0.8] | 'b' [0.2]\n#> c", title, CODE)
    assert fixed_text == "S -> 'a' [0.72] | 'b' [0.2] | 'c' [0.08]\n#> c"
    assert len(nltk.PCFG.fromstring(fixed_text).productions()) == 3
