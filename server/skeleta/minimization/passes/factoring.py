"""Factoring out the rules or contexts that one nonterminal has in common with others.

By rules: a *superset* that has every rule of a *subset* can lose those rules, provided that the
subset is allowed wherever the superset is used. By contexts, which is the dual: a superset that is
used wherever a subset is can lose those uses, provided that the subset gets its rules. A superset
with nothing left is eliminated. No merge has this effect, and it adds no parse tree to any
sentence. With weights, the common rules must be in one proportion.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import islice, product
from math import prod
from typing import Any, NamedTuple

from skeleta.automata.relations.inclusions import iter_context_inclusions, iter_rule_inclusions
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.minimization.changes import Coefficient, Factoring, FactoringDirection, RuleDelta
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.certificates import UnionCertificate


class FactoringCandidate(NamedTuple):
    """A possible factoring of `superset`.

    Attributes:
        subsets: Each subset, with the proportion in which `superset` repeats its weights.
        deleted_rules: The rules in which `superset` repeats a rule or context of a subset.
        eliminates_superset: Whether nothing is left of `superset` afterward.
        added_rule_count: The net change in the number of rules. Negative if rules are saved.
    """

    superset: str
    subsets: Mapping[str, Coefficient]
    deleted_rules: tuple[Rule, ...]
    eliminates_superset: bool
    added_rule_count: int


class _RulesBySymbol(dict[Symbol, dict[Rule, None]]):
    """The rules at `rule_indices[symbol]`, as an ordered set that is built on first access."""

    def __init__(self, rules: Sequence[Rule], rule_indices: Mapping[Any, Sequence[int]]) -> None:
        self._rules = rules
        self._rule_indices = rule_indices

    def __missing__(self, symbol: Symbol) -> dict[Rule, None]:
        rules = [self._rules[index] for index in self._rule_indices.get(symbol, ())]
        return self.setdefault(symbol, dict.fromkeys(rules))


class _RuleIndex:
    """A mutable index of rules by the symbols on one side: the left if `is_lhs`, else the right."""

    def __init__(self, grammar: Grammar, *, is_lhs: bool) -> None:
        self._is_lhs = is_lhs
        rule_indices = grammar.rule_indices_by_lhs if is_lhs else index_symbol_uses(grammar)
        self.rules_by_symbol = _RulesBySymbol(grammar.rules, rule_indices)

    def add_rule(self, rule: Rule) -> None:
        for symbol in self._get_symbols(rule):
            self.rules_by_symbol[symbol][rule] = None

    def remove_rule(self, rule: Rule) -> None:
        for symbol in self._get_symbols(rule):
            self.rules_by_symbol[symbol].pop(rule, None)

    def count_occurrences(self, rule: Rule, name: str) -> int:
        return self._get_symbols(rule).count(name)

    def iter_variants(
        self, rule: Rule, name: str, replacements: Mapping[str, Coefficient]
    ) -> Iterator[tuple[Rule, Coefficient]]:
        """Yield `rule` with each choice of `replacements` for `name` on the indexed side.

        Each variant comes with the product of the coefficients of its replacements.
        """
        if self._is_lhs:
            for replacement, coefficient in replacements.items():
                yield Rule(replacement, rule.rhs), coefficient
            return
        for choice in product(replacements, repeat=rule.rhs.count(name)):
            next_names = iter(choice)
            rhs = tuple([next(next_names) if symbol == name else symbol for symbol in rule.rhs])
            yield Rule(rule.lhs, rhs), prod([replacements[symbol] for symbol in choice])

    def _get_symbols(self, rule: Rule) -> Sequence[Symbol]:
        return (rule.lhs,) if self._is_lhs else rule.rhs


class RuleFactoring:
    """A mutable grammar to which candidates are applied in sequence.

    Weights must be positive and sum to 1 for each nonterminal. Applying a candidate changes the
    total weight of a nonterminal's trees, and `build_transformations` normalizes it again.
    """

    def __init__(
        self, state: MinimizationState, direction: FactoringDirection, budget: Budget
    ) -> None:
        self._grammar = grammar = state.grammar
        self._roots = frozenset(state.roots)
        self._direction = direction
        self._is_by_contexts = direction is FactoringDirection.CONTEXTS
        self._budget = budget
        self._total_weights: dict[Symbol, Coefficient] = {}
        self._changes: list[Factoring] = []
        # For each nonterminal, the original nonterminals whose copied rules it has received.
        self._origins: dict[str, dict[str, Coefficient]] = {
            name: {name: 1} for name in grammar.nonterminals
        }

        self._subsets_by_superset: defaultdict[str, list[str]] = defaultdict(list)
        iter_inclusions = iter_context_inclusions if self._is_by_contexts else iter_rule_inclusions
        for subset, superset in iter_inclusions(grammar, budget):
            # A root must neither gain nor lose rules.
            redefined_name = subset if self._is_by_contexts else superset
            if redefined_name not in self._roots:
                self._subsets_by_superset[superset].append(subset)

        unweighted = grammar.strip_weights() if grammar.is_weighted else grammar
        weights = [rule.weight or 1 for rule in grammar.rules]
        self._rule_weights: dict[Rule, Coefficient] = dict(
            zip(unweighted.rules, weights, strict=True)
        )
        # A superset loses rules on the factored side, and its rules on the other side are copied.
        self._factored_index = _RuleIndex(unweighted, is_lhs=not self._is_by_contexts)
        self._copied_index = _RuleIndex(unweighted, is_lhs=self._is_by_contexts)

    @property
    def supersets(self) -> list[str]:
        return [name for name in self._origins if name in self._subsets_by_superset]

    def iter_candidates(
        self, superset: str, subset_names: Sequence[str] = ()
    ) -> Iterator[FactoringCandidate]:
        """Yield candidates with more and more disjoint subsets of `superset`.

        The subsets are taken from `subset_names`. The default is all subsets, largest first.
        """
        factored_rules = self._factored_index.rules_by_symbol
        remaining_rules = set(factored_rules[superset])
        subsets: dict[str, Coefficient] = {}
        deleted_rules: list[Rule] = []
        for subset in subset_names or sorted(
            self._subsets_by_superset[superset], key=lambda name: -len(factored_rules[name])
        ):
            self._budget.raise_if_expired()
            common_rules = self._match_common_rules(subset, superset, remaining_rules)
            if not common_rules or not (ratio := self._compute_weight_ratio(subset, common_rules)):
                continue
            remaining_rules.difference_update(common_rules)
            subsets[subset] = ratio
            deleted_rules += common_rules
            eliminates_superset = not remaining_rules and superset not in self._roots
            replacement_count = len(subsets) if eliminates_superset else len(subsets) + 1
            copy_count = self._count_copies(superset, replacement_count, remaining_rules)
            yield FactoringCandidate(
                superset,
                dict(subsets),
                tuple(deleted_rules),
                eliminates_superset,
                added_rule_count=copy_count - len(deleted_rules),
            )

    def compute_remainder(self, candidate: FactoringCandidate) -> frozenset[Rule]:
        """Return the rules that the superset retains, with the empty string for its name."""
        index = self._factored_index
        remaining_rules = index.rules_by_symbol[candidate.superset].keys() - candidate.deleted_rules
        return frozenset(
            variant
            for rule in remaining_rules
            for variant, _ in index.iter_variants(rule, candidate.superset, {"": 1})
        )

    def apply_candidate(self, candidate: FactoringCandidate) -> None:
        """Apply `candidate`, which must have been computed after the preceding application."""
        superset, subsets, deleted_rules, eliminates_superset, _ = candidate
        self._remove_rules(deleted_rules)
        replacements = subsets if eliminates_superset else {superset: 1, **subsets}
        copied_rules = self._remove_rules(self._copied_index.rules_by_symbol[superset])
        new_rules = []
        for rule, weight in copied_rules.items():
            for variant, factor in self._copied_index.iter_variants(rule, superset, replacements):
                if variant not in self._rule_weights:
                    new_rules.append(variant)
                self._add_rule(variant, weight * factor)
        delta = RuleDelta.from_rules([*deleted_rules, *copied_rules], new_rules)
        self._changes.append(
            Factoring(
                superset,
                tuple(subsets),
                self._direction,
                len(deleted_rules),
                eliminates_superset,
                delta,
            )
        )

        for subset, ratio in subsets.items():
            subset_origins = self._origins[subset]
            for origin, coefficient in self._origins[superset].items():
                subset_origins[origin] = subset_origins.get(origin, 0) + ratio * coefficient
            if self._grammar.is_weighted:
                self._update_total_weights(subset, superset, ratio)
        if eliminates_superset:
            del self._origins[superset]
            self._total_weights.pop(superset, None)

    def build_transformations(self) -> list[Transformation]:
        """Return the one transformation that makes all applied candidates, if there are any."""
        if not self._changes or min(self._total_weights.values(), default=1) <= 0:
            return []
        rules: Iterable[Rule] = self._rule_weights
        if self._grammar.is_weighted:
            rules = map(self._normalize_rule, rules)
        grammar = Grammar(self._grammar.start, tuple(rules))
        return [Transformation(grammar, tuple(self._changes), self._build_certificate())]

    def _match_common_rules(
        self, subset: str, superset: str, remaining_rules: Collection[Rule]
    ) -> Mapping[Rule, Sequence[Rule]]:
        """Map each variant of a rule of `subset` that uses `superset` to the rules it comes from.

        The result is empty unless every variant is among `remaining_rules`. It is also empty if a
        variant comes from two retained rules, because it would be derived twice afterward.
        """
        index = self._factored_index
        originals_by_variant: defaultdict[Rule, list[Rule]] = defaultdict(list)
        for rule in index.rules_by_symbol[subset]:
            variants = index.iter_variants(rule, subset, {subset: 1, superset: 1})
            for variant, _ in islice(variants, 1, None):  # The first variant is `rule` itself.
                if variant not in remaining_rules:
                    return {}
                originals_by_variant[variant].append(rule)
        for originals in originals_by_variant.values():
            if sum(rule not in originals_by_variant for rule in originals) > 1:
                return {}
        return originals_by_variant

    def _compute_weight_ratio(
        self, subset: str, originals_by_variant: Mapping[Rule, Sequence[Rule]]
    ) -> Coefficient | None:
        """Return the factor on a weight for each replacement of `subset`, if it is constant."""
        if not self._grammar.is_weighted:
            return 1
        count_occurrences = self._factored_index.count_occurrences
        observations = []
        for variant, originals in originals_by_variant.items():
            for rule in originals:
                ratio = Fraction(self._rule_weights[variant], self._rule_weights[rule])
                exponent = count_occurrences(rule, subset) - count_occurrences(variant, subset)
                observations.append((ratio, exponent))
        factor = next(ratio for ratio, exponent in observations if exponent == 1)
        is_constant = all(ratio == factor**exponent for ratio, exponent in observations)
        return factor if is_constant else None

    def _count_copies(
        self, superset: str, replacement_count: int, remaining_rules: Collection[Rule]
    ) -> int:
        """Return the number of rules that replacing `superset` on the copied side adds."""
        if replacement_count == 1:
            return 0
        factored_rules = self._factored_index.rules_by_symbol[superset]
        return sum(
            replacement_count ** self._copied_index.count_occurrences(rule, superset) - 1
            for rule in self._copied_index.rules_by_symbol[superset]
            if rule in remaining_rules or rule not in factored_rules
        )

    def _update_total_weights(self, subset: str, superset: str, ratio: Coefficient) -> None:
        subset_total = self._total_weights.get(subset, 1)
        superset_total = self._total_weights.get(superset, 1)
        if self._is_by_contexts:
            self._total_weights[subset] = subset_total + ratio * superset_total
        else:
            self._total_weights[superset] = superset_total - ratio * subset_total

    def _normalize_rule(self, rule: Rule) -> Rule:
        rhs_total = prod(self._total_weights.get(symbol, 1) for symbol in rule.rhs)
        lhs_total = self._total_weights.get(rule.lhs, 1)
        return Rule(rule.lhs, rule.rhs, Fraction(self._rule_weights[rule] * rhs_total, lhs_total))

    def _build_certificate(self) -> UnionCertificate:
        """Express new nonterminals as unions of old ones if by contexts, and else the reverse."""
        components: defaultdict[str, dict[str, Coefficient]] = defaultdict(dict)
        for name, origins in self._origins.items():
            total_weight = self._total_weights.get(name, 1)
            for origin, coefficient in origins.items():
                if not self._is_by_contexts:
                    components[origin][name] = coefficient * total_weight
                elif total_weight == 1:
                    components[name][origin] = coefficient
                else:
                    components[name][origin] = Fraction(coefficient, total_weight)
        nontrivial = {name: union for name, union in components.items() if union != {name: 1}}
        return UnionCertificate(nontrivial, is_new_coarse=self._is_by_contexts)

    def _add_rule(self, rule: Rule, weight: Coefficient) -> None:
        self._rule_weights[rule] = self._rule_weights.get(rule, 0) + weight
        self._factored_index.add_rule(rule)
        self._copied_index.add_rule(rule)

    def _remove_rules(self, rules: Iterable[Rule]) -> dict[Rule, Coefficient]:
        """Remove `rules`, which may be a view of an index, and return their weights."""
        weights = {rule: self._rule_weights.pop(rule) for rule in rules}
        for rule in weights:
            self._factored_index.remove_rule(rule)
            self._copied_index.remove_rule(rule)
        return weights
