"""Find the rules that add no skeleton."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.minimization.changes import RuleDeletion
from skeleta.minimization.findings.role_names import is_role_name
from skeleta.minimization.passes.catalog import PassCatalog
from skeleta.minimization.passes.runner import run_to_fixpoint
from skeleta.minimization.scope import Scope
from skeleta.minimization.verification.equivalence import is_equivalence_affordable
from skeleta.minimization.verification.structural_ambiguity import find_overlapping_rules


class SubsumptionFinding(NamedTuple):
    """The deletions of the rules of one nonterminal that add no skeleton.

    Attributes:
        changes: The deletions from the initial state.
        source_deletions: The same deletions, with the rules as the source grammar has them.
    """

    changes: Sequence[RuleDeletion]
    source_deletions: Sequence[RuleDeletion]


def find_subsumed_rules(
    scope: Scope, catalog: PassCatalog, budget: Budget
) -> list[SubsumptionFinding]:
    """Return the rules of `scope` that are shown within `budget` to add no skeleton."""
    state = scope.initial_state
    passes = catalog.list_simulation_prunes()
    with suppress(OutOfBudgetError, LimitError):
        if passes and is_equivalence_affordable(state):
            # The skeletons of a subsumed rule have a second parse tree.
            if not find_overlapping_rules(state.grammar, budget):
                return []
            passes += catalog.list_rule_deletions()
    deletions_by_lhs: defaultdict[str, list[RuleDeletion]] = defaultdict(list)
    for batch in run_to_fixpoint(state, passes, budget).history:
        for change in batch.changes:
            assert isinstance(change, RuleDeletion)
            deletions_by_lhs[change.rule.lhs].append(change)
    return [
        SubsumptionFinding(deletions, [_decode_deletion(scope, item) for item in deletions])
        for deletions in deletions_by_lhs.values()
        if not all(_is_role_alternative(state.grammar, item.rule) for item in deletions)
    ]


def _is_role_alternative(grammar: Grammar, rule: Rule) -> bool:
    """Return whether `rule` defines or selects one of two equal role names under one parent.

    `type_name -> array_name | struct_name` documents what a `NAME` may denote.
    """
    alternatives = index_alternatives(grammar)
    for name in (rule.lhs, *rule.rhs[-1:]):
        if not isinstance(name, str) or name not in alternatives or not is_role_name(grammar, name):
            continue
        for index in index_symbol_uses(grammar).get(name, ()):
            parent, rhs, _ = grammar.rules[index]
            if (name == rule.lhs or (parent, rhs) == rule[:2]) and any(
                sibling != rhs
                and sibling[:-1] == rhs[:-1]
                and isinstance(sibling[-1], str)
                and alternatives.get(sibling[-1]) == alternatives[name]
                for sibling in filter(None, alternatives[parent])
            ):
                return True
    return False


def _decode_deletion(scope: Scope, deletion: RuleDeletion) -> RuleDeletion:
    subsuming_rule = deletion.subsuming_rule and scope.decode_rule(deletion.subsuming_rule)
    return RuleDeletion(scope.decode_rule(deletion.rule), deletion.criterion, subsuming_rule)
