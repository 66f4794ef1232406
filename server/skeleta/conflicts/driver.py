"""The entry point of the command and the API."""

from skeleta.ambiguity.portfolio import describe_incompleteness
from skeleta.budget import Budget
from skeleta.conflicts.lalr import find_lalr_conflicts
from skeleta.conflicts.ll1 import find_ll1_conflicts
from skeleta.conflicts.result import ConflictReport
from skeleta.errors import SkeletaError
from skeleta.syntax import Document


def find_conflicts(document: Document, budget: Budget, *, ll1: bool = False) -> ConflictReport:
    """Return the LALR(1) conflicts of `document`, or its LL(1) conflicts if `ll1` is true.

    Raises:
        SkeletaError: The grammar is incomplete, so that its conflicts would be missed.
        OutOfBudgetError: `budget` expired before the conflicts were counted.
        LimitError: The automaton or the number of conflicts is too large.
    """
    document.grammar.require_context_free("conflict analysis")
    if reason := describe_incompleteness(document.grammar):
        raise SkeletaError(f"cannot list the conflicts: {reason}")
    return find_ll1_conflicts(document, budget) if ll1 else find_lalr_conflicts(document, budget)
