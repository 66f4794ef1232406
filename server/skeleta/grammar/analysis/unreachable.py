"""Group the unreachable nonterminals, and detect a start symbol that is probably wrong."""

from collections.abc import Iterable
from typing import NamedTuple

from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.analysis.reachability import compute_reachable_from_start
from skeleta.grammar.graph import find_reachable, find_sccs
from skeleta.grammar.model import Grammar

_TOP_LEVEL_NAMES = frozenset({"root", "top", "start", "sigma", "s'", "goal", "program"})
"""Conventional names, case-folded, of a start symbol above the sentence symbol."""

_START_NAMES = _TOP_LEVEL_NAMES | {"s", "sentence"}


class UnreachableComponent(NamedTuple):
    """A group of unreachable nonterminals.

    Attributes:
        root: A nonterminal that is used only within its own strongly connected component.
        dependents: The unreachable nonterminals that `root` reaches, in breadth-first order. One
            that several roots reach belongs to the first of them.
    """

    root: str
    dependents: list[str]


def find_unreachable_components(
    grammar: Grammar, roots: Iterable[str] = ()
) -> list[UnreachableComponent]:
    """Group the nonterminals that neither the start symbol nor `roots` reach, in source order."""
    graph = _build_unreachable_subgraph(grammar, roots)
    definition_order = {name: index for index, name in enumerate(graph)}

    representatives: dict[str, str] = {}
    for scc in find_sccs(graph):
        representative = min(
            scc, key=lambda name: (not _is_start_name(name), definition_order[name])
        )
        representatives |= dict.fromkeys(scc, representative)
    referenced_representatives = {
        representatives[target]
        for source, targets in graph.items()
        for target in targets
        if representatives[source] != representatives[target]
    }

    components = [
        UnreachableComponent(name, [])
        for name in graph
        if representatives[name] == name and name not in referenced_representatives
    ]
    for root, dependents in components:
        queue = graph.pop(root)
        for name in queue:
            if name in graph:
                dependents.append(name)
                queue += graph.pop(name)
    return components


def infer_start_symbol(grammar: Grammar, roots: Iterable[str] = ()) -> str | None:
    """Return an unreachable nonterminal that is evidently the intended start symbol, or `None`.

    Call this only if the start symbol is a default, not declared. The evidence is the candidate's
    name and the number of nonterminals that it reaches. A start symbol with a conventional name is
    replaced only by a top-level name that reaches it, as `S` is by `ROOT`.
    """
    components = find_unreachable_components(grammar, roots)
    if not components:
        return None
    candidate = max(
        components,
        key=lambda component: (_is_start_name(component.root), len(component.dependents)),
    ).root
    defined = grammar.rule_indices_by_lhs.keys()
    from_candidate = defined & find_reachable([candidate], compute_referenced_nonterminals(grammar))
    from_start = defined & compute_reachable_from_start(grammar)
    reaches_start = grammar.start in from_candidate

    if _is_start_name(grammar.start):
        is_evident = (
            reaches_start
            and candidate.casefold() in _TOP_LEVEL_NAMES
            and grammar.start.casefold() not in _TOP_LEVEL_NAMES
        )
    elif _is_start_name(candidate):
        is_evident = len(from_candidate) > len(from_start)
    elif reaches_start and len(components) == 1:
        is_evident = True
    else:
        is_evident = len(from_candidate) > max(2 * len(from_start), len(defined) / 2)
    return candidate if is_evident else None


def _build_unreachable_subgraph(grammar: Grammar, roots: Iterable[str]) -> dict[str, list[str]]:
    """Return the dependencies among unreachable nonterminals, all in order of definition."""
    graph = compute_referenced_nonterminals(grammar)
    reachable = compute_reachable_from_start(grammar)
    other_roots = {root for root in roots if root not in reachable}
    if other_roots:
        reachable = reachable | find_reachable(other_roots, graph)
    indices = {
        name: index for index, name in enumerate(grammar.nonterminals) if name not in reachable
    }
    return {
        name: sorted(indices.keys() & graph[name], key=lambda target: indices[target])
        for name in indices
    }


def _is_start_name(name: str) -> bool:
    return name.casefold() in _START_NAMES
