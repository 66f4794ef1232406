from skeleta.budget import UNLIMITED
from skeleta.minimization.verification.structural_ambiguity import find_overlapping_rules
from tests.minimization.support import (
    add_redundant_nonterminals,
    build_initial_state,
    generate_reduced_grammar,
)
from tests.oracles import enumerate_skeletons


def test_find_overlapping_rules_iff_skeleton_has_two_trees():
    outcomes = set()
    for seed in range(100):
        grammar = generate_reduced_grammar(seed, max_nonterminals=3)
        grammar = build_initial_state(add_redundant_nonterminals(grammar, seed, 1)).grammar
        has_overlap = find_overlapping_rules(grammar, UNLIMITED) is not None
        outcomes.add(has_overlap)
        assert has_overlap == (max(enumerate_skeletons(grammar, 6).values()) > 1), seed
    assert outcomes == {False, True}
