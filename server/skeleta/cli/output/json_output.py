"""JSON output. Trees can be nested more deeply than any JSON library's recursion limit."""

import json

from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Tree

_format_scalar = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


class FormattedJson(str):
    """Text that is already JSON, and that `format_json` inserts as it is."""

    __slots__ = ()


def format_json_tree(tree: Tree, budget: Budget = UNLIMITED) -> FormattedJson:
    """Return `tree` as nested lists, each with a label followed by the children."""

    def format_opening(label: str) -> str:
        budget.raise_if_expired()
        return f"[{_format_scalar(label)}"

    return FormattedJson(tree.format_brackets(format_opening, _format_scalar, ", ", "]"))


def format_json(value: object) -> str:
    """Return `value` as one line of JSON. A tree is a nested list, and a named tuple an object."""
    if isinstance(value, FormattedJson):
        return value
    if isinstance(value, Tree):
        return format_json_tree(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, dict):
        members = (f"{_format_scalar(key)}: {format_json(item)}" for key, item in value.items())
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(format_json, value)) + "]"
    return _format_scalar(value)


def print_json(value: object) -> None:
    """Print `format_json(value)` to standard output."""
    print(format_json(value))
