"""Warns of edits that remove a name which code outside the grammar can use."""

from collections.abc import Iterable
from contextlib import suppress

from skeleta.diagnostics import Fix
from skeleta.errors import SkeletaError
from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.syntax import Document
from skeleta.text.messages import format_symbol_list

_TITLE_MARK = " (a transformer can see "
_MAX_LISTED_NAMES = 3


def list_significant_names(document: Document, symbols: Iterable[Symbol]) -> list[str]:
    """Return the names of those of `symbols` that code outside the grammar can use."""
    names = (symbol.word if isinstance(symbol, Terminal) else symbol for symbol in symbols)
    return list(filter(document.semantics.is_name_significant, names))


def format_name_warning(names: Iterable[str]) -> str:
    """Return a sentence that asks the user to update the code that uses `names`."""
    return (
        f"A transformer or visitor can see {format_symbol_list(names)}, which this edit renames. "
        "Update that code too."
    )


def mark_removed_names(document: Document, fix: Fix) -> Fix:
    """Return `fix` with a title that says so, if it removes a significant name.

    A safe fix needs no test, because `apply_fix` verifies that it keeps every nonterminal.
    """
    if fix.safe or _TITLE_MARK in fix.title or document.semantics.precision != "token_level":
        return fix
    if not any(map(document.semantics.is_name_significant, document.grammar.nonterminals)):
        return fix
    change: object = fix.change
    if callable(change) and fix.requires & (EditCapability.DELETE_RULE | EditCapability.RENAME):
        with suppress(SkeletaError):
            change = change(document)
    if not isinstance(change, GrammarEdit):
        return fix
    remaining_names = change.apply_to(document.grammar).rule_indices_by_lhs
    removed_names = (name for name in document.grammar.nonterminals if name not in remaining_names)
    if not (names := list_significant_names(document, removed_names)):
        return fix
    quoted_names = format_symbol_list(names, max_count=_MAX_LISTED_NAMES)
    return fix._replace(title=f"{fix.title}{_TITLE_MARK}{quoted_names})")
