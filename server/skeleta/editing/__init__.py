"""Applying edits to a document: write, read back and verify."""

from skeleta.editing.apply import (
    apply_fix,
    apply_grammar_edit,
    can_apply_fix,
    find_introduced_diagnostics,
)
from skeleta.editing.host_names import (
    format_name_warning,
    list_significant_names,
    mark_removed_names,
)
from skeleta.editing.result import EditResult, apply_text_edits, chain_results

__all__ = [
    "EditResult",
    "apply_fix",
    "apply_grammar_edit",
    "apply_text_edits",
    "can_apply_fix",
    "chain_results",
    "find_introduced_diagnostics",
    "format_name_warning",
    "list_significant_names",
    "mark_removed_names",
]
