"""The steps that every diagnostic passes through: suppression, limits, fix filtering and order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from skeleta.diagnostics import Diagnostic, RelatedInformation, Severity
from skeleta.editing import can_apply_fix, mark_removed_names
from skeleta.lint.registry import RULES
from skeleta.lint.rule import MAX_RELATED_LOCATIONS, MAX_UNSUMMARIZED_DIAGNOSTICS, LazyDiagnostics
from skeleta.lint.rules import reducible
from skeleta.syntax import Document
lazy from skeleta.workspace.settings import Settings

_SEVERITY_RANKS = {severity: rank for rank, severity in enumerate(Severity)}


def postprocess_diagnostics(
    document: Document, diagnostics: Iterable[Diagnostic]
) -> list[Diagnostic]:
    """Prepare `diagnostics` for reporting. Idempotent.

    Removes suppressed and repeated diagnostics, keeps the first `LintRule.max_diagnostics` of each
    code, applies `restrict_fixes` and sorts. If a code exceeds its limit, its last message states
    how many were omitted. Many diagnostics of a rule with a `summary_template` become one.
    """
    diagnostics_by_code: defaultdict[str, list[Diagnostic]] = defaultdict(list)
    seen_keys = set()
    unbuilt_count = 0
    for built_count, diagnostic in enumerate(diagnostics, 1):
        # The rules that a notation generates from one expression have the same span.
        key = diagnostic.code, diagnostic.span, diagnostic.message
        if key in seen_keys or document.is_suppressed(diagnostic.code, diagnostic.span):
            continue
        seen_keys.add(key)
        group = diagnostics_by_code[diagnostic.code]
        group.append(diagnostic)
        is_over_limit = len(group) > RULES[diagnostic.code].max_diagnostics
        if is_over_limit and isinstance(diagnostics, LazyDiagnostics):
            unbuilt_count = len(diagnostics) - built_count
            break

    retained = []
    for code, group in diagnostics_by_code.items():
        max_count, template = RULES[code].max_diagnostics, RULES[code].summary_template
        if template and len(group) > MAX_UNSUMMARIZED_DIAGNOSTICS:
            group[:] = [_build_summary(group, template.format(count=len(group) + unbuilt_count))]
        elif len(group) > max_count:
            omitted_count = len(group) - max_count + unbuilt_count
            group[max_count - 1 :] = [_append_omitted_count(group[max_count - 1], omitted_count)]
        retained += group
    return sort_diagnostics(restrict_fixes(document, diagnostic) for diagnostic in retained)


def restrict_fixes(document: Document, diagnostic: Diagnostic) -> Diagnostic:
    """Remove the fixes that `document` cannot apply, and unmark those that are not safe in it."""
    fixes = tuple(fix for fix in diagnostic.fixes if can_apply_fix(document, fix))
    if diagnostic.code != reducible.CODE:  # It marks its own fixes, which are slow to compute.
        fixes = tuple(mark_removed_names(document, fix) for fix in fixes)
    if any(fix.safe for fix in fixes) and not _allows_safe_fixes(document, diagnostic.code):
        fixes = tuple(fix._replace(safe=False) for fix in fixes)
    return diagnostic if fixes == diagnostic.fixes else replace(diagnostic, fixes=fixes)


def _allows_safe_fixes(document: Document, code: str) -> bool:
    """Return whether a fix for `code` can be applied without making a guess permanent.

    No fix can while `document` has a syntax error, or an unsuppressed warning from its notation.
    A notation's own fixes respell the text, so they also require that it made no assumption.
    """
    if document.errors:
        return False
    for rule in document.notation.rules:
        if not rule.affects_reading:
            continue
        if rule.code == code and document.assumptions:
            return False
        for diagnostic in document.get_diagnostics(rule.code):
            is_warning = Severity.INFORMATION not in (diagnostic.severity, rule.severity)
            if is_warning and not document.is_suppressed(rule.code, diagnostic.span):
                return False
    return True


def filter_diagnostics(diagnostics: Iterable[Diagnostic], settings: Settings) -> list[Diagnostic]:
    """Return the `diagnostics` whose code is not in `settings.ignore`, sorted."""
    return sort_diagnostics(
        diagnostic for diagnostic in diagnostics if diagnostic.code not in settings.ignore
    )


def sort_diagnostics(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Sort errors before warnings before information, and each severity by position."""
    return sorted(
        diagnostics, key=lambda diagnostic: (_SEVERITY_RANKS[diagnostic.severity], diagnostic.span)
    )


def _build_summary(diagnostics: Sequence[Diagnostic], summary: str) -> Diagnostic:
    """Return the first of `diagnostics`, introduced by `summary` and linked to the next ones."""
    first, *others = diagnostics
    related = (RelatedInformation(other.span, other.message) for other in others)
    return replace(
        first,
        message=f"{summary}. The first: {first.message}",
        related=tuple(islice(related, MAX_RELATED_LOCATIONS)),
    )


def _append_omitted_count(diagnostic: Diagnostic, omitted_count: int) -> Diagnostic:
    verb = "is" if omitted_count == 1 else "are"
    suffix = f"({omitted_count:,} more of this kind {verb} not shown)"
    return replace(diagnostic, message=f"{diagnostic.message} {suffix}", brief_message=None)
