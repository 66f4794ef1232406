"""Rendering of parse trees, numbers and Markdown. User text is always escaped."""

lazy from skeleta.render.control_characters import escape_control_characters
lazy from skeleta.render.numbers import (
    format_exact_count,
    format_percentage,
    format_probability,
    format_tree_count,
)
lazy from skeleta.render.parse_summary import (
    format_competing_rules,
    format_expectation,
    format_parse_headline,
    format_parse_summary,
    format_repair_heading,
    format_tree_caption,
)
lazy from skeleta.render.railroad_diagram import render_diagram, render_diagrams
lazy from skeleta.render.svg import SvgImage, render_svg_gallery, render_svg_tree
lazy from skeleta.render.text import render_text_tree
lazy from skeleta.render.theme import Theme

__all__ = [
    "SvgImage",
    "Theme",
    "escape_control_characters",
    "format_competing_rules",
    "format_exact_count",
    "format_expectation",
    "format_parse_headline",
    "format_parse_summary",
    "format_percentage",
    "format_probability",
    "format_repair_heading",
    "format_tree_caption",
    "format_tree_count",
    "render_diagram",
    "render_diagrams",
    "render_svg_gallery",
    "render_svg_tree",
    "render_text_tree",
]
