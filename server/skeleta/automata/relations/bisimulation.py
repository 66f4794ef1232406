"""Backward and forward bisimulation on the automaton A(G) (Högberg, Maletti and May).

Backward bisimilar nonterminals have the same rules, and forward bisimilar nonterminals have the
same occurrences, in both cases up to the relation itself. Merging either kind preserves the set of
skeletons. In a weighted grammar the weights must also agree. An undefined nonterminal is a leaf.
"""

from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.automata.partition import RefinablePartition
from skeleta.budget import UNLIMITED, Budget
from skeleta.grammar import Grammar, Rhs, Symbol, cache_per_grammar
from skeleta.grammar.analysis.dependencies import build_dependency_graph, index_symbol_uses

type Representatives = Mapping[str, str]
"""Maps each nonterminal to the first-defined member of its equivalence class."""

type _BlockIds = Mapping[Symbol, Hashable]
"""The current block of each nonterminal. A leaf is its own block."""


class RhsOccurrence(NamedTuple):
    """One occurrence of a nonterminal on a right-hand side.

    Attributes:
        context_id: Equal for two occurrences iff they have the same left and right siblings.
        lhs: The left-hand side of the rule.
        rule_index: The index of the rule.
    """

    context_id: int
    lhs: str
    rule_index: int


@cache_per_grammar
def index_rhs_occurrences(grammar: Grammar) -> Mapping[str, list[RhsOccurrence]]:
    """Return the occurrences of each defined nonterminal, in time linear in the grammar's size."""
    occurrences: dict[str, list[RhsOccurrence]] = {name: [] for name in grammar.nonterminals}
    contexts = SiblingContexts()
    for rule_index, (lhs, rhs, _) in enumerate(grammar.rules):
        for name, context_id in contexts.list_occurrences(rhs):
            if name in occurrences:
                occurrences[name].append(RhsOccurrence(context_id, lhs, rule_index))
    return occurrences


class SiblingContexts:
    """Assigns equal ids to the occurrences that have the same left and right siblings."""

    def __init__(self) -> None:
        self._ids: dict[tuple[int, int | Symbol], int] = {}
        self._occurrences: dict[Rhs, list[tuple[str, int]]] = {}

    def list_occurrences(self, rhs: Rhs) -> Sequence[tuple[str, int]]:
        """Return each nonterminal of `rhs` with the id of its context."""
        occurrences = self._occurrences.get(rhs)
        if occurrences is not None:
            return occurrences
        # An id stands for a sequence of symbols, as in a trie, or for a pair of such sequences.
        ids = self._ids
        right_ids = [-1]
        for symbol in rhs[:0:-1]:
            right_ids.append(ids.setdefault((right_ids[-1], symbol), len(ids)))
        occurrences = self._occurrences[rhs] = []
        left_id = -1
        for symbol in rhs:
            right_id = right_ids.pop()
            if isinstance(symbol, str):
                occurrences.append((symbol, ids.setdefault((left_id, right_id), len(ids))))
            if right_ids:
                left_id = ids.setdefault((left_id, symbol), len(ids))
        return occurrences


def compute_backward_bisimulation(grammar: Grammar, budget: Budget = UNLIMITED) -> Representatives:
    """Return the coarsest backward bisimulation. The members of a class derive the same skeletons.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    return _compute_backward_classes(grammar, budget)


@cache_per_grammar
def _compute_backward_classes(grammar: Grammar, budget: Budget) -> Representatives:
    rules, symbol_uses = grammar.rules, index_symbol_uses(grammar)

    def compute_signature(name: str, block_ids: _BlockIds) -> Hashable:
        rule_indices = grammar.rule_indices_by_lhs[name]
        keys = [tuple([block_ids[symbol] for symbol in rules[index].rhs]) for index in rule_indices]
        if grammar.is_weighted:
            return _sum_weights_by_key(keys, [rules[index].weight for index in rule_indices])
        return frozenset(keys)

    def list_parents(name: str) -> Iterable[Symbol]:
        return [rules[index].lhs for index in symbol_uses.get(name, ())]

    return _refine_partition(grammar, compute_signature, list_parents, budget)


def compute_forward_bisimulation(
    grammar: Grammar, roots: Collection[str], budget: Budget = UNLIMITED
) -> tuple[Representatives, dict[str, Fraction]]:
    """Return the coarsest forward bisimulation. Siblings must be identical, not only bisimilar.

    Args:
        grammar: A grammar in which every nonterminal is reachable from `roots`.
        roots: Nonterminals that each form a class of their own.
        budget: The time limit.

    Returns:
        The classes, and a positive scale factor for each nonterminal of a weighted grammar. The
        occurrences of the members of a class have weights in the proportion of their factors.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    occurrences = index_rhs_occurrences(grammar)
    dependency_graph = build_dependency_graph(grammar)
    root_set = frozenset(roots)

    def list_children(name: str) -> Iterable[Symbol]:
        return dependency_graph[name]

    def list_contexts(name: str, block_ids: _BlockIds) -> list[Hashable]:
        return [(context_id, block_ids[lhs]) for context_id, lhs, _ in occurrences[name]]

    def compute_signature(name: str, block_ids: _BlockIds) -> Hashable:
        return name if name in root_set else frozenset(list_contexts(name, block_ids))

    unweighted_classes = _refine_partition(grammar, compute_signature, list_children, budget)
    if not grammar.is_weighted:
        return unweighted_classes, {}
    factors = _compute_scale_factors(grammar, roots, unweighted_classes)

    def compute_weighted_signature(name: str, block_ids: _BlockIds) -> Hashable:
        weights = [
            _compute_scaled_weight(grammar, factors, occurrence) / factors[name]
            for occurrence in occurrences[name]
        ]
        contexts = list_contexts(name, block_ids)
        return unweighted_classes[name], _sum_weights_by_key(contexts, weights)

    return _refine_partition(grammar, compute_weighted_signature, list_children, budget), factors


def _compute_scaled_weight(
    grammar: Grammar, factors: Mapping[str, Fraction], occurrence: RhsOccurrence
) -> Fraction:
    return factors[occurrence.lhs] * (grammar.rules[occurrence.rule_index].weight or 0)


def _compute_scale_factors(
    grammar: Grammar, roots: Iterable[str], unweighted_classes: Representatives
) -> dict[str, Fraction]:
    """Return the weight of each nonterminal's shallowest contexts, relative to its representative.

    Nonterminals whose occurrences have proportional weights have the same shallowest contexts, so
    their factors are in that proportion. The search is breadth-first from `roots`.
    """
    occurrences = index_rhs_occurrences(grammar)
    dependency_graph = build_dependency_graph(grammar)
    factors = dict.fromkeys(roots, Fraction(1))
    level = [root for root in factors if root in occurrences]
    while level:
        children = dict.fromkeys(symbol for name in level for symbol in dependency_graph[name])
        level = [
            symbol
            for symbol in children
            if isinstance(symbol, str) and symbol in occurrences and symbol not in factors
        ]
        context_weights = {}
        for name in level:
            total_weight = sum(
                _compute_scaled_weight(grammar, factors, occurrence)
                for occurrence in occurrences[name]
                if occurrence.lhs in factors
            )
            context_weights[name] = total_weight or Fraction(1)
        for name, weight in context_weights.items():
            factors[name] = weight / context_weights[unweighted_classes[name]]
    return factors


def _sum_weights_by_key(keys: Iterable[Hashable], weights: Iterable[Fraction | None]) -> Hashable:
    """Return the total weight of each key, as a hashable signature."""
    totals: dict[Hashable, Fraction] = {}
    for key, weight in zip(keys, weights, strict=True):
        assert weight is not None
        totals[key] = totals[key] + weight if key in totals else weight
    return frozenset([(key, total.as_integer_ratio()) for key, total in totals.items()])


def _refine_partition(
    grammar: Grammar,
    compute_signature: Callable[[str, _BlockIds], Hashable],
    list_dependents: Callable[[str], Iterable[Symbol]],
    budget: Budget,
) -> Representatives:
    """Split blocks of nonterminals until all members of each block have the same signature.

    Only the dependents of a nonterminal that changed its block are reevaluated. Their signatures
    contain a new block id, so they always differ from those of the members that were skipped.
    """
    partition = RefinablePartition(grammar.nonterminals)
    block_ids: dict[Symbol, Hashable] = {symbol: symbol for symbol in grammar.rhs_symbols}

    def iter_signatures(symbols: Iterable[Symbol]) -> Iterator[tuple[str, Hashable]]:
        for name in symbols:
            if name in partition.block_ids and not partition.is_singleton(name):
                budget.raise_if_expired()
                yield name, compute_signature(name, block_ids)

    block_ids.update(partition.block_ids)
    dirty_symbols: Iterable[Symbol] = grammar.nonterminals
    while dirty_symbols:
        moved_names = partition.split_blocks(iter_signatures(dirty_symbols))
        block_ids.update({name: partition.block_ids[name] for name in moved_names})
        dirty_symbols = {symbol for name in moved_names for symbol in list_dependents(name)}

    first_members: dict[Hashable, str] = {}
    return {name: first_members.setdefault(block_ids[name], name) for name in grammar.nonterminals}
