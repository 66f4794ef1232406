"""The output formats of `skeleta check`. Each module defines `print_report(results)`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skeleta.cli.inputs import InputError
from skeleta.cli.output.streams import print_note
from skeleta.diagnostics import Diagnostic
from skeleta.text.messages import format_list
from skeleta.text.span import Span


class CheckedFile(NamedTuple):
    """The result of checking one file.

    Attributes:
        path: The file name as the user gave it.
        lines: The lines that the spans of `diagnostics` refer to.
        diagnostics: The findings, by severity and then by position.
        undecided: A noun phrase for each analysis that ended without an answer.
    """

    path: str
    lines: Sequence[str]
    diagnostics: Sequence[Diagnostic]
    undecided: Sequence[str]

    def format_undecided(self) -> str:
        """Return a sentence that lists `undecided`, which must not be empty."""
        return f"Not decided in {self.path}: {format_list(self.undecided)}."


def iter_diagnostics(
    results: Iterable[CheckedFile | InputError],
) -> Iterator[tuple[str, Diagnostic]]:
    """Yield each diagnostic with its path, and print what was not decided to standard error."""
    for result in results:
        if isinstance(result, CheckedFile):
            for diagnostic in result.diagnostics:
                yield result.path, diagnostic
            if result.undecided:
                print_note(result.format_undecided())


def convert_to_one_based(span: Span) -> Span:
    """Return `span` with lines and columns counted from 1, as every report shows them."""
    return Span(*(number + 1 for number in span))
