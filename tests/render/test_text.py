import re

from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from skeleta.grammar import Tree
from skeleta.render import render_text_tree
from tests.render.trees import (
    NOUN_ATTACHMENT,
    VERB_ATTACHMENT,
    build_left_branching_tree,
    generate_trees,
)


def test_text_tree_marks_differences():
    assert render_text_tree(VERB_ATTACHMENT, comparison_tree=NOUN_ATTACHMENT).splitlines() == [
        "      S",
        "┌─────┴─────┐",
        "│          VP*",
        "│      ┌────┴────┐",
        "│     VP*        │",
        "│   ┌──┴──┐      │",
        "│   │    NP     PP",
        "│   │     │    ┌─┴──┐",
        "I  saw  owls  in  barns",
    ]


@given(generate_trees(st.sampled_from(["a", "long", "猫", "名詞句", "e\u0301te\u0301", "😀"])))
def test_text_tree_centers_tokens_below_branches(tree):
    *_, branch_line, token_line = render_text_tree(tree, max_width=10_000).splitlines()
    tokens = list(re.finditer(r"\S+", token_line))
    assert [token[0] for token in tokens if token[0] != "ε"] == tree.words()
    centers = [cell_len(token_line[: token.start()]) + cell_len(token[0]) // 2 for token in tokens]
    assert centers == [column for column, cell in enumerate(branch_line) if cell in "│┌┐┬┼"]


def test_text_tree_uses_outline_when_too_wide():
    assert render_text_tree(NOUN_ATTACHMENT, max_width=15).splitlines() == [
        "S",
        "├─ 'I'",
        "└─ VP",
        "   ├─ 'saw'",
        "   └─ NP",
        "      ├─ NP ─ 'owls'",
        "      └─ PP",
        "         ├─ 'in'",
        "         └─ 'barns'",
    ]


def test_text_tree_uses_brackets_when_too_deep():
    tree = build_left_branching_tree(5000)
    assert render_text_tree(tree) == str(tree)


def test_text_tree_escapes_control_characters():
    assert render_text_tree(Tree("S", ["\x1b[2J\u202e"])).splitlines() == [
        "      S",
        "      │",
        r"\x1b[2J\u202e",
    ]
