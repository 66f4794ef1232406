"""Left recursion, as a top-down parser meets it. Such a parser runs a repetition as a loop."""

from collections.abc import Container, Iterator, Mapping

from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.graph import find_cyclic_sccs
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.model import Grammar, Rhs, Symbol


def iter_left_corners(rhs: Rhs, nullable: Container[Symbol]) -> Iterator[tuple[int, Symbol]]:
    """Yield each symbol of `rhs` that only nullable symbols precede, with its index."""
    for index, symbol in enumerate(rhs):
        yield index, symbol
        if symbol not in nullable:
            return


@cache_per_grammar
def build_left_corner_graph(grammar: Grammar) -> Mapping[str, Mapping[str, int]]:
    """Map each nonterminal to its defined left corners, each with the first rule that has it."""
    nullable = compute_nullable(grammar)
    graph: dict[str, dict[str, int]] = {name: {} for name in grammar.nonterminals}
    for rule_index, (lhs, rhs, _) in enumerate(grammar.rules):
        if is_helper(lhs, HelperKind.REPETITION):
            rhs = tuple([symbol for symbol in rhs if symbol != lhs])
        for _, symbol in iter_left_corners(rhs, nullable):
            if isinstance(symbol, str) and symbol in graph:
                graph[lhs].setdefault(symbol, rule_index)
    return graph


@cache_per_grammar
def find_left_recursive_components(grammar: Grammar) -> list[list[str]]:
    """Return the sets of nonterminals that are left corners of each other, in definition order."""
    indices = grammar.rule_indices_by_lhs
    components = find_cyclic_sccs(build_left_corner_graph(grammar))
    sorted_components = [sorted(item, key=lambda name: indices[name][0]) for item in components]
    return sorted(sorted_components, key=lambda component: indices[component[0]][0])
