"""Convert a grammar to Chomsky normal form (CNF), preserving the probability of every sentence.

The steps run in the order that keeps the result small (Lange and Leiß 2009): isolate terminals,
binarize, remove ε-rules, remove unit rules. A last step renormalizes the weights.
"""

import math
from collections.abc import Mapping
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext
from fractions import Fraction

from skeleta.budget import UNLIMITED, Budget
from skeleta.errors import SkeletaError
from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive
from skeleta.grammar.cache import get_rules
from skeleta.grammar.model import Grammar, Rhs, Rule, Symbol, sum_rule_weights
from skeleta.grammar.probability.partition_function import (
    compute_log_epsilon_weights,
    compute_partition_function,
)
from skeleta.grammar.probability.weights import find_unnormalized_nonterminals
from skeleta.grammar.transform.binarize import binarize_grammar
from skeleta.grammar.transform.duplicates import merge_duplicate_rules
from skeleta.grammar.transform.epsilon_removal import build_epsilon_free_table
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.grammar.transform.rule_table import ONE, ZERO, RuleTable, build_unweighted_grammar
from skeleta.grammar.transform.trim import trim_grammar
from skeleta.grammar.transform.unit_removal import build_unit_free_table

_MAX_NAME_LENGTH = 40
_MIN_WEIGHT = Decimal("1e-350")
_MAX_WEIGHT = Decimal("1e350")

_START_WEIGHT_TOLERANCE = 1e-9
"""A start symbol whose total weight is this close to 1 needs no renormalization."""

_MAX_ROUNDED_ONE = Decimal("1.0000001")
"""A pushed weight between 1 and this value is set to 1, because NLTK rejects any weight above 1.

The total weights of a critical grammar have only half the precision of a float.
"""


def convert_to_cnf(grammar: Grammar, budget: Budget = UNLIMITED) -> Grammar:
    """Return a grammar in CNF with the same sentences, each with the same probability.

    Every right-hand side is two nonterminals or one terminal. If the language contains the empty
    sentence, the start symbol has an ε-rule and occurs on no right-hand side. Useless rules are
    omitted. NLTK accepts the weights unless the total weight of all sentences exceeds 1.

    Raises:
        SkeletaError: A sentence has an infinite total weight, or a weight is out of range.
        LimitError: The result has more than `MAX_OUTPUT_RULES` rules.
        OutOfBudgetError: `budget` expired.
    """
    grammar.require_context_free("conversion")
    is_weighted = grammar.is_weighted
    names = _NameGenerator(grammar)
    reduced = trim_grammar(merge_duplicate_rules(grammar))
    if not is_weighted:
        reduced = reduced.strip_weights()
    if not reduced.rules:
        return Grammar(grammar.start, (_build_unproductive_rule(grammar.start, is_weighted),))
    if reduced.start in compute_nullable(reduced) and reduced.start in reduced.rhs_symbols:
        reduced = _add_start_symbol(reduced, names)
    binarized = binarize_grammar(reduced, names.make_helper_name, isolate_terminals=True)

    start = binarized.start
    with localcontext(prec=34, Emin=MIN_EMIN, Emax=MAX_EMAX):
        table = _trim_table(start, build_epsilon_free_table(binarized))
        if is_weighted:
            _clear_ineffective_weights(table)
        table = build_unit_free_table(table, [start], budget)
        if is_weighted:
            return _build_normalized_grammar(table, binarized, names)
    return build_unweighted_grammar(start, table)


class _NameGenerator:
    """Generates names that differ from each other and from all nonterminals of `grammar`."""

    def __init__(self, grammar: Grammar) -> None:
        self._used_names = {grammar.start, *grammar.nonterminals, *grammar.undefined_nonterminals}

    def make_name(self, base: str) -> str:
        if base in self._used_names or len(base) > _MAX_NAME_LENGTH:
            base = f"X{len(self._used_names)}"
        name = make_fresh_name(base, self._used_names)
        self._used_names.add(name)
        return name

    def make_helper_name(self, rhs: Rhs) -> str:
        parts = [symbol if isinstance(symbol, str) else f"T_{symbol.word}" for symbol in rhs]
        return self.make_name("_".join(parts))


def _add_start_symbol(grammar: Grammar, names: _NameGenerator) -> Grammar:
    """Add `S0 -> S`, so that the start symbol occurs on no right-hand side."""
    start = names.make_name(f"{grammar.start}0")
    rule = Rule(start, (grammar.start,), Fraction(1) if grammar.is_weighted else None)
    return Grammar(start, (rule, *grammar.rules))


def _trim_table(start: str, table: RuleTable) -> RuleTable:
    """Return the useful rules of `table`, with the rules of `start` first."""
    trimmed: RuleTable = {start: {}}
    for lhs, rhs, _ in trim_grammar(build_unweighted_grammar(start, table)).rules:
        trimmed.setdefault(lhs, {})[rhs] = table[lhs][rhs]
    return trimmed


def _clear_ineffective_weights(table: RuleTable) -> None:
    """Set to 0 the weight of each rule that uses a nonterminal whose trees all have weight 0.

    No tree changes its weight. Without this step, such a rule would count towards the sum of its
    left-hand side, and a unit cycle that leads only to weight 0 would appear to diverge.
    """
    positive_rules = [
        Rule(lhs, rhs) for lhs, weights in table.items() for rhs in weights if weights[rhs]
    ]
    zero_weight_names = table.keys() - compute_productive(Grammar("", tuple(positive_rules)))
    for lhs, rhs, _ in positive_rules:
        if not zero_weight_names.isdisjoint(rhs):
            table[lhs][rhs] = ZERO


def _build_normalized_grammar(
    table: RuleTable, binarized: Grammar, names: _NameGenerator
) -> Grammar:
    """Convert `table`, the CNF of `binarized`, to a grammar whose weights sum to 1 for each lhs."""
    start = binarized.start
    grammar = _build_weighted_grammar(start, table)
    if not find_unnormalized_nonterminals(grammar):
        return grammar

    total_weights = _compute_total_weights(grammar, binarized)
    if start in grammar.rhs_symbols and abs(total_weights[start] - 1) > _START_WEIGHT_TOLERANCE:
        # Its uses need a normalized nonterminal, but the start symbol must keep its total weight.
        new_start = names.make_name(f"{start}0")
        table = {new_start: table[start]} | table
        start = new_start
    table = _push_weights(table, start, total_weights)
    for lhs, weights in table.items():
        if lhs != start and not any(weights.values()):
            # Every use of `lhs` has weight 0, so its own weights affect no sentence.
            table[lhs] = dict.fromkeys(weights, ONE / len(weights))
    return _add_sink_nonterminal(_build_weighted_grammar(start, table), names)


def _compute_total_weights(cnf_grammar: Grammar, binarized: Grammar) -> Mapping[str, float]:
    """Return the partition function of `cnf_grammar`.

    Rounding can make a critical grammar diverge. An infinite value is therefore replaced by the
    value in `binarized`, minus the weight of the ε-trees.
    """
    total_weights = dict(compute_partition_function(cnf_grammar))
    if math.inf not in total_weights.values():
        return total_weights
    original_weights = compute_partition_function(binarized)
    log_epsilon_weights = compute_log_epsilon_weights(binarized)
    for name, total_weight in total_weights.items():
        if total_weight == math.inf:
            is_nullable = name in log_epsilon_weights and name != binarized.start
            epsilon_weight = math.exp(log_epsilon_weights[name]) if is_nullable else 0.0
            total_weights[name] = original_weights[name] - epsilon_weight
    return total_weights


def _push_weights(table: RuleTable, start: str, total_weights: Mapping[str, float]) -> RuleTable:
    """Move weight towards `start`, so that the weights of every other nonterminal sum to 1.

    Multiplying the uses of a nonterminal by a factor and dividing its rules by the same factor
    preserves the weight of every tree (Chi 1999). So an inexact value in `total_weights` changes
    the probability of no sentence.
    """
    factors: dict[Symbol, Decimal] = {
        name: Decimal(total_weight)
        for name, total_weight in total_weights.items()
        if name != start and 0 < total_weight < math.inf
    }
    pushed_table: RuleTable = {lhs: {} for lhs in table}
    for lhs, weights in table.items():
        for rhs, weight in weights.items():
            product = math.prod([factors.get(symbol, ONE) for symbol in rhs], start=weight)
            pushed_weight = product / factors.get(lhs, ONE)
            if ONE < pushed_weight <= _MAX_ROUNDED_ONE:
                pushed_weight = ONE
            pushed_table[lhs][rhs] = pushed_weight
    return pushed_table


def _add_sink_nonterminal(grammar: Grammar, names: _NameGenerator) -> Grammar:
    """Assign the probability that no finite tree has to a new, unproductive nonterminal."""
    sink_rule = _build_unproductive_rule(names.make_name("Nothing"), is_weighted=True)
    new_rules = []
    for name in find_unnormalized_nonterminals(grammar):
        missing_weight = 1 - sum_rule_weights(get_rules(grammar, name))
        if missing_weight > 0:
            new_rules.append(Rule(name, sink_rule.rhs, missing_weight))
    if not new_rules:
        return grammar
    return Grammar(grammar.start, (*grammar.rules, *new_rules, sink_rule))


def _build_unproductive_rule(name: str, is_weighted: bool) -> Rule:
    return Rule(name, (name, name), Fraction(1) if is_weighted else None)


def _build_weighted_grammar(start: str, table: RuleTable) -> Grammar:
    rules = [
        Rule(lhs, rhs, _convert_to_fraction(lhs, weight))
        for lhs, weights in table.items()
        for rhs, weight in weights.items()
    ]
    return Grammar(start, tuple(rules))


def _convert_to_fraction(lhs: str, weight: Decimal) -> Fraction:
    """Convert `weight`, rounded to 12 digits if that removes only floating-point error."""
    if weight and not _MIN_WEIGHT < weight < _MAX_WEIGHT:
        raise SkeletaError(
            f"a rule of `{lhs}` would have the weight {weight:.1e} in Chomsky normal form, outside"
            f" the range {_MIN_WEIGHT:.0e} to {_MAX_WEIGHT:.0e} that can be written"
        )
    rounded = Decimal(f"{weight:.11e}")
    return Fraction(rounded if abs(rounded - weight) <= weight.scaleb(-15) else weight)
