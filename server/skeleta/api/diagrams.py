"""The API function that draws railroad diagrams."""

from typing import Literal

from skeleta.api.inputs import GrammarLike, load_valid_document
from skeleta.render import Theme, render_diagrams


def draw_diagram(
    grammar: GrammarLike,
    name: str | None = None,
    *,
    format: Literal["svg", "html"] = "svg",
    theme: str = Theme.LIGHT.value,
) -> str:
    """Return railroad diagrams, as one SVG document or one HTML page.

    Args:
        grammar: The grammar to draw.
        name: The nonterminal to draw. By default every nonterminal is drawn.
        format: `svg`, or `html` for a page with links between the diagrams.
        theme: `light`, `dark`, `high-contrast` or `high-contrast-light`.

    Raises:
        SkeletaError: The grammar has a syntax error or no rules, or `name` is not defined.

    Example:
        >>> skeleta.draw_diagram("grammars/json.cfg").startswith("<svg")
        True
    """
    return render_diagrams(load_valid_document(grammar), name, format, Theme(theme))
