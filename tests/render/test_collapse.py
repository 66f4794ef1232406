import re

from inline_snapshot import snapshot

from skeleta.grammar import Tree
from skeleta.render import render_svg_tree, render_text_tree


def build_chain(labels, *children):
    for label in reversed(labels):
        children = (Tree(label, children),)
    return children[0]


def list_svg_texts(image):
    return re.findall(r">([^<]+)</text>", image.svg)


def test_text_tree_elides_only_long_unit_chains():
    tree = Tree("S", [build_chain("ABCDE", "x"), build_chain("FGH", "y")])
    assert render_text_tree(tree, elides_unit_chains=True) == snapshot("""\
 S
┌┴─┐
│  F
│  │
A  G
┊  │
E  H
│  │
x  y\
""")
    outline = render_text_tree(build_chain("ABCDE", "long"), elides_unit_chains=True, max_width=3)
    assert outline == "A ─ … ─ E ─ 'long'"


def test_text_tree_keeps_difference_inside_unit_chain():
    first, second = build_chain("ABCDEFGHIJK", "x"), build_chain("ABCDEXGHIJK", "x")
    diagram = render_text_tree(first, comparison_tree=second, elides_unit_chains=True)
    assert diagram.split() == snapshot(["A", "┊", "E*", "│", "F*", "┊", "K", "│", "x"])


def test_svg_tree_keeps_deep_difference_visible():
    first = Tree("Pair", [Tree("Left", ["a", "b"]), "c"])
    second = Tree("Pair", ["a", Tree("Right", ["b", "c"])])
    for _ in range(30):
        first, second = (Tree("List", [Tree("Item", ["w"]), tree]) for tree in (first, second))
    image = render_svg_tree(first, comparison_tree=second, max_size=(300, 130))
    assert image.is_collapsed
    assert list_svg_texts(image) == ["Pair", "Left", "a", "b", "c"]


def test_svg_tree_shortens_labels_before_hiding_difference():
    label = "a_very_long_name_of_an_expression"
    operand = Tree(label, ["x"])
    inner = Tree(label, [operand, "+", operand])
    first, second = Tree(label, [inner, "+", operand]), Tree(label, [operand, "+", inner])
    image = render_svg_tree(first, comparison_tree=second, max_size=(300, 130))
    assert [text for text in list_svg_texts(image) if len(text) == 1] == list("x+x+x")
    assert image.width <= 300
