"""Indexes of which symbols occur in which rules."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal
from skeleta.grammar.model import Grammar, Rhs, Rule, Symbol


@cache_per_grammar
def index_symbol_uses(grammar: Grammar) -> Mapping[Symbol, Sequence[int]]:
    """Map each symbol to the indices of the rules that use it, once for each occurrence."""
    rule_indices: defaultdict[Symbol, list[int]] = defaultdict(list)
    for index, rule in enumerate(grammar.rules):
        for symbol in rule.rhs:
            rule_indices[symbol].append(index)
    return dict(rule_indices)


@cache_per_grammar
def index_alternatives(grammar: Grammar) -> Mapping[str, Sequence[Rhs]]:
    """Map each defined nonterminal to its right-hand sides, in source order."""
    alternatives: defaultdict[str, list[Rhs]] = defaultdict(list)
    for rule in grammar.rules:
        alternatives[rule.lhs].append(rule.rhs)
    return dict(alternatives)


@cache_per_nonterminal
def compute_referenced_nonterminals(rules: Sequence[Rule]) -> frozenset[str]:
    """Return the nonterminals on the right-hand sides of one nonterminal's `rules`."""
    return frozenset([symbol for rule in rules for symbol in rule.rhs if isinstance(symbol, str)])


@cache_per_grammar
def compute_undefined(grammar: Grammar) -> frozenset[str]:
    """Return `grammar.undefined_nonterminals` as a set. After an edit, no rule is rescanned."""
    referenced = frozenset[str]().union(*compute_referenced_nonterminals(grammar).values())
    return referenced.difference(grammar.rule_indices_by_lhs)


@cache_per_grammar
def build_dependency_graph(grammar: Grammar) -> Mapping[Symbol, Sequence[Symbol]]:
    """Map each defined nonterminal to the symbols on its right-hand sides, with repetitions."""
    graph: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
    for rule in grammar.rules:
        graph[rule.lhs] += rule.rhs
    return dict(graph)
