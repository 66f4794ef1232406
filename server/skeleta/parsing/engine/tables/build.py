"""Assemble the parser's tables for a grammar."""

import math
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import compress
from typing import Final, NamedTuple

from skeleta import jit
from skeleta.budget import Budget
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.parsing.engine.numeric.arrays import (
    CsrMultimap,
    FloatArray,
    IntArray,
    build_multimap,
    gather_values,
    make_float_array,
)
from skeleta.parsing.engine.tables.binarization import (
    EMPTY_PREFIX,
    NO_RULE,
    BinarizedGrammar,
    BinaryRules,
    build_binarized_grammar,
)
from skeleta.parsing.engine.tables.epsilon_forest import (
    EpsilonForest,
    ForestNodes,
    build_epsilon_forest,
    compute_viterbi_epsilon_nodes,
)
from skeleta.parsing.engine.tables.unary_closure import (
    UnaryArc,
    UnaryArcs,
    find_unary_components,
    list_unary_arcs,
    pack_unary_arcs,
    sort_cycle_arcs_first,
)

ZERO_WEIGHT_SCORE: Final = -1e30
"""The score of weight 0. It is finite, so that such a derivation ranks above no derivation."""

_UNWEIGHTED_RULE_SCORE = -(2.0**-20)
"""Ranks smaller trees first in an unweighted grammar, and is negligible beside token weights."""

_MAX_FLOAT_EXPONENT = 1000
"""A ratio with a smaller binary exponent is safely within the range of a float."""


class KernelTables(NamedTuple):
    """The tables that kernels read. See also `BinarizedGrammar` and `UnaryComponents`."""

    first_nonterminal: int
    first_prefix: int
    epsilon_node_count: int
    binary_rules: BinaryRules
    rule_score: FloatArray
    """By binary rule. A derivation's score, by which trees are ranked, is the sum of these."""
    rule_log_weight: FloatArray
    """By binary rule. It is 0 for a prefix, and in a grammar without weights."""
    owner: IntArray
    continuations: CsrMultimap
    """By prefix: the binary rules that have it as their left child."""
    left_corners: CsrMultimap
    """By nonterminal: the binary rules in its trie with a nonterminal after a nullable prefix."""
    lookahead_graph: CsrMultimap
    """See `_build_lookahead_graph`."""
    component: IntArray
    is_cyclic: bytearray
    unary_arcs: UnaryArcs

    @property
    def label_count(self) -> int:
        return len(self.owner)


class ParserTables(NamedTuple):
    """The kernels' tables, and the parts of the encoded grammar that only Python code reads."""

    binarized: BinarizedGrammar
    kernel_tables: KernelTables
    epsilon_forest: EpsilonForest
    epsilon_nodes: ForestNodes


@cache_per_grammar
def compute_parser_tables(grammar: Grammar, budget: Budget) -> ParserTables:
    """Return the tables for `grammar`, which are cached with it."""
    binarized = build_binarized_grammar(grammar, budget)
    unary_arcs = list_unary_arcs(binarized)
    budget.raise_if_expired()
    components = find_unary_components(binarized, unary_arcs)
    epsilon_forest = build_epsilon_forest(binarized, components)
    budget.raise_if_expired()
    lookahead_graph = _build_lookahead_graph(binarized, unary_arcs)
    budget.raise_if_expired()
    packed_arcs = pack_unary_arcs(
        sort_cycle_arcs_first(unary_arcs, components),
        binarized.first_prefix,
        components.component,
        epsilon_forest.node_by_label,
    )
    budget.raise_if_expired()
    repeatable_rules = [arc.binary_rule for arc in unary_arcs if components.is_on_cycle(arc)]
    if repeatable_rules:  # A cycle can also repeat the ε-derivations of its nullable siblings.
        for edges in epsilon_forest.incoming_edges:
            repeatable_rules += [binary_rule for binary_rule, _, _ in edges]
    log_weights, scores = _compute_rule_values(binarized, repeatable_rules)
    tables = KernelTables(
        binarized.first_nonterminal,
        binarized.first_prefix,
        epsilon_node_count=len(epsilon_forest.label),
        binary_rules=binarized.binary_rules,
        rule_score=scores,
        rule_log_weight=log_weights,
        owner=binarized.owner,
        continuations=_index_continuations(binarized),
        left_corners=_index_left_corners(binarized, unary_arcs),
        lookahead_graph=lookahead_graph,
        component=components.component,
        is_cyclic=components.is_cyclic,
        unary_arcs=packed_arcs,
    )
    epsilon_nodes = compute_viterbi_epsilon_nodes(epsilon_forest, tables.rule_score)
    return ParserTables(binarized, tables, epsilon_forest, epsilon_nodes)


def compute_log_weight(weight: Fraction | int) -> float:
    """Return the natural logarithm of `weight`, which may be 0 or outside the range of a float."""
    numerator, denominator = weight.as_integer_ratio()
    if numerator == 0:
        return -math.inf
    if abs(numerator.bit_length() - denominator.bit_length()) < _MAX_FLOAT_EXPONENT:
        return math.log(numerator / denominator)
    return math.log(numerator) - math.log(denominator)


@jit.helper
def convert_score_to_log_weight(score: float) -> float:
    """Return the log weight of a token's candidate that has `score`."""
    return score if score > ZERO_WEIGHT_SCORE else -math.inf


def _compute_rule_values(
    binarized: BinarizedGrammar, repeatable_rules: Iterable[int]
) -> tuple[FloatArray, FloatArray]:
    """Return the log weight and the score of each binary rule.

    The scores of `repeatable_rules` are capped at 0, so that a best derivation exists.
    """
    rule_indices = binarized.binary_rules.rule_index
    log_weights, scores = make_float_array(len(rule_indices)), make_float_array(len(rule_indices))
    for binary_rule, rule_index in enumerate(rule_indices):
        if rule_index == NO_RULE:
            continue
        if (weight := binarized.rule_weights[rule_index]) is None:
            scores[binary_rule] = _UNWEIGHTED_RULE_SCORE
        else:
            log_weight = log_weights[binary_rule] = compute_log_weight(weight)
            scores[binary_rule] = max(ZERO_WEIGHT_SCORE, log_weight)
    for binary_rule in repeatable_rules:
        scores[binary_rule] = min(scores[binary_rule], 0.0)
    return log_weights, scores


def _index_continuations(binarized: BinarizedGrammar) -> CsrMultimap:
    left_labels = binarized.binary_rules.left
    # The rules whose left child is not `EMPTY_PREFIX`, which is 0.
    binary_rules = list(compress(range(len(left_labels)), left_labels))
    prefixes = gather_values(left_labels, binary_rules)
    return build_multimap(binarized.label_count, prefixes, binary_rules)


def _index_left_corners(binarized: BinarizedGrammar, arcs: Sequence[UnaryArc]) -> CsrMultimap:
    nonterminals = range(binarized.first_nonterminal, binarized.first_prefix)
    binary_rules = [arc.binary_rule for arc in arcs if arc.source in nonterminals]
    owners = gather_values(binarized.owner, gather_values(binarized.binary_rules.lhs, binary_rules))
    return build_multimap(binarized.label_count, owners, binary_rules)


def _build_lookahead_graph(binarized: BinarizedGrammar, arcs: Sequence[UnaryArc]) -> CsrMultimap:
    """Build the inclusion graph of the FIRST and FOLLOW sets.

    Vertex `symbol` stands for FIRST(symbol), and vertex `first_prefix + label` for FOLLOW(label).
    An edge leads from a subset to a superset, so a terminal reaches the sets that contain it. The
    FIRST sets are exact. The FOLLOW sets cover all contexts, whatever the start symbol.
    """
    first_prefix = follow_offset = binarized.first_prefix
    subsets: list[int] = []
    supersets: list[int] = []
    for source, target, _, _ in arcs:
        if source < first_prefix:  # FIRST(source) ⊆ FIRST(owner of target)
            subsets.append(source)
            supersets.append(binarized.owner[target])
        else:  # FOLLOW(target) ⊆ FOLLOW(source)
            subsets.append(follow_offset + target)
            supersets.append(follow_offset + source)
    for lhs, left, right, _ in zip(*binarized.binary_rules, strict=True):
        if left != EMPTY_PREFIX:  # FIRST(right) ⊆ FOLLOW(left)
            subsets.append(right)
            supersets.append(follow_offset + left)
        if right >= binarized.first_nonterminal:  # FOLLOW(lhs) ⊆ FOLLOW(right)
            subsets.append(follow_offset + lhs)
            supersets.append(follow_offset + right)
    return build_multimap(follow_offset + binarized.label_count, subsets, supersets)
