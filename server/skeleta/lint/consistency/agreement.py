"""Repair an unenforced distinction, by making the symbols of one rule agree.

A symbol *carries* a feature if it has a value (`V_sg`), or if each value can be traced through its
rules (`VP -> V NP` with `V -> V_sg | V_pl`). The repair takes the topmost rule that combines the
family with another carrier, and replaces it by one rule for each value. A carrier without a value
is split for that.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence, Set
from fractions import Fraction
from itertools import chain
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule, Symbol
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.analysis.fixpoints import compute_productive_with_undefined
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import build_distribution
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.lint.consistency.name_families import NameFamily

_MAX_SPLIT_NONTERMINALS = 4
_MAX_RULE_LENGTH = 50


class AgreementRepair(NamedTuple):
    """An edit after which the members of a family occur in different contexts.

    Attributes:
        edit: The edit. It adds no sentence.
        rule_index: One of the rules that it replaces.
        new_rules: The rules that replace those, one for each value.
        copied_name: A symbol of that rule that does not carry the feature, if the edit splits it
            into equal copies. The author still has to delete rules from these.
        substituted_rhs: The right-hand side of `new_rules[0]`, with another value at the position
            of the family.
        split_rules: The rules of the nonterminals that `new_rules` and `substituted_rhs` introduce.
    """

    edit: GrammarEdit
    rule_index: int
    new_rules: Sequence[Rule]
    copied_name: str | None
    substituted_rhs: Rhs
    split_rules: Sequence[Rule]


def build_agreement_repair(
    grammar: Grammar,
    roots: Sequence[str],
    family: NameFamily,
    families: Sequence[NameFamily],
    budget: Budget,
) -> AgreementRepair | None:
    """Return the repair for `family`, or None if no rule has anything for it to agree with.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    if not family.has_agreement:
        return None
    builder = _RepairBuilder(grammar, roots, family, families)
    for allows_copy in (False, True):
        for rule_index in builder.iter_rules_top_down():
            budget.raise_if_expired()
            if repair := builder.build_repair(rule_index, allows_copy=allows_copy):
                return repair
    return None


class _RepairBuilder:
    def __init__(
        self,
        grammar: Grammar,
        roots: Sequence[str],
        family: NameFamily,
        families: Sequence[NameFamily],
    ) -> None:
        self._grammar = grammar
        self._roots = roots
        self._family = family
        self._values: dict[Symbol, str] = {}
        self._variants: dict[Symbol, Mapping[str, str]] = {}
        """The name for each value, for the members of a family and for their union."""
        for other in (family, *families):
            if other.feature == family.feature and other.members.keys() >= family.members.keys():
                for value in family.members:
                    self._values.setdefault(other.members[value], value)
                    self._variants.setdefault(other.members[value], other.members)
        for name, alternatives in index_alternatives(grammar).items():
            members = self._variants.get(alternatives[0][0]) if alternatives[0] else None
            if members and set(alternatives) == {(member,) for member in members.values()}:
                self._variants.setdefault(name, members)
        uses = index_symbol_uses(grammar)
        symbols = {name for name, members in self._variants.items() if members == family.members}
        self._family_carriers = set(symbols)
        """The symbols that are close enough above the family to carry it, and the family itself."""
        for _ in range(_MAX_SPLIT_NONTERMINALS):
            symbols = {grammar.rules[index].lhs for name in symbols for index in uses.get(name, ())}
            self._family_carriers |= symbols

    def iter_rules_top_down(self) -> Iterator[int]:
        """Yield the indices of the reachable rules, in breadth-first order from the roots."""
        queue, visited = deque(self._roots), set(self._roots)
        while queue:
            for index in self._grammar.rule_indices_by_lhs.get(queue.popleft(), ()):
                yield index
                for symbol in self._grammar.rules[index].rhs:
                    if isinstance(symbol, str) and symbol not in visited:
                        visited.add(symbol)
                        queue.append(symbol)

    def build_repair(self, rule_index: int, *, allows_copy: bool) -> AgreementRepair | None:
        """Return the repair at a rule, or None if the rule is not a site of agreement."""
        lhs, rhs, _ = self._grammar.rules[rule_index]
        if self._family_carriers.isdisjoint(rhs):
            return None
        if len(rhs) > _MAX_RULE_LENGTH or (len(rhs) < 2 and lhs not in self._values):
            return None
        # A sibling is an argument wherever it occurs further down, as `NP` is in `VP -> V NP`.
        carriers = {
            position: heads
            for position, symbol in enumerate(rhs)
            if (heads := self._find_carriers(symbol, {lhs, *rhs} - {symbol}))
        }
        family_position = next(
            (position for position, heads in carriers.items() if self._has_family(heads)), None
        )
        if family_position is None:
            return None
        copied_name = None
        # Two phrases of one category, as in `NP 'and' NP`, need not agree with each other.
        categories = {self._get_category(rhs[position]) for position in carriers}
        if len(categories) < 2 and lhs not in self._values:
            copied_position = self._find_copyable_position(lhs, rhs) if allows_copy else None
            if copied_position is None or copied_position in carriers:
                return None
            copied_name = str(rhs[copied_position])
            carriers[copied_position] = {copied_name}

        splitter = _Splitter(self._grammar, self._family, self._variants)
        instances = {
            value: tuple(
                splitter.specialize_symbol(symbol, value, carriers.get(position, set()))
                for position, symbol in enumerate(rhs)
            )
            for value in self._family.members
        }
        # A left-hand side that has a value takes that one, and so do its counterparts.
        has_value = lhs in self._values
        lhs_names = {value: self._variants[lhs][value] if has_value else lhs for value in instances}
        replacements: dict[int, list[Rule]] = {}
        new_rules: list[Rule] = []
        for name in dict.fromkeys(lhs_names.values()):
            values = [value for value in instances if lhs_names[value] == name]
            if not (indices := self._find_replaced_rules(name, rhs, values)):
                return None
            weight = sum_rule_weights(self._grammar.rules[index] for index in indices) / len(values)
            rules = [
                Rule(name, instances[value], weight if self._grammar.is_weighted else None)
                for value in values
            ]
            replacements |= self._assign_replacements(indices, rules)
            new_rules += rules
        if (edit := self._build_edit(replacements, splitter.rules)) is None:
            return None

        substituted_rhs = list(new_rules[0].rhs)
        substituted_rhs[family_position] = new_rules[1].rhs[family_position]
        return AgreementRepair(
            edit, rule_index, new_rules, copied_name, tuple(substituted_rhs), splitter.rules
        )

    def _find_carriers(self, symbol: Symbol, siblings: Set[Symbol]) -> Set[Symbol]:
        """Return the symbols through which `symbol` carries the feature, or none if it does not."""
        if symbol in self._variants:
            return {symbol}
        excluded = {*siblings}
        for sibling in siblings:
            excluded.update(self._variants.get(sibling, {}).values())
        alternatives = index_alternatives(self._grammar)
        children: dict[Symbol, set[Symbol]] = {}
        level = {symbol}
        # Further down, a value is not a property of the phrase as a whole.
        for _ in range(_MAX_SPLIT_NONTERMINALS):
            for name in level:
                if isinstance(name, str) and name not in self._variants:
                    children[name] = set(chain(*alternatives.get(name, ()))) - excluded
            level = set(chain(*(children.get(name, ()) for name in level))).difference(children)
        parents: defaultdict[Symbol, list[Symbol]] = defaultdict(list)
        for name, child_symbols in children.items():
            for child in child_symbols:
                parents[child].append(name)
        heads = parents.keys() & self._variants.keys()
        carriers = find_reachable(heads, parents)
        return carriers if len(carriers) - len(heads) <= _MAX_SPLIT_NONTERMINALS else set()

    def _get_category(self, symbol: Symbol) -> Symbol:
        """Return the same symbol for all members of a family and for their union."""
        return min(self._variants[symbol].values()) if symbol in self._variants else symbol

    def _has_family(self, carriers: Set[Symbol]) -> bool:
        return any(self._variants.get(name) == self._family.members for name in carriers)

    def _find_copyable_position(self, lhs: str, rhs: Rhs) -> int | None:
        """Return the position of the first nonterminal of `rhs` that has rules to choose from."""
        for position, symbol in enumerate(rhs):
            is_plain_nonterminal = isinstance(symbol, str) and symbol not in self._variants
            rule_count = len(self._grammar.rule_indices_by_lhs.get(str(symbol), ()))
            if is_plain_nonterminal and symbol != lhs and rule_count:
                return position
        return None

    def _find_replaced_rules(self, lhs: str, rhs: Rhs, values: Sequence[str]) -> list[int]:
        """Return the rules of `lhs` that equal `rhs` up to values, if one agrees on each value."""

        def assign_value(symbols: Rhs, value: str) -> Rhs:
            return tuple(
                self._variants[symbol][value] if symbol in self._values else symbol
                for symbol in symbols
            )

        rules = self._grammar.rules
        pattern = assign_value(rhs, values[0])
        indices = [
            index
            for index in self._grammar.rule_indices_by_lhs[lhs]
            if assign_value(rules[index].rhs, values[0]) == pattern
        ]
        existing = {rules[index].rhs for index in indices}
        return indices if all(assign_value(rhs, value) in existing for value in values) else []

    def _assign_replacements(
        self, indices: Sequence[int], new_rules: Sequence[Rule]
    ) -> dict[int, list[Rule]]:
        """Replace the rules at `indices` by `new_rules`. One that exists keeps its position."""
        unassigned_rules = {rule.rhs: rule for rule in new_rules}
        replacements: dict[int, list[Rule]] = {}
        for index in indices:
            retained_rule = unassigned_rules.pop(self._grammar.rules[index].rhs, None)
            replacements[index] = [retained_rule] if retained_rule else []
        replacements[indices[0]] += unassigned_rules.values()
        return replacements

    def _build_edit(
        self, replacements: dict[int, list[Rule]], split_rules: Sequence[Rule]
    ) -> GrammarEdit | None:
        """Return the edit, which also deletes the nonterminals that it makes unreachable.

        Returns None if it changes no rule, or leaves a member or another nonterminal useless.
        """
        grammar = self._grammar
        if all(
            [rule.rhs for rule in rules] == [grammar.rules[index].rhs]
            for index, rules in replacements.items()
        ):
            return None
        edited = GrammarEdit(replace=replacements, append=split_rules).apply_to(grammar)
        reachable = compute_reachable(edited, self._roots)
        if not reachable.issuperset(self._family.members.values()):
            return None
        appended_rules = [rule for rule in split_rules if rule.lhs in reachable]
        required_names = {rule.lhs for rule in appended_rules}
        required_names |= compute_productive_with_undefined(grammar) & reachable
        if not required_names <= compute_productive_with_undefined(edited):
            return None
        old_reachable = compute_reachable(grammar, self._roots)
        for name in grammar.nonterminals:
            if name in old_reachable and name not in reachable:
                users = {grammar.rules[index].lhs for index in index_symbol_uses(grammar)[name]}
                if users <= old_reachable:
                    replacements |= {index: [] for index in grammar.rule_indices_by_lhs[name]}
        return GrammarEdit(
            replace={
                index: rules
                for index, rules in sorted(replacements.items())
                if rules != [grammar.rules[index]]
            },
            append=appended_rules,
        )


class _Splitter:
    """Splits carriers into one nonterminal for each value, and collects their `rules`."""

    def __init__(
        self, grammar: Grammar, family: NameFamily, variants: Mapping[Symbol, Mapping[str, str]]
    ) -> None:
        self.rules: list[Rule] = []
        self._grammar = grammar
        self._family = family
        self._variants = variants
        self._names: dict[tuple[str, str], str] = {}

    def specialize_symbol(self, symbol: Symbol, value: str, carriers: Set[Symbol]) -> Symbol:
        """Return the symbol that derives the part of the language of `symbol` that has `value`.

        The recursion is bounded by `_MAX_SPLIT_NONTERMINALS`.
        """
        if symbol not in carriers or not isinstance(symbol, str):
            return symbol
        if symbol in self._variants:
            return self._variants[symbol][value]
        if (symbol, value) not in self._names:
            grammar = self._grammar
            used_names = {
                *grammar.nonterminals,
                *grammar.undefined_nonterminals,
                *self._names.values(),
            }
            name = make_fresh_name(self._family.build_name(symbol, value), used_names)
            self._names[symbol, value] = name
            self.rules += self._build_rules(symbol, value, carriers)
        return self._names[symbol, value]

    def _build_rules(self, name: str, value: str, carriers: Set[Symbol]) -> list[Rule]:
        """Specialize the rules of `name`. A rule that already has another value is dropped."""
        weights: dict[Rhs, Fraction] = defaultdict(Fraction)
        for index in self._grammar.rule_indices_by_lhs[name]:
            _, rhs, weight = self._grammar.rules[index]
            variant_positions = [
                position
                for position, symbol in enumerate(rhs)
                if symbol in carriers and symbol in self._variants
            ]
            if any(self._has_other_value(rhs[position], value) for position in variant_positions):
                continue
            # The head is every symbol that has values, or else the first carrier.
            first_carrier = [position for position, symbol in enumerate(rhs) if symbol in carriers]
            head_positions = variant_positions or first_carrier[:1]
            specialized_rhs = tuple(
                self.specialize_symbol(symbol, value, carriers)
                if position in head_positions
                else symbol
                for position, symbol in enumerate(rhs)
            )
            weights[specialized_rhs] += weight or 0
        new_name = self._names[name, value]
        if not self._grammar.is_weighted or not weights:
            # `A -> A` keeps a nonterminal without rules from counting as undefined.
            return [Rule(new_name, rhs) for rhs in weights or [(new_name,)]]
        probabilities = build_distribution(list(weights.values()))
        return [Rule(new_name, *entry) for entry in zip(weights, probabilities, strict=True)]

    def _has_other_value(self, symbol: Symbol, value: str) -> bool:
        members = self._variants[symbol]
        return symbol != members[value] and symbol in members.values()
