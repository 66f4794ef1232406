"""Proofs that a transformation preserves every skeleton, which are checked without search.

The checks share no code with the algorithms that find the transformations, and they are affordable
on grammars for which deciding equivalence is not. Each is an induction on the height of a skeleton.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any, NamedTuple, Protocol

from skeleta.automata.relations.rhs_trie import build_rhs_trie
from skeleta.automata.relations.simulation import Preorder
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule, Symbol
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals, compute_undefined
from skeleta.grammar.cache import group_rules_by_lhs
from skeleta.minimization.changes import Coefficient

type RootPair = tuple[str, str]
"""The names of a root before and after a transformation."""

type _Term = tuple[Rhs, Fraction | None, Coefficient]
"""A right-hand side, its weight, and a factor on that weight."""


class Certificate(Protocol):
    def verify(
        self, old: Grammar, new: Grammar, root_pairs: Sequence[RootPair], budget: Budget
    ) -> bool:
        """Check the proof that each root has the same skeletons and weights in `old` and `new`."""
        ...


class UnionCertificate(NamedTuple):
    """Each nonterminal of a coarse grammar is a union of nonterminals of a fine grammar.

    With weights, the union is a linear combination. This is conjugacy of automata (Béal, Lombardy
    and Sakarovitch).

    Attributes:
        components: For each coarse nonterminal, the fine nonterminals and their coefficients. A
            symbol without an entry is its own only component.
        is_new_coarse: Whether the new grammar is the coarse one. Otherwise the old grammar is.
    """

    components: Mapping[Any, Mapping[str, Coefficient]]
    is_new_coarse: bool

    def verify(
        self, old: Grammar, new: Grammar, root_pairs: Sequence[RootPair], budget: Budget
    ) -> bool:
        """Check that each coarse nonterminal's expanded rules are the rules of its components."""
        coarse, fine = old, new
        if self.is_new_coarse:
            coarse, fine = new, old
            root_pairs = [(new_root, old_root) for old_root, new_root in root_pairs]
        for coarse_root, fine_root in root_pairs:
            if self._get_components(coarse_root) != {fine_root: 1}:
                return False
        if not coarse.rule_indices_by_lhs.keys() >= self.components.keys():
            return False
        if not fine.rule_indices_by_lhs.keys().isdisjoint(compute_undefined(coarse)):
            return False
        coarse_rules, fine_rules = group_rules_by_lhs(coarse), group_rules_by_lhs(fine)
        references, unions = compute_referenced_nonterminals(coarse), frozenset(self.components)
        for name, rules in coarse_rules.items():
            is_expanded = name in unions or not unions.isdisjoint(references[name])
            if not is_expanded and rules == fine_rules.get(name):
                continue
            budget.raise_if_expired()
            expanded_terms = (term for rule in rules for term in self._expand_rule(rule))
            component_terms = (
                (rule.rhs, rule.weight, coefficient)
                for component, coefficient in self._get_components(name).items()
                for rule in fine_rules.get(component, ())
            )
            if _sum_terms(expanded_terms) != _sum_terms(component_terms):
                return False
        return True

    def _get_components(self, symbol: Symbol) -> Mapping[Any, Coefficient]:
        return self.components.get(symbol, {symbol: 1})

    def _expand_rule(self, rule: Rule) -> Iterable[_Term]:
        """Return a term for each way to replace the symbols of `rule.rhs` by their components."""
        if self.components.keys().isdisjoint(rule.rhs):
            return [(rule.rhs, rule.weight, 1)]
        choices = [self._get_components(symbol) for symbol in rule.rhs]
        rhs_list = product(*choices)
        coefficient_lists = product(*(choice.values() for choice in choices))
        return (
            (rhs, rule.weight, prod(coefficients))
            for rhs, coefficients in zip(rhs_list, coefficient_lists, strict=True)
        )


def _sum_terms(terms: Iterable[_Term]) -> dict[Rhs, Fraction | None]:
    """Map each right-hand side in `terms` to its total weight, or to None if it is unweighted."""
    totals: dict[Rhs, Fraction | None] = {}
    for rhs, weight, coefficient in terms:
        totals[rhs] = None if weight is None else weight * coefficient + (totals.get(rhs) or 0)
    return totals


class SimulationCertificate(NamedTuple):
    """The new grammar has a subset of the old rules, and it simulates the old grammar.

    Attributes:
        simulators: For each symbol, the symbols that simulate it, itself included.
        is_upward: Whether the relation is an upward simulation. Otherwise it is a downward one.
    """

    simulators: Preorder
    is_upward: bool

    def verify(
        self, old: Grammar, new: Grammar, root_pairs: Sequence[RootPair], budget: Budget
    ) -> bool:
        """Check that `new` has the rules that the simulation requires for each rule of `old`."""
        new_rules = set(new.rules)
        is_reflexive = all(symbol in symbols for symbol, symbols in self.simulators.items())
        if not is_reflexive or not new_rules.issubset(old.rules):
            return False

        maximal_symbols: list[Symbol] = [*old.terminals, *old.undefined_nonterminals]
        if self.is_upward:
            maximal_symbols += (old_root for old_root, _ in root_pairs)
        if any(len(self.simulators[symbol]) > 1 for symbol in maximal_symbols):
            return False

        is_simulated = self._is_simulated_upward if self.is_upward else self._is_simulated_downward
        simulated = {symbol for symbol, symbols in self.simulators.items() if len(symbols) > 1}
        # A retained rule simulates itself, which suffices unless there are other simulators.
        return all(
            is_simulated(rule, new, budget)
            for rule in old.rules
            if rule not in new_rules
            or not simulated.isdisjoint(rule.rhs if self.is_upward else [rule.lhs])
        )

    def _is_simulated_downward(self, rule: Rule, new: Grammar, budget: Budget) -> bool:
        """Check that each simulator of `rule.lhs` has a rule over simulators of `rule.rhs`."""
        lhs_simulators = self.simulators[rule.lhs]
        budget.raise_if_expired()
        choices = [self.simulators[symbol] for symbol in rule.rhs]
        return lhs_simulators <= build_rhs_trie(new).find_matching_lhs(choices)

    def _is_simulated_upward(self, rule: Rule, new: Grammar, budget: Budget) -> bool:
        """Check that each sequence of simulators of `rule.rhs` has a simulator of `rule.lhs`."""
        choices = [self.simulators[symbol] for symbol in rule.rhs]
        sequence_count = prod(map(len, choices))
        budget.raise_if_expired()
        matches = (new.rules[index] for index in build_rhs_trie(new).find_matching_rules(choices))
        matched_rhs = {match.rhs for match in matches if match.lhs in self.simulators[rule.lhs]}
        return len(matched_rhs) == sequence_count
