"""The weights for a sum over derivations, with ε-derivations and unary cycles solved in advance.

The number of trees and their total probability are the same inside sum under different weights
(Goodman 1999).
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.grammar.probability.log_space import add_logs, compute_row_operations, multiply_logs
from skeleta.grammar.probability.partition_function import compute_log_epsilon_weights
from skeleta.parsing.engine.numeric.extended_float import (
    ExtendedFloatArray,
    add_product,
    add_term,
    exponentiate_logs,
    make_extended_array,
)
from skeleta.parsing.engine.tables.binarization import EMPTY_PREFIX, NO_RULE
from skeleta.parsing.engine.tables.build import (
    ParserTables,
    compute_log_weight,
    compute_parser_tables,
)
from skeleta.parsing.engine.tables.epsilon_forest import EMPTY_PREFIX_NODE
from skeleta.parsing.engine.tables.unary_closure import UnaryArc, UnaryArcs, pack_unary_arcs

_MAX_FINITE_EXPONENT = 1e100
"""Caps the exponent of a finite count, which would otherwise overflow and read as infinite."""


class SemiringWeights(NamedTuple):
    """The parameters of the inside and outside passes."""

    binary_rules: ExtendedFloatArray
    epsilon_nodes: ExtendedFloatArray
    """The inside weight of each ε-node."""
    unary_arcs: UnaryArcs
    """Applying these once, in order, sums over all paths of unary arcs, including cyclic ones."""
    is_counting: bool
    """Whether tokens have weight 1, and a node with a cyclic label has infinite weight."""


@cache_per_grammar
def compute_counting_weights(grammar: Grammar, budget: Budget) -> SemiringWeights:
    """Return the weights under which every tree has weight 1."""
    _, tables, epsilon_forest, _ = compute_parser_tables(grammar, budget)
    ones = make_extended_array(len(tables.rule_score), 1.0)
    counts = make_extended_array(tables.epsilon_node_count)
    counts.mantissa[EMPTY_PREFIX_NODE] = 1.0
    for node, label in enumerate(epsilon_forest.label):
        if tables.is_cyclic[label]:
            add_term(counts, node, 1.0, math.inf)
        for binary_rule, left, right in epsilon_forest.incoming_edges[node]:
            add_product(counts, node, ones, binary_rule, counts, left, counts, right)
        if counts.exponent[node] < math.inf:
            counts.exponent[node] = min(counts.exponent[node], _MAX_FINITE_EXPONENT)
    return SemiringWeights(ones, counts, tables.unary_arcs, is_counting=True)


@cache_per_grammar
def compute_probability_weights(grammar: Grammar, budget: Budget) -> SemiringWeights:
    """Return the weights of the rules of `grammar`, with each unary cycle in closed form."""
    parser_tables = compute_parser_tables(grammar, budget)
    binarized, tables, epsilon_forest, _ = parser_tables
    rule_logs = [
        0.0 if index == NO_RULE else compute_log_weight(binarized.rule_weights[index] or 0)
        for index in binarized.binary_rules.rule_index
    ]
    epsilon_logs = _compute_epsilon_logs(grammar, parser_tables)
    unary_arcs = tables.unary_arcs
    if any(tables.is_cyclic):
        unary_arcs = pack_unary_arcs(
            _eliminate_unary_cycles(parser_tables, rule_logs, epsilon_logs, budget),
            tables.first_prefix,
            tables.component,
            epsilon_forest.node_by_label,
        )
    return SemiringWeights(
        exponentiate_logs(rule_logs), exponentiate_logs(epsilon_logs), unary_arcs, is_counting=False
    )


def _compute_epsilon_logs(grammar: Grammar, parser_tables: ParserTables) -> list[float]:
    """Return the log inside weight of each ε-node. That of a prefix is the sum over its symbols."""
    binarized, _, forest, _ = parser_tables
    log_by_label = {
        binarized.label_by_symbol[name]: log
        for name, log in compute_log_epsilon_weights(grammar).items()
    }
    logs = [log_by_label.get(label, 0.0) for label in forest.label]
    for prefix in sorted(label for label in forest.label if label >= binarized.first_prefix):
        node = forest.node_by_label[prefix]
        [(_, left, right)] = forest.incoming_edges[node]
        logs[node] = multiply_logs(logs[left], logs[right])
    return logs


def _eliminate_unary_cycles(
    parser_tables: ParserTables,
    rule_logs: list[float],
    epsilon_logs: Sequence[float],
    budget: Budget,
) -> list[UnaryArc]:
    """Return the unary arcs, with those inside each component replaced by row operations.

    The operations apply (I - P)⁻¹ in factored form, which Stolcke (1995) calls the unit-production
    matrix R_U. Each gets a new binary rule index, whose log weight is appended to `rule_logs`.
    """
    _, tables, epsilon_forest, _ = parser_tables
    arcs = tables.unary_arcs
    solved_arcs: list[UnaryArc] = []
    for component in range(len(arcs.offsets) - 1):
        cycle_logs: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
        outgoing_arcs = []
        for arc in range(arcs.offsets[component], arcs.offsets[component + 1]):
            source, target = arcs.source[arc], arcs.target[arc]
            binary_rule, epsilon_node = arcs.binary_rule[arc], arcs.epsilon_node[arc]
            if tables.component[target] == component:
                log = multiply_logs(rule_logs[binary_rule], epsilon_logs[epsilon_node])
                cycle_logs[source, target].append(log)
            else:
                sibling = epsilon_forest.label[epsilon_node]
                outgoing_arcs.append(UnaryArc(source, target, binary_rule, sibling))
        if cycle_logs:
            matrix = {labels: reduce(add_logs, logs) for labels, logs in cycle_logs.items()}
            for source, target, log in compute_row_operations(matrix, budget):
                solved_arcs.append(UnaryArc(source, target, len(rule_logs), EMPTY_PREFIX))
                rule_logs.append(log)
        solved_arcs += outgoing_arcs
    return solved_arcs
