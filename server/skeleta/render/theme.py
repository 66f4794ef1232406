"""Color themes for SVG. Colors are explicit, because an image cannot inherit the editor's."""

from enum import StrEnum
from typing import NamedTuple


class Theme(StrEnum):
    LIGHT = "light"
    DARK = "dark"
    HIGH_CONTRAST = "high-contrast"
    HIGH_CONTRAST_LIGHT = "high-contrast-light"


class Palette(NamedTuple):
    """The colors of a theme. Nodes that differ from the comparison tree use `highlight`."""

    background: str
    border: str
    edge: str
    token: str
    label: str
    label_fill: str
    highlight: str
    highlight_fill: str


PALETTES = {
    Theme.LIGHT: Palette(
        background="#ffffff",
        border="#d8dee4",
        edge="#87919c",
        token="#1f2328",
        label="#0b57b0",
        label_fill="#e8f1fd",
        highlight="#a84300",
        highlight_fill="#ffeedd",
    ),
    Theme.DARK: Palette(
        background="#1f1f1f",
        border="#3c3c3c",
        edge="#737d88",
        token="#e8e8e8",
        label="#8ec5ff",
        label_fill="#24344a",
        highlight="#ffb86b",
        highlight_fill="#46301a",
    ),
    Theme.HIGH_CONTRAST: Palette(
        background="#000000",
        border="#6fc3df",
        edge="#ffffff",
        token="#ffffff",
        label="#8fdcff",
        label_fill="#000000",
        highlight="#ffd700",
        highlight_fill="#000000",
    ),
    Theme.HIGH_CONTRAST_LIGHT: Palette(
        background="#ffffff",
        border="#0f4a85",
        edge="#000000",
        token="#000000",
        label="#0f4a85",
        label_fill="#ffffff",
        highlight="#9c1c00",
        highlight_fill="#ffffff",
    ),
}
