"""Passes that merge bisimilar nonterminals."""

from skeleta.automata.relations.bisimulation import (
    compute_backward_bisimulation,
    compute_forward_bisimulation,
)
from skeleta.budget import Budget
from skeleta.minimization.changes import Coefficient, Merge, MergeCriterion
from skeleta.minimization.passes.merging import list_merge_groups, propose_merges
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.certificates import UnionCertificate


def merge_backward_bisimilar(state: MinimizationState, budget: Budget) -> list[Transformation]:
    """Merge nonterminals that have the same rules. Only the rules of each target are retained."""
    classes = compute_backward_bisimulation(state.grammar, budget)
    merges = [
        Merge(target, tuple(sources), {target: 1}, MergeCriterion.BACKWARD_BISIMULATION)
        for target, *sources in list_merge_groups(state, classes)
    ]
    components = {source: merge.coefficients for merge in merges for source in merge.sources}
    return propose_merges(state.grammar, merges, UnionCertificate(components, is_new_coarse=False))


def merge_forward_bisimilar(state: MinimizationState, budget: Budget) -> list[Transformation]:
    """Merge nonterminals that occur in the same contexts. The rules of all members are retained.

    In a weighted grammar, each member's weights are scaled by its fraction of the uses' weight.
    """
    classes, use_weights = compute_forward_bisimulation(state.grammar, state.roots, budget)
    merges = []
    for members in list_merge_groups(state, classes):
        coefficients: dict[str, Coefficient] = dict.fromkeys(members, 1)
        if state.grammar.is_weighted:
            total_weight = sum(use_weights[name] for name in members)
            coefficients = {name: use_weights[name] / total_weight for name in members}
        target, *sources = members
        merges.append(
            Merge(target, tuple(sources), coefficients, MergeCriterion.FORWARD_BISIMULATION)
        )
    components = {merge.target: merge.coefficients for merge in merges}
    return propose_merges(state.grammar, merges, UnionCertificate(components, is_new_coarse=True))
