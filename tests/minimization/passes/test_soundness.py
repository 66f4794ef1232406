"""Every transformation that a pass proposes with a certificate is valid."""

import pytest

from skeleta.budget import UNLIMITED
from skeleta.minimization.verification.equivalence import apply_verified
from tests.minimization.passes.cases import (
    FACTORINGS,
    MERGES,
    PASSES,
    SIDEWAYS_MOVES,
    collect_transformations,
)
from tests.minimization.support import have_same_skeletons
from tests.oracles import enumerate_skeletons


@pytest.mark.parametrize("pass_name", PASSES)
def test_pass_has_valid_certificate_and_preserves_skeletons(pass_name):
    for state, transformation in collect_transformations(pass_name, weighted=False):
        assert transformation.certificate
        successor = apply_verified(state, transformation, UNLIMITED)
        assert have_same_skeletons(state.grammar, successor.grammar)


@pytest.mark.parametrize("pass_name", [*MERGES, *FACTORINGS, *SIDEWAYS_MOVES])
def test_weighted_pass_preserves_probabilities_and_sums_exactly(pass_name):
    for state, transformation in collect_transformations(pass_name, weighted=True):
        grammar = apply_verified(state, transformation, UNLIMITED).grammar
        assert enumerate_skeletons(grammar, 4) == enumerate_skeletons(state.grammar, 4)
        for indices in grammar.rule_indices_by_lhs.values():
            assert sum(grammar.rules[index].weight for index in indices) == 1
