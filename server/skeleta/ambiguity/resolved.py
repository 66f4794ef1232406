"""Ambiguity of a grammar with precedence: two trees that the resolved LALR(1) tables both allow."""

from skeleta.ambiguity.causes import build_cause, find_divergence
from skeleta.ambiguity.lr.conflict_classifier import ConflictClassifier
from skeleta.ambiguity.result import AmbiguityCause, AmbiguityResult, AmbiguityVerdict
from skeleta.ambiguity.scheduler import run_until
from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.lr.examples import ExampleBuilder
from skeleta.lr.tables import compute_lalr_tables
from skeleta.parsing.printer import MessagePrinter

_CAUSE_SEARCH_SHARE = 0.05
"""The fraction of the budget that remains at the first witness, for finding more causes."""


def decide_resolved_ambiguity(
    grammar: Grammar, budget: Budget, printer: MessagePrinter
) -> AmbiguityResult | None:
    """Return the result for `grammar`, or None if it has no precedence that excludes a tree."""
    if not (grammar.declarations and grammar.declarations.levels):
        return None
    try:
        tables = compute_lalr_tables(grammar, grammar.start, budget)
    except OutOfBudgetError, LimitError:
        return AmbiguityResult(AmbiguityVerdict.UNDECIDED)
    if not tables.has_removed_actions:
        return None
    if not tables.automaton.conflicts:
        proof = "an LALR(1) table in which precedence resolves every conflict"
        return AmbiguityResult(AmbiguityVerdict.UNAMBIGUOUS, proof=proof)

    classifier = ConflictClassifier(tables, ExampleBuilder(tables))
    search = classifier.run()
    run_until(lambda: bool(classifier.witnesses) or budget.is_expired, search)
    if not classifier.witnesses:
        if not classifier.is_complete:
            return AmbiguityResult(AmbiguityVerdict.UNDECIDED)
        proof = "following each conflict that precedence does not resolve to a dead end"
        return AmbiguityResult(AmbiguityVerdict.UNAMBIGUOUS, proof=proof)
    cause_budget = budget.allocate_share(_CAUSE_SEARCH_SHARE)
    run_until(lambda: cause_budget.is_expired, search)

    witnesses = sorted(classifier.witnesses.values(), key=lambda item: len(item.example.words))
    causes: dict[str, AmbiguityCause] = {}
    examined_rules = set()
    for witness in witnesses:
        rules = frozenset(tree.rule_index for tree in find_divergence(*witness.trees))
        if rules not in examined_rules:
            examined_rules.add(rules)
            cause = build_cause(tables.grammar.grammar, *witness.trees, printer)
            causes.setdefault(cause.key, cause)
    best_witness = witnesses[0]
    return AmbiguityResult(
        AmbiguityVerdict.AMBIGUOUS,
        witness=best_witness.example.words,
        trees=best_witness.trees,
        causes=tuple(causes.values()),
    )
