"""Find cyclic nonterminals: those with a derivation X ⇒+ X."""

from collections.abc import Sequence, Set

from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal, get_rules
from skeleta.grammar.graph import find_cyclic_sccs
from skeleta.grammar.model import Grammar, Rule, Symbol


def find_unit_derivable(rhs: Sequence[Symbol], nullable: Set[str]) -> list[str]:
    """Return each nonterminal occurrence in `rhs` for which all other symbols are `nullable`."""
    non_nullable = [symbol for symbol in rhs if symbol not in nullable]
    if len(non_nullable) > 1:
        return []
    return [symbol for symbol in non_nullable or rhs if isinstance(symbol, str)]


@cache_per_grammar
def find_unit_cycles(grammar: Grammar) -> list[list[str]]:
    """Return the groups of nonterminals in which X ⇒+ Y for all members X and Y.

    The derivations use unit rules, and rules whose other symbols are nullable.
    """
    graph = {name: targets for name, targets in _compute_unit_targets(grammar).items() if targets}
    nullable = compute_nullable(grammar)
    if nullable:
        for name, referenced in compute_referenced_nonterminals(grammar).items():
            if not nullable.isdisjoint(referenced):
                graph[name] = [
                    target
                    for rule in get_rules(grammar, name)
                    for target in find_unit_derivable(rule.rhs, nullable)
                ]
    return find_cyclic_sccs(graph)


@cache_per_nonterminal
def _compute_unit_targets(rules: Sequence[Rule]) -> list[str]:
    return [rhs[0] for _, rhs, _ in rules if len(rhs) == 1 and isinstance(rhs[0], str)]
