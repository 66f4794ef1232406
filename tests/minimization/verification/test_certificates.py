"""A certificate accepts no transformation that changes a skeleton or a weight."""

from fractions import Fraction
from random import Random

import pytest

from skeleta.budget import UNLIMITED
from skeleta.grammar import Grammar, Terminal
from skeleta.minimization.verification.equivalence import apply_verified
from tests.minimization.passes.cases import (
    CONGRUENCE,
    FACTORINGS,
    MERGES,
    PRUNES,
    collect_transformations,
)
from tests.minimization.support import have_same_skeletons


def mutate_grammar(grammar, random):
    """Delete a random rule, or add a changed copy of it."""
    rules = list(grammar.rules)
    rule = rules.pop(random.randrange(len(rules)))
    if random.random() < 0.5:
        symbols = [*grammar.nonterminals, Terminal("a")]
        rules += [rule, rule._replace(rhs=(*rule.rhs[1:], random.choice(symbols)))]
    return Grammar(grammar.start, tuple(dict.fromkeys(rules)))


@pytest.mark.parametrize("pass_name", [*MERGES, *PRUNES, *FACTORINGS, *CONGRUENCE])
def test_certificate_rejects_changed_skeletons(pass_name):
    random = Random(0)
    rejected_count = 0
    for state, transformation in collect_transformations(pass_name, weighted=False):
        for _ in range(4):
            mutated = transformation._replace(
                grammar=mutate_grammar(transformation.grammar, random)
            )
            if successor := apply_verified(state, mutated, UNLIMITED):
                assert have_same_skeletons(state.grammar, successor.grammar)
            else:
                rejected_count += 1
    assert rejected_count


@pytest.mark.parametrize("pass_name", MERGES)
def test_certificate_rejects_slightly_changed_weight(pass_name):
    for state, transformation in collect_transformations(pass_name, weighted=True):
        *rules, last_rule = transformation.grammar.rules
        changed_rule = last_rule._replace(weight=last_rule.weight + Fraction(1, 10**30))
        mutated = transformation._replace(grammar=Grammar("S", (*rules, changed_rule)))
        assert apply_verified(state, mutated, UNLIMITED) is None
