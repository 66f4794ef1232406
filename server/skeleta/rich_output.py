"""The hook through which IPython's `_repr_*_` methods, in any layer, reach a renderer.

The root package, which is above all layers and is imported before any of them, sets the renderer.
"""

lazy from collections.abc import Callable

_renderer: Callable[[object], str]


def set_rich_renderer(renderer: Callable[[object], str]) -> None:
    """Make `render_rich_output` call `renderer`."""
    global _renderer
    _renderer = renderer


def render_rich_output(value: object) -> str:
    """Return the SVG or HTML that a notebook shows for `value`."""
    return _renderer(value)
