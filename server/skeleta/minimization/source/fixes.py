"""Edits for the fixes that apply a part of a suggestion, or more than the suggestion."""

from collections.abc import Sequence

from skeleta.budget import CHECK_BUDGET_SECONDS, UNLIMITED, Budget
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.grammar.transform.duplicates import find_duplicate_groups
from skeleta.grammar.transform.rename import rename_symbols
from skeleta.grammar.transform.trim import remove_rules
from skeleta.minimization.findings import CopyFinding, Finding
from skeleta.minimization.result import MinimizationOptions, Suggestion
from skeleta.minimization.source.edits import compute_minimization_edits, restore_duplicate_rules
from skeleta.minimization.source.scope import compute_document_scope, find_deletable_rules
from skeleta.minimization.steps.replay import replay_changes
from skeleta.minimization.verification.equivalence import is_refuted_by_recheck
from skeleta.syntax import Document
from skeleta.text.edit import Edit, apply_edits
lazy from skeleta.editing.parser_conflicts import require_same_parser

_FIX_BUDGET_SECONDS = 2.0
"""The time for verifying a proved merge again and for counting the parses of examples."""


def compute_finding_edits(
    document: Document, finding: Finding, options: MinimizationOptions
) -> Sequence[Edit]:
    """Return the edits that resolve `finding`, and change nothing else.

    Args:
        options: Those of the suggestion for `document` that has `finding`.

    Raises:
        SkeletaError: The change alters the skeletons or a generated parser, or the notation cannot
            express the result.
    """
    budget = Budget(_FIX_BUDGET_SECONDS)
    scope = compute_document_scope(document, options).scope
    changes = [(0, change) for change in finding.changes]
    state = replay_changes(scope.initial_state, changes, UNLIMITED)
    if not state or is_refuted_by_recheck(scope.initial_state, state, budget.allocate_share(0.5)):
        raise SkeletaError(
            "internal error: the fix changes the skeletons of the grammar, so it was not applied"
        )
    grammar = document.grammar
    target = restore_duplicate_rules(
        grammar,
        scope.build_full_grammar(state),
        find_duplicate_groups(grammar).values(),
        state.renames,
    )
    new_names = finding.new_names if isinstance(finding, CopyFinding) else {}
    renames = {old: new_names.get(new, new) for old, new in state.renames.items()}
    if new_names:
        target = rename_symbols(target, new_names)
    edits = compute_minimization_edits(document, target, {**renames, **new_names}, budget).edits
    if document.semantics.precision == "token_level":
        edited_text = apply_edits(document.text, edits)
        try:
            require_same_parser(document, edited_text, Budget(CHECK_BUDGET_SECONDS))
        except UnsupportedEditError as error:
            raise UnsupportedEditError(f"the edited grammar was discarded: {error}") from None
    return edits


def compute_edits_without_unused_rules(
    document: Document, suggestion: Suggestion
) -> Sequence[Edit]:
    """Return the edits of `suggestion`, extended to delete unreachable and unproductive rules."""
    grammar, renames = suggestion.grammar, suggestion.renames
    roots = [renames.get(root, root) for root in document.roots]
    target = remove_rules(grammar, find_deletable_rules(document, grammar, roots))
    return compute_minimization_edits(document, target, renames, Budget(_FIX_BUDGET_SECONDS)).edits
