"""Python files and notebooks for the tests of the hosts."""

import json
from pathlib import PurePath

from skeleta.syntax import SourceInfo, read_source_file
from skeleta.text.lines import LineIndex


def read_python(text):
    return read_source_file(text, SourceInfo(PurePath("parser.py")))


def read_notebook(text):
    return read_source_file(text, SourceInfo(PurePath("parser.ipynb")))


def build_notebook(*cells, indent=1, ensure_ascii=False, splits_lines=True):
    """Return the JSON of a notebook with the code `cells`, after a Markdown cell with a decoy."""
    decoy = 'CFG.fromstring("S -> decoy")'
    code_cells = [
        {
            "cell_type": "code",
            "outputs": [{"source": decoy}],
            "source": cell.splitlines(keepends=True) if splits_lines else cell,
        }
        for cell in cells
    ]
    notebook = {"cells": [{"cell_type": "markdown", "source": [decoy]}, *code_cells], "nbformat": 4}
    return json.dumps(notebook, indent=indent, ensure_ascii=ensure_ascii)


def get_code_cells(notebook_text):
    return ["".join(cell["source"]) for cell in json.loads(notebook_text)["cells"][1:]]


def get_span_text(text, span):
    line_index = LineIndex(text)
    return text[line_index.get_offset(span.start) : line_index.get_offset(span.end)]
