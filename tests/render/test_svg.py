from collections import defaultdict
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skeleta.grammar import Tree
from skeleta.render import Theme, render_svg_gallery, render_svg_tree
from skeleta.render.theme import PALETTES
from tests.render.trees import (
    NOUN_ATTACHMENT,
    VERB_ATTACHMENT,
    build_left_branching_tree,
    generate_trees,
)

NAMESPACE = "{http://www.w3.org/2000/svg}"
ARBITRARY_TEXTS = st.text(st.characters(exclude_categories=[]), max_size=6) | st.just("<script>&")


def get_texts(image):
    return [element.text for element in ElementTree.fromstring(image.svg).iter(f"{NAMESPACE}text")]


@given(generate_trees(ARBITRARY_TEXTS))
def test_svg_tree_escapes_user_text(tree):
    elements = list(ElementTree.fromstring(render_svg_tree(tree).svg.encode()).iter())
    tags = {element.tag.removeprefix(NAMESPACE) for element in elements}
    assert tags <= {"svg", "g", "rect", "path", "text"}
    assert not any("style" in element.attrib for element in elements)


@given(generate_trees(st.sampled_from(["a", "NP", "WWWWWWWW", "名詞句"])))
def test_svg_labels_are_inside_image_and_disjoint(tree):
    image = render_svg_tree(tree)
    intervals_by_row = defaultdict(list)
    for box in ElementTree.fromstring(image.svg).iterfind(f".//{NAMESPACE}g/{NAMESPACE}rect"):
        left = int(box.get("x"))
        intervals_by_row[box.get("y")].append((left, left + int(box.get("width"))))
    for intervals in map(sorted, intervals_by_row.values()):
        assert 0 <= intervals[0][0] < intervals[-1][1] < image.width
        assert all(right < next_left for (_, right), (next_left, _) in pairwise(intervals))


def test_svg_nodes_have_rule_index_and_difference_class():
    svg = render_svg_tree(NOUN_ATTACHMENT, comparison_tree=VERB_ATTACHMENT).svg
    nodes = ElementTree.fromstring(svg).iterfind(".//*[@data-rule]")
    assert [(node.get("data-rule"), node.get("class")) for node in nodes] == [
        ("0", "node"),
        ("3", "node differs"),
        ("5", "node differs"),
        ("1", "node"),
        ("2", "node"),
    ]


@pytest.mark.parametrize(
    "tree",
    [build_left_branching_tree(5000), Tree("S", ["word"] * 5000), Tree("S" * 500, ["x"])],
    ids=["deep", "wide", "long label"],
)
def test_svg_tree_collapses_to_max_size(tree):
    image = render_svg_tree(tree, max_size=(300, 200))
    assert image.is_collapsed
    assert image.width <= 300
    assert image.height <= 200
    assert any("…" in text for text in get_texts(image))


def test_svg_tree_within_max_size_is_unchanged():
    image = render_svg_tree(VERB_ATTACHMENT)
    assert render_svg_tree(VERB_ATTACHMENT, max_size=(600, 400)) == image
    assert not image.is_collapsed


def test_svg_tree_uses_compact_spacing_before_collapsing():
    normal = render_svg_tree(NOUN_ATTACHMENT)
    compact = render_svg_tree(NOUN_ATTACHMENT, max_size=(normal.width, normal.height * 3 // 5))
    assert not compact.is_collapsed
    assert get_texts(compact) == get_texts(normal)


def test_collapsed_tree_shows_difference():
    common_subtree = build_left_branching_tree(30)
    image = render_svg_tree(
        Tree("T", [common_subtree, VERB_ATTACHMENT]),
        comparison_tree=Tree("T", [common_subtree, NOUN_ATTACHMENT]),
        max_size=(300, 300),
    )
    assert image.is_collapsed
    assert {"saw", "VP", "PP"} <= set(get_texts(image))


def test_svg_gallery_escapes_captions():
    image = render_svg_tree(Tree("S", ["a"]))
    gallery = render_svg_gallery([("<b>\x1b", image), ("Tree 2", image)])
    assert get_texts(gallery) == [r"<b>\x1b", "S", "a", "Tree 2", "S", "a"]


def compute_relative_luminance(color):
    channels = [value / 255 for value in bytes.fromhex(color[1:])]
    red, green, blue = (
        value / 12.92 if value <= 0.04045 else ((value + 0.055) / 1.055) ** 2.4
        for value in channels
    )
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("theme", Theme)
def test_palette_meets_wcag_contrast(theme):
    palette = PALETTES[theme]
    background = ElementTree.fromstring(render_svg_tree(VERB_ATTACHMENT, theme).svg)[0]
    assert background.get("fill") == palette.background
    for colors in (
        (palette.token, palette.background),
        (palette.label, palette.label_fill),
        (palette.highlight, palette.highlight_fill),
    ):
        darker, lighter = sorted(map(compute_relative_luminance, colors))
        assert (lighter + 0.05) / (darker + 0.05) >= (7 if "contrast" in theme else 4.5)
