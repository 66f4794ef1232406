"""Downward and upward simulation on the automaton A(G) (Abdulla, Bouajjani, Holík et al.).

Both require that every nonterminal is reachable and has a skeleton. An undefined nonterminal is a
leaf.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping, Sequence

from skeleta.automata.relations.bisimulation import RhsOccurrence, index_rhs_occurrences
from skeleta.automata.relations.rhs_trie import SymbolSet, build_rhs_trie
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Symbol
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.limits import MAX_RELATION_PAIRS

type Preorder = Mapping[Symbol, SymbolSet]
"""For each symbol, the symbols that simulate it, including itself."""


def build_leaf_singletons(grammar: Grammar) -> dict[Symbol, SymbolSet]:
    """Map each terminal and undefined nonterminal to the set that contains only itself."""
    return {
        symbol: frozenset([symbol])
        for symbol in grammar.rhs_symbols
        if symbol not in grammar.rule_indices_by_lhs
    }


def compute_downward_simulation(grammar: Grammar, budget: Budget) -> Preorder:
    """Return the greatest downward simulation.

    B simulates A if for each rule `A -> X1 … Xk` there is a rule `B -> Y1 … Yk` in which each Yi
    simulates Xi. Then B derives every skeleton that A derives.

    Raises:
        LimitError: The relation exceeds `MAX_RELATION_PAIRS`.
        OutOfBudgetError: `budget` expired.
    """
    simulators = build_leaf_singletons(grammar)
    match_cache: dict[tuple[SymbolSet, ...], SymbolSet] = {}

    def compute_upper_bound(rule_index: int) -> SymbolSet | None:
        try:
            choices = tuple([simulators[symbol] for symbol in grammar.rules[rule_index].rhs])
        except KeyError:
            return None
        if choices not in match_cache:
            if len(match_cache) > len(grammar.rules):
                match_cache.clear()
            match_cache[choices] = build_rhs_trie(grammar).find_matching_lhs(choices)
        return match_cache[choices]

    lhs_names = [rule.lhs for rule in grammar.rules]
    symbol_uses = index_symbol_uses(grammar)
    _propagate_constraints(simulators, lhs_names, compute_upper_bound, symbol_uses, budget)
    return simulators


def compute_upward_simulation(grammar: Grammar, roots: Iterable[str], budget: Budget) -> Preorder:
    """Return the greatest upward simulation in which each of `roots` is simulated only by itself.

    B simulates A if for each rule `X -> α A β` there is a rule `Y -> α B β` in which Y simulates X.
    Then B is allowed in every context in which A is allowed.

    Raises:
        LimitError: The relation exceeds `MAX_RELATION_PAIRS`.
        OutOfBudgetError: `budget` expired.
    """
    simulators = build_leaf_singletons(grammar) | {root: frozenset([root]) for root in roots}
    # There is one constraint for each occurrence of a nonterminal.
    names: list[str] = []
    occurrences: list[RhsOccurrence] = []
    fillers_by_context: defaultdict[int, dict[Symbol, list[str]]] = defaultdict(dict)
    constraints_by_lhs: defaultdict[Symbol, list[int]] = defaultdict(list)
    for name, name_occurrences in index_rhs_occurrences(grammar).items():
        for occurrence in name_occurrences:
            fillers_by_context[occurrence.context_id].setdefault(occurrence.lhs, []).append(name)
            constraints_by_lhs[occurrence.lhs].append(len(names))
            names.append(name)
            occurrences.append(occurrence)

    def compute_upper_bound(constraint: int) -> SymbolSet | None:
        context_id, lhs, _ = occurrences[constraint]
        if lhs not in simulators:
            return None
        fillers_by_lhs = fillers_by_context[context_id]
        parents = fillers_by_lhs.keys() & simulators[lhs]
        return frozenset([filler for parent in parents for filler in fillers_by_lhs[parent]])

    _propagate_constraints(simulators, names, compute_upper_bound, constraints_by_lhs, budget)
    return simulators


def _propagate_constraints(
    simulators: dict[Symbol, SymbolSet],
    constrained_names: Sequence[str],
    compute_upper_bound: Callable[[int], SymbolSet | None],
    dependent_constraints: Mapping[Symbol, Sequence[int]],
    budget: Budget,
) -> None:
    """Shrink `simulators` in place to the greatest solution of a system of inclusions.

    Args:
        simulators: The initial sets. A missing set represents all nonterminals.
        constrained_names: Constraint i is `simulators[constrained_names[i]] <= upper bound i`.
        compute_upper_bound: Returns upper bound i, or `None` if it depends on a missing set.
        dependent_constraints: For each symbol, the constraints whose bound depends on its set.
        budget: The time limit.
    """
    queue = deque(range(len(constrained_names)))
    is_queued = [True] * len(constrained_names)
    pair_count = 0
    while queue:
        constraint = queue.popleft()
        is_queued[constraint] = False
        name = constrained_names[constraint]
        previous = simulators.get(name)
        if previous and len(previous) == 1:
            continue  # The relation is reflexive, so a singleton cannot shrink.
        budget.raise_if_expired()
        upper_bound = compute_upper_bound(constraint)
        if upper_bound is None or (previous and previous <= upper_bound):
            continue
        simulators[name] = previous & upper_bound if previous else upper_bound
        pair_count += len(simulators[name]) - len(previous or ())
        if not previous:
            MAX_RELATION_PAIRS.check_size(pair_count)
        for dependent in dependent_constraints.get(name, ()):
            if not is_queued[dependent]:
                is_queued[dependent] = True
                queue.append(dependent)
