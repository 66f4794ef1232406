"""Remove ε-rules.

A rule with k nullable symbols has 2^k variants that omit some of them. Such rules are binarized
first, so that each has at most three variants (Lange and Leiß 2009).
"""

from collections import defaultdict
from collections.abc import Container, Iterator
from decimal import Decimal
from itertools import count

from skeleta.errors import SkeletaError
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar, Rhs, Rule, Symbol
from skeleta.grammar.probability.partition_function import compute_log_epsilon_weights
from skeleta.grammar.transform.binarize import binarize_grammar
from skeleta.grammar.transform.rule_table import DIVERGENCE_MESSAGE, ZERO, RuleTable


def remove_epsilon_rules(grammar: Grammar) -> Grammar:
    """Return a grammar without ε-rules in which each nonterminal derives its non-empty yields.

    Weights are not preserved. The names of helper nonterminals start with a newline, which no
    name in a file contains. If no nonterminal is nullable, the result is `grammar` itself.
    """
    # Caching `grammar` on itself would be a reference cycle, which delays freeing it.
    return _remove_nullable_symbols(grammar) if compute_nullable(grammar) else grammar


@cache_per_grammar
def _remove_nullable_symbols(grammar: Grammar) -> Grammar:
    nullable = compute_nullable(grammar)
    nullable_symbols: set[Symbol] = set(nullable)
    helper_numbers = count()

    def make_helper_name(rhs: Rhs) -> str:
        name = f"\n{next(helper_numbers)}"
        if nullable_symbols.issuperset(rhs):
            nullable_symbols.add(name)
        return name

    binarized = binarize_grammar(
        grammar, make_helper_name, should_split=lambda rhs: not nullable.isdisjoint(rhs)
    )
    rules = []
    for rule in binarized.rules:
        if rule.rhs:
            rules.append(rule if rule.weight is None else Rule(rule.lhs, rule.rhs))
        if not nullable_symbols.isdisjoint(rule.rhs):
            for unit_rhs, _ in _iter_unit_variants(rule.rhs, nullable_symbols):
                rules.append(Rule(rule.lhs, unit_rhs))
    return Grammar(grammar.start, tuple(rules))


def build_epsilon_free_table(grammar: Grammar) -> RuleTable:
    """Remove the ε-rules of a binarized grammar and preserve the weight of every sentence.

    A variant that omits a nullable symbol is multiplied by the total weight of that symbol's
    ε-trees. A nullable start symbol retains one ε-rule, so it must occur on no right-hand side.
    The arithmetic uses the current decimal context. The result can contain useless rules.

    Raises:
        SkeletaError: The ε-trees of a nonterminal have an infinite total weight.
    """
    epsilon_weights: dict[Symbol, Decimal] = dict.fromkeys(compute_nullable(grammar), ZERO)
    if grammar.is_weighted:
        for name, log_weight in compute_log_epsilon_weights(grammar).items():
            epsilon_weights[name] = Decimal(log_weight).exp()
    if any(weight.is_infinite() for weight in epsilon_weights.values()):
        raise SkeletaError(DIVERGENCE_MESSAGE)

    table: RuleTable = defaultdict(lambda: defaultdict(Decimal))
    for lhs, rhs, fraction in grammar.rules:
        weight = Decimal(fraction.numerator) / fraction.denominator if fraction else ZERO
        if rhs:
            table[lhs][rhs] += weight
        for unit_rhs, omitted_symbol in _iter_unit_variants(rhs, epsilon_weights):
            table[lhs][unit_rhs] += weight * epsilon_weights[omitted_symbol]
    if grammar.start in epsilon_weights:
        table[grammar.start][()] = epsilon_weights[grammar.start]
    return {lhs: dict(weights) for lhs, weights in table.items()}


def _iter_unit_variants(rhs: Rhs, nullable: Container[Symbol]) -> Iterator[tuple[Rhs, Symbol]]:
    """Yield (remaining `rhs`, omitted symbol) for each nullable symbol of a binary `rhs`."""
    if len(rhs) == 2:
        left, right = rhs
        if right in nullable:
            yield (left,), right
        if left in nullable:
            yield (right,), left
