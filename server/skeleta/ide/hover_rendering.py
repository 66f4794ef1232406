"""Markdown for the trees in a hover: SVG images if the client supports them, otherwise text."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import batched
from textwrap import wrap
from typing import NamedTuple
from urllib.parse import quote

from skeleta.diagnostics import CaptionedTree, Diagnostic
from skeleta.grammar import Tree
from skeleta.render import SvgImage, Theme, markdown, render_svg_tree, render_text_tree
from skeleta.text.messages import truncate_end

# The dimensions of a VS Code hover before it scrolls, in pixels, in a window 700 pixels wide.
_MAX_ROW_WIDTH = 640
_MAX_IMAGE_HEIGHT = 170
_MIN_IMAGE_HEIGHT = 130
_HOVER_HEIGHT = 236
_LINE_HEIGHT = 19
_MESSAGE_PADDING = 9
_MESSAGE_COLUMNS = 68
_MAX_MESSAGE_LINES = 4
_MAX_TREE_CHARACTERS = 70_000
"""VS Code truncates a hover at 100,000 characters, and shows a truncated image as base64."""
_MAX_DIAGRAM_SIZE = 1_000, 400
_MAX_DIAGRAM_CHARACTERS = 25_000
_MAX_TEXT_WIDTH = 80
_IMAGES_PER_ROW = 2


class HoverStyle(NamedTuple):
    uses_images: bool = False
    theme: Theme = Theme.LIGHT


class _ComparedTree(NamedTuple):
    caption: str
    tree: Tree
    comparison_tree: Tree | None


def shorten_diagnostic(diagnostic: Diagnostic, style: HoverStyle) -> Diagnostic:
    """Return `diagnostic` as it is published to a client with `style`.

    VS Code puts the message and the related locations above the content of a hover. A diagnostic
    that has images gives up whatever would push them out of view, and the hover states it instead.
    One image only illustrates the message, so the related locations take priority over it.
    """
    if not style.uses_images:
        return diagnostic
    if not diagnostic.trees:
        return replace(diagnostic, message=diagnostic.brief_message or diagnostic.message)
    message = diagnostic.message
    if _count_message_lines(message, diagnostic.code) > _MAX_MESSAGE_LINES:
        message = diagnostic.brief_message or message
    while _count_message_lines(message, diagnostic.code) > _MAX_MESSAGE_LINES:
        max_length = min(len(message), _MAX_MESSAGE_LINES * _MESSAGE_COLUMNS) - 1
        message = truncate_end(message, max_length)
    related = diagnostic.related if len(diagnostic.trees) == 1 else ()
    return replace(diagnostic, message=message, related=related)


def compute_image_height(diagnostics: Iterable[Diagnostic], style: HoverStyle) -> int:
    """Return the height that a hover has left for images below the editor's own `diagnostics`."""
    height = _HOVER_HEIGHT
    for diagnostic in diagnostics:
        published = shorten_diagnostic(diagnostic, style)
        line_count = _count_message_lines(published.message, published.code)
        height -= _MESSAGE_PADDING + _LINE_HEIGHT * (line_count + len(published.related))
    if height >= _MAX_IMAGE_HEIGHT:
        height -= _LINE_HEIGHT  # There is room for the captions too.
    return max(_MIN_IMAGE_HEIGHT, min(height, _MAX_IMAGE_HEIGHT))


def _count_message_lines(message: str, code: str) -> int:
    visible_text = message[: _HOVER_HEIGHT // _LINE_HEIGHT * _MESSAGE_COLUMNS]
    return len(wrap(f"{visible_text} skeleta({code})", _MESSAGE_COLUMNS))


def render_captioned_trees(
    trees: Sequence[CaptionedTree], style: HoverStyle, image_height: int | None = None
) -> list[str]:
    """Return Markdown blocks for `trees`, up to a total of `_MAX_TREE_CHARACTERS`.

    The first tree is highlighted where it differs from the second, and each other tree where it
    differs from the first. If `image_height` is given, it is all the space that is in view, and the
    captions go below the images.
    """
    compared_trees = []
    for index, (caption, tree) in enumerate(trees):
        comparison_index = 1 if index == 0 else 0
        comparison_tree = trees[comparison_index].tree if len(trees) > 1 else None
        compared_trees.append(_ComparedTree(caption, tree, comparison_tree))
    if style.uses_images:
        rows = batched(compared_trees, _IMAGES_PER_ROW, strict=False)
        blocks = (_render_image_row(row, style.theme, image_height) for row in rows)
    else:
        blocks = (_render_text_block(tree) for tree in compared_trees)
    retained_blocks: list[str] = []
    character_count = 0
    for block in blocks:
        character_count += len(block)
        if character_count >= _MAX_TREE_CHARACTERS:
            return [*retained_blocks, "*The remaining trees are too large for a hover.*"]
        retained_blocks.append(block)
    return retained_blocks


def _render_image_row(
    trees: Sequence[_ComparedTree], theme: Theme, image_height: int | None
) -> str:
    """Return a table with `trees` side by side, because a hover is wider than it is high."""
    max_size = _MAX_ROW_WIDTH // len(trees), image_height or _MAX_IMAGE_HEIGHT
    caption_cells, image_cells = [], []
    for caption, tree, comparison_tree in trees:
        image = render_svg_tree(tree, theme, comparison_tree=comparison_tree, max_size=max_size)
        # A `|` ends a table cell even inside a code span.
        text = markdown.escape_text(caption) if "|" in caption else markdown.format_message(caption)
        caption_cells.append(f"{text} (folded)" if image.is_collapsed else text)
        image_cells.append(f"![tree]({image.data_uri})")
    first_row, second_row = (
        (image_cells, caption_cells) if image_height else (caption_cells, image_cells)
    )
    rows = first_row, [":--"] * len(trees), second_row
    return "\n".join(f"| {' | '.join(cells)} |" for cells in rows)


def render_diagram_block(image: SvgImage) -> list[str]:
    """Return a block with the railroad diagram `image`, or no block if it is too large."""
    is_too_large = image.width > _MAX_DIAGRAM_SIZE[0] or image.height > _MAX_DIAGRAM_SIZE[1]
    if is_too_large or len(image.data_uri) > _MAX_DIAGRAM_CHARACTERS:
        return []
    return [f"![railroad diagram]({image.data_uri})"]


def _render_text_block(compared_tree: _ComparedTree) -> str:
    caption, tree, comparison_tree = compared_tree
    diagram = render_text_tree(
        tree, comparison_tree=comparison_tree, max_width=_MAX_TEXT_WIDTH, elides_unit_chains=True
    )
    return f"{markdown.format_message(caption)}\n\n{markdown.format_code_block(diagram)}"


def format_command_link(title: str, command: str, arguments: Sequence[str | None]) -> str:
    """Return a Markdown link that runs an editor command. Only `arguments` may be user text."""
    # VS Code percent-decodes the query twice, so `%` is written as a JSON escape.
    query = json.dumps(arguments).replace("%", r"\u0025")
    return f"[{title}](command:{command}?{quote(query, safe='')})"
