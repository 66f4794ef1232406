"""The host of Jupyter notebooks, whose code cells are read as one Python file."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Severity
from skeleta.syntax.protocol import Region, SourceInfo, UnreadableRegion
from skeleta.text.lines import LineIndex
lazy from skeleta.syntax.hosts.notebook.layout import NotebookLayout
lazy from skeleta.syntax.hosts.python.regions import find_python_regions


@dataclass(frozen=True)
class NotebookHost:
    """The `Host` of a notebook's JSON text, in version 4 of the format."""

    extensions = (".ipynb",)
    language_ids = ()

    def find_regions(self, text: str, info: SourceInfo) -> Sequence[Region | UnreadableRegion]:
        try:
            layout = NotebookLayout(text)
        except json.JSONDecodeError as error:
            message = f"the file is not a valid notebook: {error.msg[0].lower()}{error.msg[1:]}"
            span = LineIndex(text).get_span(error.pos, error.pos)
            diagnostic = Diagnostic(SYNTAX_ERROR_CODE, Severity.ERROR, message, span)
            return [UnreadableRegion("1", (), diagnostic)]
        return find_python_regions(layout)


HOST = NotebookHost()
