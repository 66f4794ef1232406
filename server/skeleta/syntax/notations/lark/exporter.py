"""The `Exporter` of Lark's notation. Lark's default parser, Earley, reads the result exactly."""

from collections.abc import Sequence

from skeleta.grammar.characters import ALL_CHARACTERS, Ranges, format_ranges
from skeleta.syntax.ebnf.writer import EbnfExporter


class LarkExporter(EbnfExporter):
    title = "Lark"
    start_name = "start"
    name_separator = "_"
    empty_rhs = ""

    def convert_name(self, name: str) -> str:
        rule_name = super().convert_name(name).lower()
        return f"rule_{rule_name}" if rule_name[0].isdigit() else rule_name

    def format_class(self, ranges: Ranges) -> str:
        if ranges == ALL_CHARACTERS:
            return r"/[\s\S]/"
        # Lark decodes `\xHH` before `re` reads it, so that escape protects no metacharacter.
        text = format_ranges(ranges).replace(r"\x2D", r"\-").replace(r"\x5E", r"\^")
        return "/" + text.replace("/", r"\/") + "/"

    def format_count(self, item: str, minimum: int, maximum: int | None) -> str:
        if maximum is None:
            return f"{item}~{minimum} {item}*"
        return f"{item}~{minimum}" if minimum == maximum else f"{item}~{minimum}..{maximum}"

    def format_definition(self, name: str, lines: Sequence[str]) -> str:
        return f"\n{' ' * len(name)}| ".join([f"{name}: {lines[0]}", *lines[1:]]).rstrip()
