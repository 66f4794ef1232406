"""Which nonterminals gain a skeleton in a batch of changes, and so must lose their names."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import NamedTuple

from skeleta.automata.equivalence.inclusion import find_including_nonterminals
from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.analysis.dependencies import (
    compute_referenced_nonterminals,
    index_alternatives,
)
from skeleta.grammar.graph import find_reachable
from skeleta.minimization.changes import (
    Change,
    Factoring,
    FactoringDirection,
    LearnedReplacement,
    Merge,
    MergeCriterion,
    NonterminalElimination,
    RuleDeletion,
    collect_renames,
    may_add_parse_trees,
)
from skeleta.minimization.state import Batch


class Redefinition(NamedTuple):
    """The nonterminal `name` after a change, in terms of the nonterminals before it.

    Attributes:
        components: The nonterminals whose rules it has. It is the only one if it gains skeletons
            through other nonterminals.
        supersets: The nonterminals that are proved to have had all its skeletons.
    """

    name: str
    components: tuple[str, ...]
    supersets: tuple[str, ...] = ()


def find_redefinitions(
    grammar: Grammar, roots: Collection[str], batch: Batch, budget: Budget
) -> list[list[Redefinition]]:
    """Return, for each change of `batch`, the nonterminals that it merges or gives new skeletons.

    Args:
        grammar: The grammar before `batch`.
        roots: Its nonterminals that retain their skeletons.
        budget: The time for inclusion tests. After it, a nonterminal that may have gained a
            skeleton counts as having gained one.
    """
    redefinitions = [_list_direct_redefinitions(grammar, change) for change in batch.changes]
    if not may_add_parse_trees(batch.changes[0]):
        return redefinitions

    # Each ancestor of a nonterminal with new rules belongs to the first change that reaches it.
    parents: defaultdict[str, list[str]] = defaultdict(list)
    for parent, children in compute_referenced_nonterminals(batch.grammar).items():
        for child in children:
            parents[child].append(parent)
    names = {item.name for items in redefinitions for item in items}
    for change, items in zip(batch.changes, redefinitions, strict=True):
        changed_names = [item.name for item in items]
        if not isinstance(change, Merge):
            changed_names += (rule.lhs for rule in change.delta.added)
        ancestors = find_reachable(changed_names, parents) - names
        names |= ancestors
        items += (Redefinition(name, (name,)) for name in sorted(ancestors))

    supersets = _find_supersets(grammar, roots, batch, names, budget)
    merged_names = {change.target for change in batch.changes if isinstance(change, Merge)}
    subsets = _find_learned_components(grammar, batch, budget)
    checked_redefinitions: list[list[Redefinition]] = []
    for items in redefinitions:
        checked_items = []
        for name, components, _ in items:
            if name in merged_names:
                members = (member for member in components if member in supersets.get(name, ()))
                checked_items.append(Redefinition(name, components, tuple(members)))
            elif name in supersets and name not in supersets[name]:
                checked_items.append(Redefinition(name, tuple(subsets.get(name, components))))
        checked_redefinitions.append(checked_items)
    return checked_redefinitions


def _find_learned_components(
    grammar: Grammar, batch: Batch, budget: Budget
) -> Mapping[str, list[str]]:
    """Map each learned nonterminal, whose name may be arbitrary, to the old ones it includes."""
    components: defaultdict[str, list[str]] = defaultdict(list)
    if isinstance(batch.changes[0], LearnedReplacement):
        with suppress(OutOfBudgetError, LimitError):
            names = grammar.nonterminals
            supersets = find_including_nonterminals(grammar, batch.grammar, names, budget)
            for name in names:
                for superset in supersets[name]:
                    components[superset].append(name)
    return components


def _find_supersets(
    grammar: Grammar, roots: Collection[str], batch: Batch, names: Collection[str], budget: Budget
) -> Mapping[str, set[str]]:
    """Map each of `names` that `batch` retains to old nonterminals with all its skeletons."""
    retained_names = [name for name in batch.grammar.nonterminals if name in names]
    try:
        budget.raise_if_expired()
        return find_including_nonterminals(batch.grammar, grammar, retained_names, budget)
    except OutOfBudgetError, LimitError:
        renames = collect_renames(batch.changes)
        supersets: dict[str, set[str]] = {name: set() for name in retained_names}
        for root in roots:
            supersets.get(renames.get(root, root), set()).add(root)
        return supersets


def _list_direct_redefinitions(grammar: Grammar, change: Change) -> list[Redefinition]:
    match change:
        case Merge(criterion=MergeCriterion.BACKWARD_BISIMULATION):
            return [Redefinition(change.target, change.members, change.members)]
        case Merge():
            alternatives = index_alternatives(grammar)
            union = {rhs for name in change.members for rhs in alternatives[name]}
            supersets = (name for name in change.members if len(alternatives[name]) == len(union))
            return [Redefinition(change.target, change.members, tuple(supersets))]
        case Factoring(direction=FactoringDirection.CONTEXTS):
            return [Redefinition(name, (name, change.superset)) for name in change.subsets]
        case NonterminalElimination():
            return [Redefinition(name, (name, change.nonterminal)) for name in change.substitutes]
        case Factoring() | RuleDeletion() | LearnedReplacement():
            return []
