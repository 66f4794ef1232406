"""The order of the changes of a history, and the changes that each one requires.

A change with a local proof *reads* the rules, or the uses, of its symbols. It depends on the
changes that added or removed such a rule, and on the merges without which those rules would differ.
Any other change depends on all earlier batches, unless an equivalence test shows fewer suffice.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.graph import find_reachable, find_sccs
from skeleta.minimization.changes import (
    Change,
    Factoring,
    FactoringDirection,
    LearnedReplacement,
    Merge,
    MergeCriterion,
    NonterminalElimination,
    RuleDeletion,
    collect_renames,
    has_local_proof,
)
from skeleta.minimization.state import Batch, MinimizationState
from skeleta.minimization.steps.replay import replay_changes
from skeleta.minimization.verification.equivalence import are_equivalent, is_equivalence_affordable

_MAX_INDEPENDENCE_TESTS = 40

type Dependencies = list[tuple[int, ...]]
"""For each change of a history, the indices of the changes that it requires."""


def sort_merges(initial_grammar: Grammar, state: MinimizationState) -> MinimizationState:
    """Return `state` with each batch of bisimulation merges in dependency order.

    Only the merges of mutually recursive nonterminals then depend on a later merge.
    """
    history = []
    grammar = initial_grammar
    for batch in state.history:
        merges = {
            change.target: change
            for change in batch.changes
            if isinstance(change, Merge) and has_local_proof(change)
        }
        if len(merges) > 1:
            renames = collect_renames(batch.changes)
            graph: dict[str, set[str]] = {target: set() for target in merges}
            is_backward = _reads_definitions(batch.changes[0])
            for parent, children in compute_referenced_nonterminals(grammar).items():
                for child in children:
                    reader, name = (parent, child) if is_backward else (child, parent)
                    if name in renames and (reader := renames.get(reader, reader)) in graph:
                        graph[reader].add(renames[name])
            components = find_sccs({target: sorted(names) for target, names in graph.items()})
            changes = tuple(merges[target] for target in chain.from_iterable(components))
            batch = Batch(changes, batch.grammar)
        history.append(batch)
        grammar = batch.grammar
    return replace(state, history=tuple(history))


def compute_dependencies(
    initial_state: MinimizationState, history: Sequence[Batch], budget: Budget
) -> Dependencies:
    """Return the direct dependencies of each change. `budget` is for the equivalence tests."""
    log = _AccessLog(initial_state.grammar)
    dependencies: Dependencies = []
    indexed_changes: list[tuple[int, Change]] = []
    sink_indices: set[int] = set()  # The changes on which no later change depends.
    remaining_tests = _MAX_INDEPENDENCE_TESTS if is_equivalence_affordable(initial_state) else 0
    for batch_index, batch in enumerate(history):
        start = len(dependencies)
        all_earlier = tuple(sorted(sink_indices))
        for index, change in enumerate(batch.changes, start):
            indexed_changes.append((batch_index, change))
            log.record_rename(index, change)
        for index, change in enumerate(batch.changes, start):
            required = log.find_writers(change) - {index}
            if isinstance(change, Factoring):
                log.record_rules(index, change)
            elif not has_local_proof(change):
                required = {other for other in required if other < start}
                is_sufficient = False
                if start and remaining_tests and not isinstance(change, LearnedReplacement):
                    remaining_tests -= 1
                    closure = find_reachable(required, dict(enumerate(dependencies)))
                    selection = [indexed_changes[other] for other in (*sorted(closure), index)]
                    is_sufficient = _is_valid_selection(initial_state, selection, budget)
                if not is_sufficient:
                    dependencies.append(all_earlier)
                    continue
            dependencies.append(tuple(sorted(required)))
        for index, change in enumerate(batch.changes, start):
            if not isinstance(change, Factoring):
                log.record_rules(index, change)
        for required_indices in set(dependencies[start:]):
            sink_indices.difference_update(required_indices)
        sink_indices.update(range(start, len(dependencies)))
    return dependencies


def _is_valid_selection(
    initial_state: MinimizationState, changes: Sequence[tuple[int, Change]], budget: Budget
) -> bool:
    with suppress(OutOfBudgetError, LimitError):
        budget.raise_if_expired()
        state = replay_changes(initial_state, changes, budget)
        return state is not None and are_equivalent(initial_state, state, budget)
    return False


def _reads_definitions(change: Change) -> bool:
    """Return whether the local proof of `change` compares rules. Otherwise it compares uses."""
    if isinstance(change, Factoring):
        return change.direction is FactoringDirection.RULES
    return isinstance(change, Merge) and change.criterion is MergeCriterion.BACKWARD_BISIMULATION


class _SideLog:
    """The history of the rules that have a nonterminal on one side: the left, or the right.

    Attributes:
        names: For each nonterminal, the names that those rules had when they were created.
        writers: For each nonterminal, the changes that added or removed such a rule.
    """

    def __init__(self) -> None:
        self.names: defaultdict[str, set[str]] = defaultdict(set)
        self.writers: defaultdict[str, set[int]] = defaultdict(set)


class _AccessLog:
    """Records which changes have modified the rules and the uses of each nonterminal."""

    def __init__(self, grammar: Grammar) -> None:
        self._definitions = _SideLog()
        self._uses = _SideLog()
        self._current_names: dict[str, str] = {}
        self._members: dict[str, list[str]] = {}
        self._merges_by_target: defaultdict[str, set[int]] = defaultdict(set)
        for rule in grammar.rules:
            self._record_names(rule)

    def record_rename(self, index: int, change: Change) -> None:
        """Record the new names of a merge, which all changes of its batch may rely on."""
        if isinstance(change, Merge):
            members = self._members.setdefault(change.target, [change.target])
            merges = self._merges_by_target[change.target]
            merges.add(index)
            for source in change.sources:
                members += self._members.pop(source, [source])
                merges.update(self._merges_by_target.pop(source, ()))
            self._current_names.update(dict.fromkeys(members, change.target))

    def record_rules(self, index: int, change: Change) -> None:
        if isinstance(change, Merge):
            for side in (self._definitions, self._uses):
                for source in change.sources:
                    side.names[change.target].update(side.names.pop(source, ()))
                    side.writers[change.target].update(side.writers.pop(source, ()))
            return
        for rule in _list_written_rules(change):
            self._record_names(rule)
            self._definitions.writers[rule.lhs].add(index)
            for name in _list_nonterminals(rule.rhs):
                self._uses.writers[name].add(index)

    def find_writers(self, change: Change) -> set[int]:
        """Return the recorded changes that affect the rules which `change` reads."""
        names = list(change.symbols)
        if isinstance(change, RuleDeletion | NonterminalElimination):
            for rule in _list_written_rules(change):
                names += _list_nonterminals((rule.lhs, *rule.rhs))
        sides = [self._definitions, self._uses]
        if has_local_proof(change):
            sides = [self._definitions if _reads_definitions(change) else self._uses]

        # A factoring copies the rules on the other side, and later changes read the copies.
        written_sides = [self._definitions, self._uses] if isinstance(change, Factoring) else sides
        writers = _collect(names, (side.writers for side in written_sides))
        read_names = _collect(names, (side.names for side in sides))
        member_counts = Counter(self._current_names.get(name, name) for name in read_names)
        unified_names = [name for name, count in member_counts.items() if count > 1]
        return writers | _collect([*names, *unified_names], [self._merges_by_target])

    def _record_names(self, rule: Rule) -> None:
        names = _list_nonterminals(rule.rhs)
        self._definitions.names[rule.lhs].update(names)
        for name in set(names):
            self._uses.names[name].update(names, [rule.lhs])


def _collect[T](names: Sequence[str], tables: Iterable[Mapping[str, set[T]]]) -> set[T]:
    """Return the union of the entries of `names` in all `tables`."""
    return {item for table in tables for name in names for item in table.get(name, ())}


def _list_written_rules(change: Change) -> Sequence[Rule]:
    return () if isinstance(change, Merge) else (*change.delta.removed, *change.delta.added)


def _list_nonterminals(symbols: Iterable[object]) -> list[str]:
    return [symbol for symbol in symbols if isinstance(symbol, str)]
