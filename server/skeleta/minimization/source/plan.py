"""A verified state, with the ids, dependencies and names under which its changes are presented."""

from collections.abc import Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.duplicates import find_duplicate_groups
from skeleta.minimization.changes import Change, Merge
from skeleta.minimization.source.scope import DocumentScope
from skeleta.minimization.state import MinimizationState
from skeleta.minimization.steps.dependencies import compute_dependencies, sort_merges


class PlannedStep(NamedTuple):
    """The presentation of one change.

    Attributes:
        id: Negative for an implicit step, which is applied whenever all of `depends_on` are.
        chosen_names: The names that the author gives, in the order of the step's editable names.
    """

    id: int
    batch_index: int
    depends_on: tuple[int, ...] = ()
    chosen_names: Sequence[str] = ()


class Plan(NamedTuple):
    """What to apply.

    Attributes:
        steps: One for each change in the history of `state`.
        folded_ids: The ids of the repeated rules to fold, as `index_repeated_rules` assigns them.
    """

    state: MinimizationState
    steps: Sequence[PlannedStep]
    folded_ids: Sequence[int]


def index_repeated_rules(document_scope: DocumentScope) -> dict[int, Sequence[int]]:
    """Map the first step ids to the indices of each editable rule that the source repeats."""
    grammar = document_scope.grammar
    editable_names = document_scope.scope.initial_state.grammar.rule_indices_by_lhs
    groups = (
        group
        for index, group in find_duplicate_groups(grammar).items()
        if grammar.rules[index].lhs in editable_names
        and index not in document_scope.dropped_indices
    )
    return dict(enumerate(groups, 1))


def build_full_plan(
    document_scope: DocumentScope, state: MinimizationState, budget: Budget
) -> Plan:
    """Return the plan with every change of `state`. `budget` is for finding independent steps."""
    initial_state = document_scope.scope.initial_state
    state = sort_merges(initial_state.grammar, state)
    folded_ids = list(index_repeated_rules(document_scope))
    dependencies = compute_dependencies(initial_state, state.history, budget)
    changes = [
        (index, change) for index, batch in enumerate(state.history) for change in batch.changes
    ]
    visible_ids, implicit_ids = count(len(folded_ids) + 1), count(-1, -1)
    ids = [next(implicit_ids if _is_implicit(change) else visible_ids) for _, change in changes]
    implicit_dependencies = {
        index: dependencies[index] for index, step_id in enumerate(ids) if step_id < 0
    }

    @cache  # The steps of a batch can share one long tuple.
    def list_visible_ids(indices: tuple[int, ...]) -> tuple[int, ...]:
        required_ids = (ids[index] for index in find_reachable(indices, implicit_dependencies))
        return tuple(sorted(step_id for step_id in required_ids if step_id > 0))

    steps = []
    for step_id, (batch_index, _), indices in zip(ids, changes, dependencies, strict=True):
        depends_on = list_visible_ids(indices)
        if step_id in depends_on:
            depends_on = tuple(other for other in depends_on if other != step_id)
        steps.append(PlannedStep(step_id, batch_index, depends_on))
    return Plan(state, steps, folded_ids)


def _is_implicit(change: Change) -> bool:
    """Helpers merge when the names in their expressions do, and the text needs no edit for it."""
    return isinstance(change, Merge) and is_helper(change.target)
