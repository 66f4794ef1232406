"""The `Exporter` of GBNF."""

from collections.abc import Sequence

from skeleta.grammar.characters import Ranges
from skeleta.syntax.ebnf.writer import EbnfExporter
from skeleta.syntax.notations.gbnf.parser import START_NAME
from skeleta.syntax.notations.gbnf.printer import format_class


class GbnfExporter(EbnfExporter):
    title = "GBNF"
    start_name = START_NAME
    name_separator = "-"
    empty_rhs = '""'

    def format_class(self, ranges: Ranges) -> str:
        return format_class(ranges)

    def format_count(self, item: str, minimum: int, maximum: int | None) -> str:
        bounds = f"{minimum}" if minimum == maximum else f"{minimum},{maximum or ''}"
        return f"{item}{{{bounds}}}"

    def format_definition(self, name: str, lines: Sequence[str]) -> str:
        head = f"{name} ::= "
        return head + f" |\n{' ' * len(head)}".join(lines)
