"""Remove unit rules: rules whose right-hand side is one nonterminal.

Each nonterminal receives the other rules of every nonterminal in its unit closure. The weight of a
copied rule is multiplied by the sum over all unit chains that lead to it, including chains through
cycles (Stolcke 1995).
"""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from itertools import chain

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import SkeletaError
from skeleta.grammar.analysis.dependencies import index_alternatives
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.model import Grammar
from skeleta.grammar.probability.linear_system import solve_linear_system
from skeleta.grammar.transform.rule_table import (
    DIVERGENCE_MESSAGE,
    ONE,
    ZERO,
    RuleTable,
    build_unweighted_grammar,
)
from skeleta.limits import MAX_OUTPUT_RULES


def remove_unit_rules(grammar: Grammar, budget: Budget = UNLIMITED) -> Grammar:
    """Return an unweighted grammar without unit rules in which each nonterminal has its yields.

    A nonterminal that would have no rule gets `X -> X`, so that it stays defined.

    Raises:
        LimitError: The result has more than `MAX_OUTPUT_RULES` rules.
        OutOfBudgetError: `budget` expired.
    """
    table = {
        lhs: dict.fromkeys(rhs_list, ZERO) for lhs, rhs_list in index_alternatives(grammar).items()
    }
    unit_free_table = build_unit_free_table(table, table.keys(), budget)
    for lhs, weights in unit_free_table.items():
        if not weights:
            weights[(lhs,)] = ZERO
    return build_unweighted_grammar(grammar.start, unit_free_table)


def build_unit_free_table(table: RuleTable, roots: Iterable[str], budget: Budget) -> RuleTable:
    """Remove the unit rules of `table` and preserve the weight of every sentence of `roots`.

    Only nonterminals that remain reachable from `roots` are expanded and returned, because
    expanding every member of a unit chain takes quadratic space.

    Raises:
        SkeletaError: The sum over the chains through a unit cycle diverges.
        LimitError: The result has more than `MAX_OUTPUT_RULES` rules.
        OutOfBudgetError: `budget` expired.
    """
    unit_graph, non_unit_table = _separate_unit_rules(table)
    positive_unit_graph = {
        lhs: {target: weight for target, weight in weights.items() if weight}
        for lhs, weights in unit_graph.items()
    }
    definition_order = {name: index for index, name in enumerate(table)}

    def find_closure(name: str, graph: Mapping[str, Iterable[str]]) -> list[str]:
        descendants = find_reachable([name], graph) - {name}
        return [name, *sorted(descendants, key=lambda other: definition_order[other])]

    expanded: RuleTable = {}
    worklist = list(roots)
    has_unvisited_names = len(set(worklist)) < len(table)
    rule_count = 0
    while worklist:
        lhs = worklist.pop()
        if lhs in expanded or lhs not in table:
            continue
        budget.raise_if_expired()
        rhs_lists = [non_unit_table[name] for name in find_closure(lhs, unit_graph)]
        weights = expanded[lhs] = dict.fromkeys(chain.from_iterable(rhs_lists), ZERO)
        chain_weights = _sum_unit_chains(
            find_closure(lhs, positive_unit_graph), positive_unit_graph
        )
        for name, chain_weight in chain_weights.items():
            for rhs, weight in non_unit_table[name].items():
                if weight:
                    weights[rhs] += chain_weight * weight
        rule_count += len(weights)
        MAX_OUTPUT_RULES.check_size(rule_count)
        if has_unvisited_names:
            worklist += [symbol for rhs in weights for symbol in rhs if isinstance(symbol, str)]
    return {name: expanded[name] for name in table if name in expanded}


def _separate_unit_rules(table: RuleTable) -> tuple[dict[str, dict[str, Decimal]], RuleTable]:
    """Return the weighted graph of the unit rules with a defined target, and the non-unit rules."""
    unit_graph: dict[str, dict[str, Decimal]] = {lhs: {} for lhs in table}
    non_unit_table: RuleTable = {lhs: {} for lhs in table}
    for lhs, weights in table.items():
        for rhs, weight in weights.items():
            if len(rhs) != 1 or not isinstance(rhs[0], str):
                non_unit_table[lhs][rhs] = weight
            elif rhs[0] in table:
                unit_graph[lhs][rhs[0]] = weight
    return unit_graph, non_unit_table


def _sum_unit_chains(
    closure: list[str], unit_graph: Mapping[str, Mapping[str, Decimal]]
) -> dict[str, Decimal]:
    """Return the total weight of the unit chains from `closure[0]` to each member of `closure`."""
    source = closure[0]
    if not unit_graph[source]:
        return {source: ONE}
    incoming_weights: dict[str, dict[str, Decimal]] = {name: {} for name in closure}
    for name in closure:
        for target, weight in unit_graph[name].items():
            incoming_weights[target][name] = weight
    constants = dict.fromkeys(closure, ZERO) | {source: ONE}
    solution = solve_linear_system(incoming_weights, constants)
    if solution is None:
        raise SkeletaError(DIVERGENCE_MESSAGE)
    return solution
