from hypothesis import given

from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from tests.oracles import count_trees_by_sentence, generate_grammars


@given(generate_grammars(terminals="a", max_rank=2))
def test_nullable_productive_and_shortest_yields_agree_with_brute_force(grammar):
    for name in grammar.nonterminals:
        sentences = count_trees_by_sentence(grammar, 16, name, max_count=1)
        assert (name in compute_nullable(grammar)) == (() in sentences)
        assert (name in compute_productive(grammar)) == bool(sentences)
        if sentences:
            assert compute_shortest_yields(grammar)[name].length == min(map(len, sentences))
