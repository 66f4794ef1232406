"""Generates the reference pages that are derived from the code. Run it with `make docs`."""

import annotationlib
import inspect
import re
import textwrap
from argparse import HelpFormatter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

import skeleta
from skeleta.cli.commands import COMMAND_SUMMARIES, build_command_parser
from skeleta.workspace.settings import Settings

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"

_GENERATED_BLOCK = re.compile(
    r"(?<=<!-- generated: start -->\n).*(?=<!-- generated: end -->)", re.S
)
_DOCSTRING_SECTION = re.compile(r"^(Args|Returns|Raises|Attributes|Example):\n", re.M)
_LINE_WIDTH = 100


def iter_command_sections() -> Iterator[str]:
    """Yield the help of each command."""
    for name in COMMAND_SUMMARIES:
        parser = build_command_parser(name)
        parser.color = False
        parser.formatter_class = partial(HelpFormatter, width=_LINE_WIDTH)
        yield f"### `skeleta {name}`\n\n```text\n{parser.format_help()}```"


def iter_api_sections() -> Iterator[str]:
    """Yield the signature and docstring of each exported function, then of each exported class."""
    values = {name: getattr(skeleta, name) for name in skeleta.__all__}
    for name, value in sorted(values.items(), key=lambda item: inspect.isclass(item[1])):
        yield f"### `{name}`"
        if inspect.isfunction(value):
            yield f"```python\n{_format_signature(value)}\n```"
        description, *sections = _DOCSTRING_SECTION.split(inspect.getdoc(value) or "")
        yield description.strip()
        for title, body in zip(sections[::2], sections[1::2], strict=True):
            yield _format_docstring_section(title, textwrap.dedent(body).strip())


def _format_signature(function: Callable[..., object]) -> str:
    signature = inspect.signature(function, annotation_format=annotationlib.Format.STRING)
    return function.__name__ + signature.format(
        max_width=_LINE_WIDTH - 20, quote_annotation_strings=False
    )


def _format_docstring_section(title: str, body: str) -> str:
    if title == "Example":
        return f"```pycon\n{body}\n```"
    if title == "Returns":
        return f"**Returns:** {body}"
    items = re.sub(r"^(\w+):", r"- `\1`:", body, flags=re.M).replace("\n    ", "\n  ")
    return f"**{'Parameters' if title == 'Args' else title}:**\n\n{items}"


def iter_settings_sections() -> Iterator[str]:
    """Yield the table of the server's settings."""
    properties = msgspec.json.schema(Settings)["$defs"]["Settings"]["properties"]
    rows = ["| Key | Type | Default | Meaning |", "|---|---|---|---|"]
    for key, schema in properties.items():
        default = msgspec.json.encode(schema["default"]).decode()
        default = "Not set" if schema["default"] is None else f"`{default}`"
        rows.append(f"| `{key}` | {_describe_type(schema)} | {default} | {schema['description']} |")
    yield "\n".join(rows)


def _describe_type(schema: dict[str, Any]) -> str:
    schema = schema.get("anyOf", [schema])[0]
    if "maximum" in schema:
        return f"{schema['type']}, {schema['minimum']} to {schema['maximum']}"
    if "exclusiveMinimum" in schema:
        return f"{schema['type']} above {schema['exclusiveMinimum']}"
    return f"array of {schema['items']['type']}s" if "items" in schema else str(schema["type"])


def build_pages() -> dict[Path, str]:
    """Return the up-to-date text of each page that has generated content."""
    generators = {
        "cli.md": iter_command_sections,
        "python-api.md": iter_api_sections,
        "settings.md": iter_settings_sections,
    }
    pages = {}
    for name, iter_sections in generators.items():
        path = REFERENCE_DIRECTORY / name
        prefix, suffix = _GENERATED_BLOCK.split(path.read_text("utf-8"))
        pages[path] = prefix + "\n" + "\n\n".join(iter_sections()) + "\n\n" + suffix
    return pages


if __name__ == "__main__":
    for page_path, page_text in build_pages().items():
        page_path.write_text(page_text, "utf-8")
