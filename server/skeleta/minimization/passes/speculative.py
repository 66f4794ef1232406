"""Passes whose transformations the samples do not refute and only an equivalence test can verify.

They have no certificates, so they are for small grammars, and they do not preserve weights.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, product

from skeleta.automata.relations.rhs_trie import build_rhs_trie
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule
from skeleta.minimization.changes import (
    DeletionCriterion,
    NonterminalElimination,
    RuleDeletion,
    RuleDelta,
)
from skeleta.minimization.passes.candidate_filter import AntichainSamples
from skeleta.minimization.passes.simulation_prune import propose_deletions
from skeleta.minimization.state import MinimizationState, Transformation

_MAX_VARIANTS_PER_RULE = 256


def iter_rule_deletions(state: MinimizationState, budget: Budget) -> Iterator[Transformation]:
    """Propose to delete a rule that no sampled skeleton requires, from the last rule backward."""
    grammar = state.grammar
    samples = AntichainSamples(grammar, state.roots, budget)
    for index in reversed(range(len(grammar.rules))):
        if not _is_rule_required(samples, index):
            deletion = RuleDeletion(grammar.rules[index], DeletionCriterion.JOINTLY_SUBSUMED)
            yield from propose_deletions(grammar, [deletion])


def iter_nonterminal_eliminations(
    state: MinimizationState, budget: Budget
) -> Iterator[Transformation]:
    """Propose to distribute the rules and uses of one nonterminal among other nonterminals."""
    grammar = state.grammar
    samples = AntichainSamples(grammar, state.roots, budget)
    for name in sorted(grammar.nonterminals, key=state.get_name_rank, reverse=True):
        if name in state.roots:
            continue
        budget.raise_if_expired()
        if substitutes := _select_substitutes(samples, name):
            rules = dict.fromkeys(
                variant
                for rule in grammar.rules
                for variant in _iter_rule_variants(samples, rule, name, substitutes)
            )
            delta = RuleDelta.from_rules(grammar.rules, rules)
            change = NonterminalElimination(name, tuple(substitutes), delta)
            yield Transformation(Grammar(grammar.start, tuple(rules)), (change,))


def _is_rule_required(samples: AntichainSamples, rule_index: int) -> bool:
    """Return whether a sampled skeleton has no parse tree without the rule at `rule_index`."""
    grammar = samples.grammar
    rule = grammar.rules[rule_index]
    for children in samples.iter_child_subtrees(rule):
        other_parents = {
            grammar.rules[index].lhs
            for index in build_rhs_trie(grammar).find_matching_rules(children)
            if index != rule_index
        }
        if samples.has_rejecting_context(rule.lhs, other_parents):
            return True
    return False


def _select_substitutes(samples: AntichainSamples, name: str) -> list[str]:
    """Return few nonterminals that together replace `name` in all its samples, or an empty list.

    This is the greedy algorithm for the hitting set problem.
    """
    candidate_lists = []
    for subtree, context in product(samples.subtrees[name], samples.contexts[name]):
        candidates = [
            other for other in samples.find_substitutes(subtree, context) if other != name
        ]
        if not candidates:
            return []
        candidate_lists.append(candidates)
    substitutes = []
    while candidate_lists:
        counts = Counter(other for candidates in candidate_lists for other in candidates)
        [(substitute, _)] = counts.most_common(1)
        substitutes.append(substitute)
        candidate_lists = [names for names in candidate_lists if substitute not in names]
    return substitutes


def _iter_rule_variants(
    samples: AntichainSamples, rule: Rule, name: str, substitutes: Sequence[str]
) -> Iterator[Rule]:
    """Yield `rule` with `substitutes` for `name`, in each way that adds no sampled skeleton."""
    if name != rule.lhs and name not in rule.rhs:
        yield rule
        return
    trie = build_rhs_trie(samples.grammar)
    lhs_choices = substitutes if rule.lhs == name else [rule.lhs]
    rhs_choices = [substitutes if symbol == name else [symbol] for symbol in rule.rhs]
    for lhs in lhs_choices:
        for rhs in islice(product(*rhs_choices), _MAX_VARIANTS_PER_RULE):
            variant = Rule(lhs, rhs)
            adds_skeleton = any(
                samples.has_rejecting_context(lhs, trie.find_matching_lhs(children))
                for children in samples.iter_child_subtrees(variant)
            )
            if not adds_skeleton:
                yield variant
