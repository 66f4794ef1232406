import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.automata import sigma
from skeleta.errors import SkeletaError
from skeleta.grammar import Terminal
from skeleta.learning import format_bracketing, parse_bracketing, read_examples

LEAVES = st.text("ab()[]\\ #", min_size=1, max_size=3).map(Terminal)
SUBTREES = st.recursive(
    LEAVES,
    lambda children: st.lists(children, max_size=3).map(lambda row: sigma(*row)),
    max_leaves=5,
)


@given(st.lists(SUBTREES, max_size=3))
def test_format_bracketing_round_trips(children):
    assert parse_bracketing(format_bracketing(sigma(*children))) == sigma(*children)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeff# note\r\n((the owl) hoots)\r\n\r\n(()) ; empty", ["((the owl) hoots)", "(())"]),
        ("[( [x] )]\n(a [b])", [r"(\( (x) \))", "(a [b])"]),
        ("(a b)\n(a b)", ["(a b)"]),
        ("(John (loves Mary))", ["(John (loves Mary))"]),
        ("(John Smith)", ["(John Smith)"]),
        ("(+ (* 1 2) 3)", ["(+ (* 1 2) 3)"]),
        ("(S (NP the owl) (VP hoots))", ["((the owl) (hoots))"]),
        ("( (S\n  (NP owls)\n  (. .)) )", ["((owls) (.))"]),
        ("[S [NP she] hoots]", ["((she) hoots)"]),
        ("( (S (NP-SBJ (-NONE- *)) (VP (VB hoot) (RB now))) )", ["(((hoot) (now)))"]),
    ],
)
def test_read_examples_detects_brackets_and_labels(text, expected):
    assert list(map(format_bracketing, read_examples(text).skeletons)) == expected


def test_read_examples_obeys_has_labels():
    assert read_examples("(s (np a))", True).skeletons == [parse_bracketing("((a))")]
    assert read_examples("(S (NP a))", False).skeletons == [parse_bracketing("(S (NP a))")]
    with pytest.raises(SkeletaError, match=r"`\(\(a\) b\)` has no label"):
        read_examples("((a) b)", True)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "there is no example"),
        ("(a)\n((a b) c\n(a)", r"line 2, column 1: this `\(` is never closed"),
        ("(a b'\"c)", "line 1, column 4: a terminal cannot contain both kinds of quote"),
        ("(a b))", r"line 1, column 6: this `\)` closes no bracket"),
        ("(the owl) hoots", "line 1, column 11: `hoots` is outside the brackets"),
    ],
)
def test_read_examples_reports_invalid_text(text, message):
    with pytest.raises(SkeletaError, match=message):
        read_examples(text)
