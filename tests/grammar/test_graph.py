from itertools import product

from hypothesis import given
from hypothesis import strategies as st

from skeleta.grammar.graph import find_cyclic_sccs, find_reachable, find_sccs
from tests.oracles import compute_transitive_closure


@given(st.dictionaries(st.integers(0, 6), st.lists(st.integers(0, 7), max_size=3)))
def test_graph_searches_agree_with_the_transitive_closure(graph):
    closure = compute_transitive_closure(graph)
    assert find_reachable([0], graph) == {0} | {target for source, target in closure if source == 0}

    scc_indices = {node: index for index, scc in enumerate(find_sccs(graph)) for node in scc}
    for source, target in product(scc_indices, repeat=2):
        is_mutually_reachable = source == target or {(source, target), (target, source)} <= closure
        assert (scc_indices[source] == scc_indices[target]) == is_mutually_reachable
        if (source, target) in closure:
            assert scc_indices[source] >= scc_indices[target]

    cyclic_nodes = {node for scc in find_cyclic_sccs(graph) for node in scc}
    assert cyclic_nodes == {source for source, target in closure if source == target}
