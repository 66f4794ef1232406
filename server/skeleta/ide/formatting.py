"""Formatting of a file."""

from typing import NamedTuple

from skeleta.ide.incomplete_grammar import find_syntax_defect
from skeleta.syntax import SourceFile, compute_format_edits
from skeleta.text.edit import Edit, join_edit_lists


class FormattingResult(NamedTuple):
    """The edits, and one warning for each grammar that could not be formatted."""

    edits: list[Edit]
    warnings: list[str]


def format_source_file(source_file: SourceFile) -> FormattingResult:
    """Return minimal edits that format each grammar that has no syntax error."""
    edit_lists, warnings = [], []
    for document in source_file.documents:
        if defect := find_syntax_defect(document):
            warnings.append(f"Cannot format the grammar: {defect.message}.")
        else:
            edit_lists.append(compute_format_edits(document))
    return FormattingResult(join_edit_lists(edit_lists), warnings)
