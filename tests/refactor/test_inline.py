import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.errors import LimitError, SkeletaError
from skeleta.refactor.inline import build_inline_edit, find_nonterminal_uses
from skeleta.syntax import read, write
from tests.oracles import generate_grammars
from tests.refactor.helpers import apply_to_text, assert_same_distribution


def inline(text, uses=None):
    document = read(text)
    return apply_to_text(document, build_inline_edit(document, "A", uses))


@pytest.mark.parametrize(
    ("text", "uses", "expected"),
    [
        ("S -> A 'n'  # np\nA -> 'a' |\n", None, "S -> 'a' 'n' | 'n'  # np\n"),
        ("S -> A A\nA -> 'a' |\n", None, "S -> 'a' 'a' | 'a' |\n"),
        ("S -> A A\nA -> 'a' |\n", {0: [1]}, "S -> A 'a' | A\nA -> 'a' |\n"),
        ("A -> A 'x' | 'y'\n", {0: [0]}, "A -> A 'x' 'x' | 'y' 'x' | 'y'\n"),
        ("S -> A\nA -> 'a'\n#A> a\n", None, "S -> 'a'\nA -> 'a'\n#A> a\n"),
        (
            "S -> A [0.5] | 'a' [0.5]\nA -> 'a' [0.2] | 'b' [0.8]\n",
            None,
            "S -> 'b' [0.4] | 'a' [0.6]\n",
        ),
        ("S -> 'x'  A  'y'\nA -> \"a\" “b”\n", None, "S -> 'x'  \"a\" “b”  'y'\n"),
    ],
)
def test_inline_substitutes_alternatives(text, uses, expected):
    assert inline(text, uses) == expected


def test_inline_of_one_use_applies_to_duplicate_rules():
    assert inline("S -> A 'x' | A 'x' | A\nA -> 'a'\n", {0: [0]}) == "S -> 'a' 'x' | A\nA -> 'a'\n"


def test_inline_updates_example_count_when_trees_merge():
    assert inline("#> 2 : a\n#> 5 : a\nS -> A | 'a'\nA -> 'a'\n") == (
        "#> 1 : a\n#> 5 : a\nS -> 'a'\n"
    )


def test_inline_rejects_exponential_result():
    with pytest.raises(LimitError, match="rules"):
        inline("S -> " + "A " * 60 + "\nA -> 'a' | 'b'")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("S -> A A [0.994]\nA -> 'a' [0.994]", "normalize `S` and `A` first"),
        ("S -> A\nA -> 'a' [1.0]", "define or use `A` have no probability"),
        ("S -> A\nA -> 'a' A | 'a'", "`A` is recursive"),
        ("S -> A 'a'", "`A` has no rules to inline"),
        ("A -> 'a'", "no rule uses `A`"),
    ],
)
def test_inline_rejects_invalid_request(text, message):
    with pytest.raises(SkeletaError, match=message):
        inline(text)


@given(generate_grammars(weighted=True, max_rules=7), st.data())
def test_inline_preserves_probabilities(grammar, data):
    document = read(write(grammar))
    name = data.draw(st.sampled_from(grammar.nonterminals))
    if uses := find_nonterminal_uses(grammar, name):
        index = data.draw(st.sampled_from(list(uses)))
        single_use = {index: [data.draw(st.sampled_from(uses[index]))]}
        assert_same_distribution(document, build_inline_edit(document, name, single_use))
        if uses.keys().isdisjoint(grammar.rule_indices_by_lhs[name]):
            assert_same_distribution(document, build_inline_edit(document, name))
