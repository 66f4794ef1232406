from hypothesis import given

from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.unit_cycles import find_unit_cycles
from tests.oracles import compute_transitive_closure, generate_grammars


@given(generate_grammars())
def test_unit_cycles_agree_with_the_transitive_closure(grammar):
    nullable = compute_nullable(grammar)
    graph = {name: [] for name in grammar.nonterminals}
    for lhs, rhs, _ in grammar.rules:
        for index, symbol in enumerate(rhs):
            if isinstance(symbol, str) and nullable.issuperset(rhs[:index] + rhs[index + 1 :]):
                graph[lhs].append(symbol)
    expected = {source for source, target in compute_transitive_closure(graph) if source == target}
    assert {name for cycle in find_unit_cycles(grammar) for name in cycle} == expected
