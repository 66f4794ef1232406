"""The passes that have certificates, and their transformations on seeded grammars."""

from functools import cache
from random import Random

from skeleta.budget import UNLIMITED
from skeleta.grammar import Grammar
from skeleta.learning import GrammarTeacher, learn
from skeleta.minimization.passes.catalog import PassCatalog
from skeleta.minimization.passes.congruence_merge import merge_by_congruence
from tests.minimization.support import (
    add_redundant_nonterminals,
    build_initial_state,
    generate_reduced_grammar,
)


def merge_by_learned_congruence(state, budget):
    automaton = learn(GrammarTeacher(state.grammar, state.roots), budget).automaton
    return merge_by_congruence(state, budget, automaton=automaton)


def name_passes(names, passes):
    return dict(zip(names, passes, strict=True))


CATALOG = PassCatalog(is_weighted=False)
MERGES = name_passes(["merge_backward", "merge_forward"], CATALOG.list_bisimulation_merges())
PRUNES = name_passes(["prune_downward", "prune_upward"], CATALOG.list_simulation_prunes())
FACTORINGS = name_passes(["factor_rules", "factor_contexts"], CATALOG.list_factorings(1_000))
SIDEWAYS_MOVES = name_passes(["sideways_rules", "sideways_contexts"], CATALOG.list_sideways_moves())
CONGRUENCE = {"merge_by_congruence": merge_by_learned_congruence}
PASSES = MERGES | PRUNES | FACTORINGS | SIDEWAYS_MOVES | CONGRUENCE


def add_partial_copy(grammar, seed):
    """Add a nonterminal `T` with some of the rules and contexts of the last nonterminal."""
    random = Random(seed)
    name = grammar.nonterminals[-1]
    first_rule, *other_rules = [
        rule._replace(lhs="T") for rule in grammar.rules if rule.lhs == name
    ]
    uses = [
        rule._replace(rhs=tuple("T" if symbol == name else symbol for symbol in rule.rhs))
        for rule in grammar.rules
        if name in rule.rhs
    ]
    selected_rules = [rule for rule in other_rules + uses if random.random() < 0.7]
    return Grammar(grammar.start, (*grammar.rules, first_rule, *selected_rules))


@cache
def collect_transformations(pass_name, *, weighted):
    """Return at least 5 pairs of a state and a transformation that the pass proposes for it."""
    cases = []
    for seed in range(150):
        grammar = generate_reduced_grammar(seed, weighted=weighted)
        grammar = add_redundant_nonterminals(grammar, seed, count=seed % 3)
        if not weighted:
            grammar = add_partial_copy(grammar, seed)
        if len(grammar.rules) < 25:
            state = build_initial_state(grammar)
            cases += [(state, proposal) for proposal in PASSES[pass_name](state, UNLIMITED)]
        if len(cases) >= 20:
            break
    assert len(cases) >= 5
    return cases
