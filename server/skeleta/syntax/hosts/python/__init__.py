"""The host of Python files, whose grammars are the strings that reach NLTK or Lark.

The code is never run. `logical_lines` splits it, `calls` finds the calls that load a grammar, and
`evaluation` computes their text from `literals` and `bindings`. `region` maps that text to the
source, and `layout` maps the source to a file or a notebook cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from skeleta.syntax.protocol import Region, SourceInfo, UnreadableRegion
lazy from skeleta.syntax.hosts.python.layout import CellLayout
lazy from skeleta.syntax.hosts.python.regions import find_python_regions


@dataclass(frozen=True)
class PythonHost:
    """The `Host` of a Python file, or of one cell of a notebook that is open in an editor."""

    extensions = (".py", ".pyw")
    language_ids = ("python",)

    def find_regions(self, text: str, info: SourceInfo) -> Sequence[Region | UnreadableRegion]:
        preceding, following = info.cells or ((), ())
        return find_python_regions(CellLayout((*preceding, text, *following), len(preceding)))


HOST = PythonHost()
