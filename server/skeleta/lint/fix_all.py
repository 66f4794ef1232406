"""Apply all safe fixes, for `skeleta check --fix` and the editor's `source.fixAll` action."""

from collections.abc import Container

from skeleta.diagnostics import Fix
from skeleta.editing import EditResult, apply_fix, chain_results
from skeleta.errors import UnsupportedEditError
from skeleta.lint.postprocess import restrict_fixes
from skeleta.lint.registry import RULES
from skeleta.lint.rule import LintRule
from skeleta.syntax import Document
from skeleta.text.edit import Edit


def compute_safe_fix_edits(document: Document, ignored_codes: Container[str] = ()) -> list[Edit]:
    """Return the edits to `document.text` that apply every safe fix, except for `ignored_codes`.

    Each fix is computed on the result of the previous one. A fix that fails its verification is
    left out, so its diagnostic remains.
    """
    result = EditResult([], document)
    for rule in RULES.values():
        if rule.has_safe_fixes and rule.code not in ignored_codes:
            result = _apply_safe_fixes(rule, document, result)
    return result.edits


def _apply_safe_fixes(rule: LintRule, original: Document, result: EditResult) -> EditResult:
    """Extend `result` with safe fixes of `rule`, until none is left or one makes no progress."""
    previous_texts = set()
    while result.document.text not in previous_texts:
        previous_texts.add(result.document.text)
        if (fix := _find_safe_fix(rule, result.document)) is None:
            break
        try:
            result = chain_results(original, result, apply_fix(result.document, fix))
        except UnsupportedEditError:
            break
    return result


def _find_safe_fix(rule: LintRule, document: Document) -> Fix | None:
    """Return the last safe fix of the first diagnostic that has one. It has the widest scope."""
    if not callable(rule.check) or not rule.is_applicable(document):
        return None
    for diagnostic in rule.check(document):
        if not document.is_suppressed(rule.code, diagnostic.span):
            safe_fixes = [fix for fix in restrict_fixes(document, diagnostic).fixes if fix.safe]
            if safe_fixes:
                return safe_fixes[-1]
    return None
