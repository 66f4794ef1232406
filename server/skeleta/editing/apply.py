"""The only path by which a `GrammarEdit` or a `Fix` becomes text edits."""

from contextlib import suppress

from skeleta.budget import CHECK_BUDGET_SECONDS, Budget
from skeleta.diagnostics import Diagnostic, Fix
from skeleta.editing.example_counts import apply_count_updates, iter_example_count_updates
from skeleta.editing.result import EditResult, apply_text_edits, chain_results
from skeleta.editing.verification import (
    find_external_names,
    has_expected_rules,
    has_same_distinct_rules,
)
from skeleta.errors import LimitError, OutOfBudgetError, UnsupportedEditError
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import Document, build_directive_updates, build_inherited_suppressions

_MISREAD_MESSAGE = "the edited rules would be misread in this file's notation"


def apply_grammar_edit(document: Document, edit: GrammarEdit) -> EditResult:
    """Write `edit` in the document's notation, update its directives, and verify the result.

    The result has the intended rules, weights up to rounding, start symbol and example start
    symbols, and no additional syntax error. Order, layout and comments are preserved.

    Raises:
        UnsupportedEditError: The notation or the host cannot express `edit`.
    """
    if not document.can_apply(edit):
        name = document.unsupported_notation or document.notation.name
        message = f"skeleta cannot make this edit in {name} notation"
        if (rule_index := document.find_protected_rule(edit)) is not None:
            line = document.get_rule_origin(rule_index).body.line + 1
            message += f": line {line} has more than plain rules, such as an action or an alias"
        raise UnsupportedEditError(message)
    result = apply_text_edits(document, build_directive_updates(document, edit))
    if result.document.grammar != document.grammar:  # The rule indices of `edit` must stay valid.
        raise UnsupportedEditError(_MISREAD_MESSAGE)
    result = chain_results(document, result, _write_rules(document, result.document, edit))
    suppression_edits = build_inherited_suppressions(document, result.document, edit)
    result = chain_results(document, result, apply_text_edits(result.document, suppression_edits))
    return _update_example_counts(document, result, edit) if edit.updates_example_counts else result


def _write_rules(original: Document, prepared: Document, edit: GrammarEdit) -> EditResult:
    """Return the first candidate that verifies. `prepared` is `original` with new directives."""
    expected = edit.apply_to(original.grammar)
    external_names = find_external_names(original)
    expected_example_starts = [
        example.start and edit.rename_symbol(example.start) for example in original.examples
    ]
    for edits in prepared.iter_candidate_edits(edit):
        result = apply_text_edits(prepared, edits)
        edited = result.document
        if (
            len(edited.errors) <= len(original.errors)
            and expected.start in ("", edited.grammar.start)
            and [example.start for example in edited.examples] == expected_example_starts
            and has_expected_rules(edited, expected, external_names)
        ):
            return result
    raise UnsupportedEditError(_MISREAD_MESSAGE)


def _update_example_counts(document: Document, result: EditResult, edit: GrammarEdit) -> EditResult:
    """Extend `result` by the new counts of the examples that can be parsed within the budget."""
    new_names = {name: edit.rename_symbol(name) for name in document.roots}
    budget = Budget(CHECK_BUDGET_SECONDS)
    updates = []
    with suppress(OutOfBudgetError, LimitError):
        for update in iter_example_count_updates(
            document, result.document.grammar, new_names, budget
        ):
            updates.append(update)
    return apply_count_updates(document, result, updates)


def can_apply_fix(document: Document, fix: Fix) -> bool:
    """Return whether the document's notation supports `fix`, without computing its edits."""
    if isinstance(fix.change, GrammarEdit) and not document.can_apply(fix.change):
        return False
    return fix.requires in document.capabilities


def apply_fix(document: Document, fix: Fix) -> EditResult:
    """Compute and apply the change of `fix`, which was offered for `document`.

    Raises:
        UnsupportedEditError: The change cannot be written, or a safe fix would change the grammar
            by more than merging duplicate rules.
        SkeletaError: The fix does not apply to this grammar.
    """
    change = fix.change if isinstance(fix.change, GrammarEdit) else fix.change(document)
    if isinstance(change, GrammarEdit):
        result = apply_grammar_edit(document, change)
    else:
        result = apply_text_edits(document, change)
    if fix.safe and not (
        len(result.document.errors) <= len(document.errors)
        and has_same_distinct_rules(result.document, document.grammar)
    ):
        raise UnsupportedEditError(f'the fix "{fix.title}" would change the grammar')
    return result


def find_introduced_diagnostics(original: Document, edited: Document) -> list[Diagnostic]:
    """Return the notation's diagnostics of `edited` whose code does not occur in `original`.

    For NLTK's notation, this detects an edit after which NLTK would no longer load the file.
    """
    return [
        diagnostic
        for rule in edited.notation.rules
        if rule.affects_reading and not original.get_diagnostics(rule.code)
        for diagnostic in edited.get_diagnostics(rule.code)
    ]
