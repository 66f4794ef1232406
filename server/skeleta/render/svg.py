"""Rendering of trees as SVG. All lengths are in pixels.

Styling uses presentation attributes only, so a strict content security policy allows it.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from html import escape
from itertools import product
from math import ceil
from typing import NamedTuple

from rich.cells import cell_len

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Tree
from skeleta.render.collapse import shrink_tree
from skeleta.render.control_characters import escape_control_characters
from skeleta.render.layout import LayoutNode, LayoutNodeKind, assign_coordinates, build_layout_nodes
from skeleta.render.theme import PALETTES, Palette, Theme

_FONT_FAMILY = "'Segoe UI', system-ui, Helvetica, Arial, sans-serif"
_LABEL_FONT_SIZE = 12
_TOKEN_FONT_SIZE = 14
_BOLD_WIDTH_FACTOR = 1.08
_TREE_TITLE = "Parse tree"
_MIN_SCALE = 0.78
_MIN_DIFFERENCE_SCALE = 0.6
"""The scale that is acceptable if any larger one would hide where two trees differ."""

type _Size = tuple[int, int]
"""A width and a height."""


class _Spacing(NamedTuple):
    row_height: int
    label_height: int
    label_padding: int
    subtree_gap: int
    margin: int


_NORMAL_SPACING = _Spacing(40, label_height=20, label_padding=10, subtree_gap=10, margin=12)
_COMPACT_SPACING = _Spacing(25, label_height=16, label_padding=6, subtree_gap=6, margin=5)


class SvgImage(NamedTuple):
    """An SVG document. `is_collapsed` is true if nodes were omitted to meet a size limit."""

    svg: str
    width: int
    height: int
    is_collapsed: bool

    @property
    def data_uri(self) -> str:
        return "data:image/svg+xml;base64," + b64encode(self.svg.encode()).decode()


def render_svg_tree(
    tree: Tree,
    theme: Theme = Theme.LIGHT,
    *,
    comparison_tree: Tree | None = None,
    max_size: _Size | None = None,
    budget: Budget = UNLIMITED,
) -> SvgImage:
    """Return an image of `tree`.

    Each node that a rule built is a `<g class="node">` whose `data-rule` is the rule's index.

    Args:
        tree: The tree to render.
        theme: The color theme.
        comparison_tree: If given, each node whose rule this tree lacks is highlighted.
        max_size: The maximum width and height. To meet it, the image first gets compact spacing,
            is then scaled down as far as `_MIN_SCALE`, and only then has nodes omitted.
        budget: The time limit.
    """
    nodes = build_layout_nodes(tree, comparison_tree, budget)
    is_compact = _compute_scale(_lay_out_nodes(nodes, _NORMAL_SPACING, budget), max_size) < 1
    spacing = _COMPACT_SPACING if is_compact else _NORMAL_SPACING

    def is_within_limit(nodes: list[LayoutNode], min_scale: float = _MIN_SCALE) -> bool:
        return _compute_scale(_lay_out_nodes(nodes, spacing, budget), max_size) >= min_scale

    is_collapsed = is_compact and not is_within_limit(nodes)
    if is_collapsed:
        nodes = shrink_tree(
            nodes, is_within_limit, partial(is_within_limit, min_scale=_MIN_DIFFERENCE_SCALE)
        )
    width, height = _lay_out_nodes(nodes, spacing, budget)
    token_row_y = height - spacing.margin - spacing.label_height // 2
    elements = "".join(_iter_elements(nodes, PALETTES[theme], spacing, budget))
    content = (
        f'<g transform="translate({spacing.margin} {token_row_y})" text-anchor="middle">'
        f"{elements}</g>"
    )
    scale = _compute_scale((width, height), max_size)
    return _build_image(content, (width, height), scale, theme, is_collapsed=is_collapsed)


def render_svg_gallery(
    captioned_images: Sequence[tuple[str, SvgImage]],
    theme: Theme = Theme.LIGHT,
    *,
    title: str = _TREE_TITLE,
) -> SvgImage:
    """Return one image with the (caption, image) pairs stacked vertically, named `title`."""
    margin = _NORMAL_SPACING.margin
    elements = []
    width, y = 0, margin
    for raw_caption, image in captioned_images:
        caption = escape_control_characters(raw_caption)
        elements.append(
            f'<text x="{margin}" y="{y + _TOKEN_FONT_SIZE}" font-size="{_TOKEN_FONT_SIZE}"'
            f' fill="{PALETTES[theme].token}">{escape(caption)}</text>'
            f'<g transform="translate({margin} {y + 2 * margin})">{image.svg}</g>'
        )
        width = max(width, image.width, ceil(_estimate_em_width(caption) * _TOKEN_FONT_SIZE))
        y += image.height + 3 * margin
    is_collapsed = any(image.is_collapsed for _, image in captioned_images)
    size = width + 2 * margin, y
    return _build_image("".join(elements), size, 1, theme, is_collapsed=is_collapsed, title=title)


def _build_image(
    content: str,
    size: _Size,
    scale: float,
    theme: Theme,
    *,
    is_collapsed: bool,
    title: str = _TREE_TITLE,
) -> SvgImage:
    """Return `content` on an opaque background, which keeps it legible on any page."""
    width, height = size
    scaled_width, scaled_height = max(1, int(width * scale)), max(1, int(height * scale))
    palette = PALETTES[theme]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{scaled_width}" height="{scaled_height}"'
        f' viewBox="0 0 {width} {height}" role="img" aria-label="{title}"'
        f' font-family="{_FONT_FAMILY}">'
        f'<rect x=".5" y=".5" width="{width - 1}" height="{height - 1}" rx="6"'
        f' fill="{palette.background}" stroke="{palette.border}"/>{content}</svg>'
    )
    return SvgImage(svg, scaled_width, scaled_height, is_collapsed)


def _lay_out_nodes(nodes: list[LayoutNode], spacing: _Spacing, budget: Budget) -> _Size:
    """Assign coordinates to `nodes`, and return the unscaled size of the image."""
    width, row_count = assign_coordinates(
        nodes, lambda node: _measure_width(node, spacing), spacing.subtree_gap, budget
    )
    height = (row_count - 1) * spacing.row_height + spacing.label_height
    return width + 2 * spacing.margin, height + 2 * spacing.margin


def _compute_scale(size: _Size, max_size: _Size | None) -> float:
    if max_size is None:
        return 1
    (width, height), (max_width, max_height) = size, max_size
    return min(1, max_width / width, max_height / height)


def _measure_width(node: LayoutNode, spacing: _Spacing) -> int:
    em_width = _estimate_em_width(node.text)
    if node.kind is LayoutNodeKind.NONTERMINAL:
        text_width = ceil(em_width * _LABEL_FONT_SIZE * _BOLD_WIDTH_FACTOR)
        return max(spacing.label_height, text_width + spacing.label_padding)
    return ceil(em_width * _TOKEN_FONT_SIZE)


@lru_cache(maxsize=4096)
def _estimate_em_width(text: str) -> float:
    """Return an upper estimate of the width of `text` in ems. The viewer's font is unknown."""
    return sum(map(_estimate_character_width, text))


def _estimate_character_width(character: str) -> float:
    if character in "iIjlftr.,:;'|!() ":
        return 0.38
    if character in "mwMW@%…":
        return 0.98
    match cell_len(character):
        case 0:
            return 0
        case 1:
            return 0.74 if character.isupper() else 0.63
        case _:
            return 1.2


def _iter_elements(
    nodes: list[LayoutNode], palette: Palette, spacing: _Spacing, budget: Budget
) -> Iterator[str]:
    """Yield SVG elements in painting order: plain edges, highlighted edges, labels and tokens."""
    for is_different, is_dotted in product((False, True), repeat=2):
        path = "".join(
            _format_edge_path(node, child, spacing)
            for node in budget.iter_with_polling(nodes)
            if (node.is_different, node.has_elided_chain) == (is_different, is_dotted)
            for child in node.children
        )
        if path:
            color, stroke_width = (palette.highlight, 2) if is_different else (palette.edge, 1.2)
            dash_attribute = ' stroke-dasharray="0.1 3.5"' if is_dotted else ""
            yield (
                f'<path d="{path}" fill="none" stroke="{color}" stroke-width="{stroke_width}"'
                f' stroke-linecap="round" stroke-linejoin="round"{dash_attribute}/>'
            )
    for node in budget.iter_with_polling(nodes):
        if node.kind is LayoutNodeKind.NONTERMINAL:
            yield _render_label(node, palette, spacing)
        else:
            yield _render_leaf(node, palette)


def _format_edge_path(parent: LayoutNode, child: LayoutNode, spacing: _Spacing) -> str:
    """Return the path data of an edge, or of a triangle if `child` is a collapsed subtree.

    An edge runs horizontally to the child's column just below the parent, and then straight down.
    """
    top = spacing.label_height // 2 - parent.row * spacing.row_height
    bottom = -spacing.label_height // 2 - child.row * spacing.row_height
    if child.kind is LayoutNodeKind.COLLAPSED:
        half_base = max(8, _measure_width(child, spacing) * 2 // 5)
        return f"M{parent.x} {top}L{child.x - half_base} {bottom}H{child.x + half_base}Z"
    if child.x == parent.x:
        return f"M{parent.x} {top}V{bottom}"
    half_gap = (spacing.row_height - spacing.label_height) // 2
    radius = min(8, half_gap, abs(child.x - parent.x) // 2)
    dx = radius if child.x > parent.x else -radius
    return (
        f"M{parent.x} {top}V{top + half_gap - radius}q0 {radius} {dx} {radius}"
        f"H{child.x - dx}q{dx} 0 {dx} {radius}V{bottom}"
    )


def _render_label(node: LayoutNode, palette: Palette, spacing: _Spacing) -> str:
    width = _measure_width(node, spacing)
    y = -node.row * spacing.row_height
    rule_attribute = f' data-rule="{node.rule_index}"' if node.rule_index >= 0 else ""
    if node.is_different:
        css_class, color = "node differs", palette.highlight
        box_attributes = f'fill="{palette.highlight_fill}" stroke="{color}" stroke-width="1.5"'
    else:
        css_class, color = "node", palette.label
        box_attributes = f'fill="{palette.label_fill}"'
    return (
        f'<g class="{css_class}"{rule_attribute}>'
        f'<rect x="{node.x - width // 2}" y="{y - spacing.label_height // 2}"'
        f' width="{width}" height="{spacing.label_height}" rx="6" {box_attributes}/>'
        f'<text x="{node.x}" y="{y + 4}" font-size="{_LABEL_FONT_SIZE}" font-weight="600"'
        f' fill="{color}">{escape(node.text)}</text></g>'
    )


def _render_leaf(node: LayoutNode, palette: Palette) -> str:
    font_style = ' font-style="italic"' if node.kind is LayoutNodeKind.EPSILON else ""
    return (
        f'<text x="{node.x}" y="5" font-size="{_TOKEN_FONT_SIZE}" fill="{palette.token}"'
        f"{font_style}>{escape(node.text)}</text>"
    )
