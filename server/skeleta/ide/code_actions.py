"""Code actions: quick fixes, refactorings and fix-all. Their edits are computed on demand."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from typing import NamedTuple

from skeleta import lint
from skeleta.diagnostics import Diagnostic, Fix
from skeleta.editing import apply_fix, can_apply_fix
from skeleta.errors import SkeletaError
from skeleta.ide.refactorings import find_refactorings
from skeleta.lint.rules.reducible import iter_grammar_fixes
from skeleta.syntax import SourceFile
from skeleta.text.edit import Edit, join_edit_lists
from skeleta.text.span import Span
lazy from skeleta.minimization import AnySuggestion

_MAX_QUICK_FIXES = 30

type FixesByRegion = Mapping[str, Fix]
"""The fix to apply to each document of a file, by `Document.key`."""


class CodeActionKind(StrEnum):
    """Hierarchical kinds: `refactor` includes `refactor.inline`."""

    QUICK_FIX = "quickfix"
    EXTRACT = "refactor.extract"
    INLINE = "refactor.inline"
    REWRITE = "refactor.rewrite"
    FIX_ALL = "source.fixAll"


class CodeAction(NamedTuple):
    """An action. A quick fix names its `diagnostic`, and is preferred if it is safe."""

    title: str
    kind: CodeActionKind
    fixes: FixesByRegion
    diagnostic: Diagnostic | None = None
    is_preferred: bool = False


def compute_code_actions(
    source_file: SourceFile,
    span: Span,
    diagnostics_by_region: Mapping[str, Sequence[Diagnostic]],
    ignored_codes: frozenset[str] = frozenset(),
    requested_kinds: Collection[str] = (),
    suggestions_by_region: Mapping[str, AnySuggestion | None] = frozendict(),
) -> list[CodeAction]:
    """Return the actions for `span`, with distinct titles.

    Args:
        source_file: The file that contains `span`.
        span: The selection, or an empty span at the cursor.
        diagnostics_by_region: The current diagnostics of each document, by `Document.key`.
        ignored_codes: The diagnostic codes whose fixes fix-all skips.
        requested_kinds: If not empty, only actions of these kinds or their subkinds are returned.
        suggestions_by_region: The current result of each document's minimization.
    """
    actions = [
        *_list_quick_fix_actions(span, diagnostics_by_region),
        *_iter_refactoring_actions(source_file, span),
        *_iter_minimization_actions(source_file, span, suggestions_by_region),
        *_iter_fix_all_actions(diagnostics_by_region, ignored_codes),
    ]
    actions_by_title: dict[str, CodeAction] = {}
    for action in actions:
        if not requested_kinds or any(_is_subkind(action.kind, kind) for kind in requested_kinds):
            actions_by_title.setdefault(action.title, action)
    return list(actions_by_title.values())


def compute_action_edits(source_file: SourceFile, fixes: FixesByRegion) -> list[Edit]:
    """Return the verified edits of one action.

    Raises:
        SkeletaError: A fix cannot be applied. The message gives the reason.
    """
    return join_edit_lists(
        apply_fix(source_file.get_document(key), fix).edits for key, fix in fixes.items()
    )


def compute_edits_of_actions(
    source_file: SourceFile, actions: Sequence[FixesByRegion]
) -> list[list[Edit]]:
    """Return the edits of each of `actions`. An action that cannot be applied has none."""
    edit_lists = []
    for fixes in actions:
        try:
            edit_lists.append(compute_action_edits(source_file, fixes))
        except SkeletaError:
            edit_lists.append([])
    return edit_lists


def _is_subkind(kind: str, parent_kind: str) -> bool:
    return kind == parent_kind or kind.startswith(f"{parent_kind}.")


def _list_quick_fix_actions(
    span: Span, diagnostics_by_region: Mapping[str, Sequence[Diagnostic]]
) -> list[CodeAction]:
    actions_by_title: dict[str, CodeAction] = {}
    for key, diagnostics in diagnostics_by_region.items():
        for diagnostic in diagnostics:
            if diagnostic.span.intersects(span) and len(actions_by_title) < _MAX_QUICK_FIXES:
                for fix in diagnostic.fixes:
                    action = CodeAction(
                        fix.title, CodeActionKind.QUICK_FIX, {key: fix}, diagnostic, fix.safe
                    )
                    actions_by_title.setdefault(fix.title, action)
    return list(actions_by_title.values())


def _iter_refactoring_actions(source_file: SourceFile, span: Span) -> Iterator[CodeAction]:
    if document := source_file.find_document_at(span.start):
        for kind, fix in find_refactorings(document, span):
            yield CodeAction(fix.title, CodeActionKind(f"refactor.{kind}"), {document.key: fix})


def _iter_minimization_actions(
    source_file: SourceFile, span: Span, suggestions_by_region: Mapping[str, AnySuggestion | None]
) -> Iterator[CodeAction]:
    """Offer the full suggestion on the start symbol's rules, and on those that it changes."""
    document = source_file.find_document_at(span.start)
    if not document or not (suggestion := suggestions_by_region.get(document.key)):
        return
    rule_indices = set(document.find_rules_in(span))
    names = {document.grammar.rules[index].lhs for index in rule_indices}
    if document.grammar.start in names or suggestion.affects_rules(document.grammar, rule_indices):
        for fix in iter_grammar_fixes(document, suggestion):
            if can_apply_fix(document, fix):
                yield CodeAction(fix.title, CodeActionKind.REWRITE, {document.key: fix})


def _iter_fix_all_actions(
    diagnostics_by_region: Mapping[str, Sequence[Diagnostic]], ignored_codes: frozenset[str]
) -> Iterator[CodeAction]:
    """Yield one action for all documents that have a safe fix, if there are any."""
    change = partial(lint.compute_safe_fix_edits, ignored_codes=ignored_codes)
    fix_all = Fix("Apply every safe fix", change, safe=True)
    fixes = {
        key: fix_all
        for key, diagnostics in diagnostics_by_region.items()
        if any(fix.safe for diagnostic in diagnostics for fix in diagnostic.fixes)
    }
    if fixes:
        yield CodeAction(fix_all.title, CodeActionKind.FIX_ALL, fixes)
