"""Passes that delete the rules which another rule simulates (Almeida, Holík and Mayr 2016).

Only strictly dominated rules are deleted, so each has a dominating rule that remains. Nonterminals
that simulate each other are bisimilar afterward, and `bisimulation_merge` merges them. The passes
do not preserve weights.
"""

from collections import defaultdict
from collections.abc import Sequence

from skeleta.automata.relations.rhs_trie import build_rhs_trie
from skeleta.automata.relations.simulation import (
    compute_downward_simulation,
    compute_upward_simulation,
)
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.minimization.changes import DeletionCriterion, RuleDeletion
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.certificates import Certificate, SimulationCertificate


def prune_by_downward_simulation(state: MinimizationState, budget: Budget) -> list[Transformation]:
    """Delete each rule whose right-hand side is simulated by another of the same nonterminal."""
    grammar = state.grammar
    simulators = compute_downward_simulation(grammar, budget)
    simulated_symbols = {symbol for symbol, symbols in simulators.items() if len(symbols) > 1}
    deletions = []
    for rule in grammar.rules:
        if simulated_symbols.isdisjoint(rule.rhs):
            continue
        budget.raise_if_expired()
        choices = [simulators[symbol] for symbol in rule.rhs]
        for index in sorted(build_rhs_trie(grammar).find_matching_rules(choices)):
            other_rule = grammar.rules[index]
            is_strictly_dominated = other_rule.lhs == rule.lhs and any(
                symbol not in simulators[other_symbol]
                for symbol, other_symbol in zip(rule.rhs, other_rule.rhs, strict=True)
            )
            if is_strictly_dominated:
                deletions.append(
                    RuleDeletion(rule, DeletionCriterion.DOWNWARD_SIMULATION, other_rule)
                )
                break
    return propose_deletions(grammar, deletions, SimulationCertificate(simulators, is_upward=False))


def prune_by_upward_simulation(state: MinimizationState, budget: Budget) -> list[Transformation]:
    """Delete each rule whose right-hand side also belongs to a nonterminal with more contexts."""
    grammar = state.grammar
    simulators = compute_upward_simulation(grammar, state.roots, budget)
    lhs_by_rhs: defaultdict[Rhs, set[str]] = defaultdict(set)
    for rule in grammar.rules:
        lhs_by_rhs[rule.rhs].add(rule.lhs)
    deletions = []
    for rule in grammar.rules:
        if len(simulators[rule.lhs]) == 1:
            continue
        budget.raise_if_expired()
        dominating_names = [
            name
            for name in lhs_by_rhs[rule.rhs] & simulators[rule.lhs]
            if rule.lhs not in simulators[name]
        ]
        if dominating_names:
            other_rule = Rule(min(dominating_names, key=state.get_name_rank), rule.rhs)
            deletions.append(RuleDeletion(rule, DeletionCriterion.UPWARD_SIMULATION, other_rule))
    return propose_deletions(grammar, deletions, SimulationCertificate(simulators, is_upward=True))


def propose_deletions(
    grammar: Grammar, deletions: Sequence[RuleDeletion], certificate: Certificate | None = None
) -> list[Transformation]:
    """Return the one transformation that makes all `deletions`, if there are any."""
    if not deletions:
        return []
    deleted_rules = {deletion.rule for deletion in deletions}
    rules = tuple(rule for rule in grammar.rules if rule not in deleted_rules)
    return [Transformation(Grammar(grammar.start, rules), tuple(deletions), certificate)]
