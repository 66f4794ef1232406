"""Compute the reachable symbols and the useful rules of a grammar."""

from collections.abc import Iterable, Sequence, Set
from itertools import chain

from skeleta.grammar.analysis.dependencies import (
    build_dependency_graph,
    compute_referenced_nonterminals,
    compute_undefined,
)
from skeleta.grammar.analysis.fixpoints import compute_productive, compute_productive_with_undefined
from skeleta.grammar.cache import cache_per_grammar, get_rules
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.model import Grammar, Symbol


def compute_reachable(grammar: Grammar, roots: Iterable[str]) -> set[Symbol]:
    """Return `roots` and all terminals and nonterminals that are reachable from them."""
    return find_reachable(roots, build_dependency_graph(grammar))


@cache_per_grammar
def compute_reachable_from_start(grammar: Grammar) -> Set[str]:
    """Return the start symbol and all nonterminals that are reachable from it."""
    return find_reachable([grammar.start], compute_referenced_nonterminals(grammar))


def find_reachable_undefined(grammar: Grammar, roots: Iterable[str]) -> list[str]:
    """Return the nonterminals without rules that are reachable from `roots`.

    They are in order of first occurrence, but an undefined start symbol that is in `roots` comes
    first, unless the grammar has no rules at all.
    """
    root_set = set(roots)
    names = []
    is_start_undefined = grammar.start not in grammar.rule_indices_by_lhs
    if grammar.rules and is_start_undefined and grammar.start in root_set:
        names.append(grammar.start)
    if compute_undefined(grammar):
        reachable = find_reachable(root_set, compute_referenced_nonterminals(grammar))
        names += [name for name in grammar.undefined_nonterminals if name in reachable]
    return list(dict.fromkeys(names))


def find_useful_rules(
    grammar: Grammar, roots: Iterable[str], *, undefined_as_leaves: bool = False
) -> Sequence[int]:
    """Return the indices, in ascending order, of the rules in some finite tree of a root.

    Args:
        grammar: The grammar to analyze.
        roots: The nonterminals at the roots of the trees.
        undefined_as_leaves: Treat undefined nonterminals as leaves instead of as unproductive.
    """
    defined = frozenset(grammar.nonterminals)
    if undefined_as_leaves:
        unproductive = defined - compute_productive_with_undefined(grammar)
    else:
        unproductive = (defined - compute_productive(grammar)) | compute_undefined(grammar)
    return _find_reachable_rules(grammar, frozenset(roots), unproductive)


@cache_per_grammar
def _find_reachable_rules(
    grammar: Grammar, roots: frozenset[str], unproductive: frozenset[str]
) -> Sequence[int]:
    """Return the rules reachable from `roots` through rules that use no `unproductive` name."""
    graph = dict(compute_referenced_nonterminals(grammar))
    if unproductive:
        for name, referenced in graph.items():
            if not unproductive.isdisjoint(referenced):
                rules = get_rules(grammar, name)
                productive_rhs = [rule.rhs for rule in rules if unproductive.isdisjoint(rule.rhs)]
                graph[name] = referenced.intersection(chain.from_iterable(productive_rhs))
    reachable = find_reachable(roots, graph)
    if not unproductive and reachable.issuperset(graph):
        return range(len(grammar.rules))
    return [
        index
        for index, rule in enumerate(grammar.rules)
        if rule.lhs in reachable and unproductive.isdisjoint(rule.rhs)
    ]
