"""The rules that each change of a history removes and adds, and the source rules behind them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skeleta.grammar import Rule, Size, Symbol
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.changes import Change, Merge, RuleDelta, collect_renames
from skeleta.minimization.state import Batch


class ChangeEffect(NamedTuple):
    """What one change does to the result of the changes before it.

    Attributes:
        delta: The rules that it removes, including those that it makes useless, and that it adds.
        source_indices: The source rules that the removed rules descend from.
        saving: The net numbers of nonterminals and rules that it removes.
        removed_names: The nonterminals that lose their last rule, apart from helpers.
    """

    delta: RuleDelta
    source_indices: list[int]
    saving: Size
    removed_names: list[str]


def iter_change_effects(
    source_indices: Mapping[Rule, Sequence[int]], history: Sequence[Batch]
) -> Iterator[ChangeEffect]:
    """Yield the effect of each change. The savings add up to that of the whole history.

    Args:
        source_indices: For each initial rule, without its weight, its indices in the source.
    """
    table = _RuleTable(source_indices)
    for batch in history:
        effects = [table.apply_change(change) for change in batch.changes]
        if len(table.source_indices) != len(batch.grammar.rules):
            _add_trimmed_rules(table, batch, effects)
        yield from effects


def _add_trimmed_rules(table: _RuleTable, batch: Batch, effects: list[ChangeEffect]) -> None:
    """Add each rule that became useless to the last effect that removes a rule which led to it."""
    retained_rules = {Rule(rule.lhs, rule.rhs) for rule in batch.grammar.rules}
    useless_rules: defaultdict[Symbol, list[Rule]] = defaultdict(list)
    for rule in table.source_indices:
        if rule not in retained_rules:
            useless_rules[rule.lhs].append(rule)
    for index in reversed(range(len(effects))):
        delta, source_indices, saving, removed_names = effects[index]
        rules = list(delta.removed)
        for rule in rules:  # The list grows during the iteration.
            for symbol in rule.rhs:
                rules += useless_rules.pop(symbol, ())
        trimmed_rules = rules[len(delta.removed) :]
        if index == 0:
            trimmed_rules += (rule for rules in useless_rules.values() for rule in rules)
        if trimmed_rules:
            trimming = table.apply_delta(RuleDelta(removed=tuple(trimmed_rules)))
            effects[index] = ChangeEffect(
                RuleDelta((*delta.removed, *trimmed_rules), delta.added),
                source_indices + trimming.source_indices,
                Size(*map(sum, zip(saving, trimming.saving, strict=True))),
                removed_names + trimming.removed_names,
            )


class _RuleTable:
    """A mutable set of unweighted rules, each with the source rules that it descends from."""

    def __init__(self, source_indices: Mapping[Rule, Sequence[int]]) -> None:
        self.source_indices: dict[Rule, list[int]] = {}
        self._rules_by_symbol: defaultdict[Symbol, dict[Rule, None]] = defaultdict(dict)
        self._rule_counts: dict[str, int] = {}
        self._total_rule_count = 0
        for rule, indices in source_indices.items():
            self._add_rule(rule, indices)

    @property
    def size(self) -> Size:
        """The size as `Grammar.size` defines it, without helpers."""
        return Size(len(self._rule_counts), self._total_rule_count)

    def apply_change(self, change: Change) -> ChangeEffect:
        if not isinstance(change, Merge):
            return self.apply_delta(change.delta)
        renames = collect_renames([change])
        rules = dict.fromkeys(rule for name in renames for rule in self._rules_by_symbol[name])
        successors = {
            rule: rename_rule(rule, renames)
            for rule in rules
            if rule.lhs in change.coefficients or rule.lhs not in renames
        }
        inherited_indices = [(new, self.source_indices[old]) for old, new in successors.items()]
        effect = self.apply_delta(RuleDelta(tuple(rules), tuple(successors.values())))
        for rule, indices in inherited_indices:
            self.source_indices[rule] += indices
        return effect

    def apply_delta(self, delta: RuleDelta) -> ChangeEffect:
        old_size = self.size
        removed = tuple(rule for rule in delta.removed if rule in self.source_indices)
        source_indices = [index for rule in removed for index in self._remove_rule(rule)]
        added = tuple(
            rule for rule in dict.fromkeys(delta.added) if rule not in self.source_indices
        )
        for rule in added:
            self._add_rule(rule, ())
        saving = Size(
            old_size.nonterminals - self.size.nonterminals, old_size.rules - self.size.rules
        )
        names = dict.fromkeys(rule.lhs for rule in removed if not is_helper(rule.lhs))
        removed_names = [name for name in names if name not in self._rule_counts]
        return ChangeEffect(RuleDelta(removed, added), source_indices, saving, removed_names)

    def _add_rule(self, rule: Rule, source_indices: Iterable[int]) -> None:
        self.source_indices[rule] = list(source_indices)
        self._update_counts(rule.lhs, 1)
        for symbol in (rule.lhs, *rule.rhs):
            self._rules_by_symbol[symbol][rule] = None

    def _remove_rule(self, rule: Rule) -> list[int]:
        self._update_counts(rule.lhs, -1)
        for symbol in (rule.lhs, *rule.rhs):
            self._rules_by_symbol[symbol].pop(rule, None)
        return self.source_indices.pop(rule)

    def _update_counts(self, name: str, increment: int) -> None:
        if not is_helper(name):
            self._total_rule_count += increment
            if rule_count := self._rule_counts.pop(name, 0) + increment:
                self._rule_counts[name] = rule_count
