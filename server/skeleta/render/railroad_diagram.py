"""Railroad diagrams of nonterminals, which the `railroad-diagrams` library lays out."""

from collections.abc import Sequence
from html import escape
from math import ceil
from urllib.parse import quote

import railroad
from rich.cells import cell_len

from skeleta.errors import SkeletaError
from skeleta.grammar import Rhs, Symbol, Terminal
from skeleta.grammar.analysis.helper_structure import find_repeated_item, get_rhs_list
from skeleta.grammar.helpers import HelperKind, HelperName, is_helper
from skeleta.grammar.unicode_names import resolve_nonterminal
from skeleta.render.control_characters import escape_control_characters
from skeleta.render.svg import SvgImage, render_svg_gallery
from skeleta.render.theme import PALETTES, Theme
from skeleta.syntax import Document
from skeleta.text.messages import ELLIPSIS, truncate_end

_MAX_ALTERNATIVES = 60
_MAX_SEQUENCE_LENGTH = 100
_MAX_LABEL_LENGTH = 60
_MAX_ROW_CHARACTERS = 95
_BOX_PADDING_CHARACTERS = 5
_PADDING = 8


def render_diagram(
    document: Document, name: str, theme: Theme = Theme.LIGHT, *, has_links: bool = False
) -> SvgImage:
    """Return the diagram of the defined nonterminal `name`.

    With `has_links`, each nonterminal links to its section of an HTML page.
    """
    builder = _DiagramBuilder(document, has_links=has_links)
    choice = builder.build_choice(get_rhs_list(document.grammar, name), wraps_rows=True)
    element = railroad.Diagram(choice).format(_PADDING)
    width, height = (ceil(float(element.attrs[key])) for key in ("width", "height"))
    element.attrs |= {"role": "img", "aria-label": escape_control_characters(name)}
    parts: list[str] = []
    element.writeStandalone(parts.append, css="")
    # XML forbids `]]>` in text, and version 3 of the library does not escape it.
    content = "".join(parts).partition("<style>")[0].rstrip().removesuffix("</svg>")
    content = content.replace("]]>", "]]&gt;")
    svg = f"{content}<style>{_format_style_sheet(theme)}</style></svg>"
    return SvgImage(svg, width, height, builder.is_truncated)


def render_diagrams(document: Document, name: str | None, output_format: str, theme: Theme) -> str:
    """Return the diagram of `name`, or of every nonterminal, as `svg` or as an `html` page.

    Raises:
        SkeletaError: `name` has no rule.
    """
    document.grammar.require_context_free("a railroad diagram")
    grammar = document.grammar
    names = [item for item in grammar.nonterminals if not is_helper(item)]
    if name is not None:
        names = [resolve_nonterminal(name, grammar)]
        if names[0] not in grammar.rule_indices_by_lhs:
            raise SkeletaError(f"cannot draw `{name}`: the grammar has no rule for it")
    if output_format == "html":
        return _render_page(document, names, theme)
    images = [(item, render_diagram(document, item, theme)) for item in names]
    return render_svg_gallery(images, theme, title="Railroad diagrams").svg


def _render_page(document: Document, names: Sequence[str], theme: Theme) -> str:
    """Return a self-contained HTML page with the doc comment and the diagram of each of `names`."""
    palette = PALETTES[theme]
    title = escape(document.info.path.name if document.info.path else document.grammar.start)
    lines = [
        "<!doctype html>",
        '<meta charset="utf-8">',
        f"<title>{title}</title>",
        f"<style>body {{ margin: 2em; font-family: system-ui, sans-serif; color: {palette.token};"
        f" background: {palette.background} }} svg {{ max-width: 100%; height: auto }}</style>",
        f"<h1>{title}</h1>",
    ]
    for name in names:
        lines.append(f'<h2 id="{quote(name)}">{escape(escape_control_characters(name))}</h2>')
        first_rule_index = document.grammar.rule_indices_by_lhs[name][0]
        if comment := " ".join(document.get_doc_comment(first_rule_index)):
            lines.append(f"<p>{escape(escape_control_characters(comment))}</p>")
        lines.append(render_diagram(document, name, theme, has_links=len(names) > 1).svg.strip())
    return "\n".join(lines)


def _format_style_sheet(theme: Theme) -> str:
    palette = PALETTES[theme]
    declarations = {
        "": f"background: {palette.background}",
        "path": f"fill: none; stroke: {palette.edge}; stroke-width: 1.5",
        "rect": f"fill: {palette.background}; stroke: {palette.edge}; stroke-width: 1.5",
        "text": f"font: 14px monospace; text-anchor: middle; fill: {palette.token}",
        "g text": "white-space: pre",
        "text.comment": "font: italic 12px monospace",
        ".non-terminal rect": f"fill: {palette.label_fill}; stroke: {palette.label}",
        ".non-terminal text": f"fill: {palette.label}",
    }
    return "\n".join(f".railroad-diagram {key} {{ {text} }}" for key, text in declarations.items())


class _DiagramBuilder:
    """Converts rules to diagram items. Its recursion is bounded by `MAX_NESTING_DEPTH`."""

    def __init__(self, document: Document, *, has_links: bool) -> None:
        self._grammar = document.grammar
        self._printer = document.printer
        self._has_links = has_links
        self.is_truncated = False

    def build_choice(
        self, rhs_list: Sequence[Rhs], *, wraps_rows: bool = False
    ) -> railroad.DiagramItem:
        distinct_rhs = list(dict.fromkeys(rhs_list))
        build_item = self._build_rows if wraps_rows else self._build_sequence
        items = [build_item(rhs) for rhs in distinct_rhs[:_MAX_ALTERNATIVES]]
        if (omitted_count := len(distinct_rhs) - _MAX_ALTERNATIVES) > 0:
            self.is_truncated = True
            items.append(railroad.Comment(f"and {omitted_count:,} more"))
        return items[0] if len(items) == 1 else railroad.Choice(0, *items)

    def _build_rows(self, rhs: Rhs) -> railroad.DiagramItem:
        """Return the sequence `rhs`, broken into rows of a readable width."""
        rows: list[list[Symbol]] = [[]]
        row_length = 0
        for symbol in self._truncate_sequence(rhs):
            length = self._measure_symbol(symbol)
            if rows[-1] and row_length + length > _MAX_ROW_CHARACTERS:
                rows.append([])
                row_length = 0
            rows[-1].append(symbol)
            row_length += length
        items = [self._build_sequence(tuple(row)) for row in rows]
        return items[0] if len(items) == 1 else railroad.Stack(*items)

    def _measure_symbol(self, symbol: Symbol) -> int:
        """Estimate the width of the diagram of `symbol`, in characters."""
        if is_helper(symbol, HelperKind.GROUP, HelperKind.REPETITION) and isinstance(symbol, str):
            rhs_list = get_rhs_list(self._grammar, symbol)
            if item := find_repeated_item(symbol, rhs_list):
                rhs_list = [(item,)]
            widths = (sum(map(self._measure_symbol, rhs)) for rhs in rhs_list)
            return max(widths) + _BOX_PADDING_CHARACTERS
        return len(self._format_label(symbol)) + _BOX_PADDING_CHARACTERS

    def _truncate_sequence(self, rhs: Rhs) -> Rhs:
        if len(rhs) <= _MAX_SEQUENCE_LENGTH:
            return rhs
        self.is_truncated = True
        return (*rhs[: _MAX_SEQUENCE_LENGTH - 1], ELLIPSIS)

    def _build_sequence(self, rhs: Rhs) -> railroad.DiagramItem:
        items = [
            self._build_symbol(symbol)
            for symbol in self._truncate_sequence(rhs)
            if not is_helper(symbol, HelperKind.ACTION, HelperKind.MARKER)
        ]
        if len(items) > 1:
            return railroad.Sequence(*items)
        return items[0] if items else railroad.Skip()

    def _build_symbol(self, symbol: Symbol) -> railroad.DiagramItem:
        if isinstance(symbol, Terminal) or is_helper(
            symbol, HelperKind.LITERAL, HelperKind.CHARACTER_CLASS
        ):
            return railroad.Terminal(self._format_label(symbol))
        if not isinstance(symbol, HelperName):
            is_linked = self._has_links and symbol in self._grammar.rule_indices_by_lhs
            link = f"#{quote(symbol)}" if is_linked else None
            return railroad.NonTerminal(self._format_label(symbol), href=link)
        rhs_list = get_rhs_list(self._grammar, symbol)
        if (item := find_repeated_item(symbol, rhs_list)) is None:
            return self.build_choice(rhs_list)
        return _build_repetition(self._build_symbol(item), *symbol.bounds)

    def _format_label(self, symbol: Symbol) -> str:
        """The library measures text by its length, so each wide character gets a space."""
        text = escape_control_characters(self._printer.format_symbol(symbol))
        text = truncate_end(text, _MAX_LABEL_LENGTH)
        return text.center(max(cell_len(text), len(text)))


def _build_repetition(
    item: railroad.DiagramItem, minimum: int, maximum: int | None
) -> railroad.DiagramItem:
    if maximum != 1:
        label = None
        if minimum == maximum:
            label = f"{minimum:,} times"
        elif maximum is not None:
            label = f"{minimum:,} to {maximum:,} times"
        elif minimum > 1:
            label = f"{minimum:,} or more times"
        item = railroad.OneOrMore(item, railroad.Comment(label) if label else None)
    return item if minimum else railroad.Optional(item)
