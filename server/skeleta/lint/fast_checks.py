"""Run the lint rules that are fast enough for every keystroke."""

from collections.abc import Callable

from skeleta.budget import UNLIMITED, Budget
from skeleta.diagnostics import Diagnostic
from skeleta.errors import OutOfBudgetError
from skeleta.lint.postprocess import postprocess_diagnostics, sort_diagnostics
from skeleta.lint.registry import RULES
from skeleta.lint.rule import BudgetedCheck, SlowCheck
from skeleta.syntax import Document

_BUDGET_SHARE = 0.5
_MIN_BUDGET_SECONDS = 0.25
"""A `BudgetedCheck` gets this time even from an expired budget. It suffices for usual grammars."""


def run_fast_checks(
    document: Document,
    budget: Budget = UNLIMITED,
    on_undecided: Callable[[str, str], object] = lambda _code, _question: None,
) -> list[Diagnostic]:
    """Return the postprocessed diagnostics of every applicable rule that needs no analysis.

    Args:
        document: The document to check.
        budget: Each `BudgetedCheck` gets a share of it. The other checks always complete.
        on_undecided: Called with the code and the question of each check that runs out of time.
    """
    diagnostics = []
    for rule in RULES.values():
        check = rule.check
        if isinstance(check, SlowCheck) or not rule.is_applicable(document):
            continue
        if isinstance(check, BudgetedCheck):
            share = Budget(max(budget.remaining_seconds * _BUDGET_SHARE, _MIN_BUDGET_SECONDS))
            try:
                rule_diagnostics = check.check_document(document, share)
            except OutOfBudgetError:
                on_undecided(rule.code, check.question)
                continue
        else:
            rule_diagnostics = check(document)
        diagnostics += postprocess_diagnostics(document, rule_diagnostics)
    return sort_diagnostics(diagnostics)
