"""A suggestion with only some of its steps, or with names that the author chooses."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from operator import attrgetter

from skeleta.budget import Budget
from skeleta.errors import OutOfBudgetError, SkeletaError
from skeleta.grammar.graph import find_reachable
from skeleta.minimization.result import MinimizationStep, Suggestion
from skeleta.minimization.source.messages import iter_input_notes
from skeleta.minimization.source.plan import Plan, PlannedStep
from skeleta.minimization.source.proposal import ProposalBuilder
from skeleta.minimization.source.scope import compute_document_scope
from skeleta.minimization.state import MinimizationState
from skeleta.minimization.steps.replay import replay_changes
from skeleta.minimization.verification.equivalence import are_equivalent, is_refuted_by_recheck
from skeleta.syntax import Document
from skeleta.text.messages import format_count, format_list

type ChosenNames = Mapping[int, str | Sequence[str]]
"""By step id, the name for its result, or several names in the order of its editable names."""

_VERIFICATION_BUDGET_SHARE = 0.7


def select_steps(
    document: Document,
    suggestion: Suggestion,
    budget: Budget,
    *,
    only: Collection[int] | None = None,
    names: ChosenNames = frozendict(),
) -> Suggestion:
    """Return `suggestion` with the steps `only` and those they depend on, verified again.

    Args:
        suggestion: A result of `iter_suggestions` for `document`.
        only: Step ids, or None for all steps.
        names: Names to use in place of the suggested ones.

    Raises:
        SkeletaError: An id or a name is not valid, or the selection does not verify.
        OutOfBudgetError: `budget` expired before the selection was verified, or the search that
            produced `suggestion` timed out without one of the steps.
    """
    steps_by_id = {step.id: step for step in suggestion.steps}
    for step_id in (*(only or ()), *names):
        if step_id not in steps_by_id:
            if suggestion.is_timed_out:
                raise OutOfBudgetError(f"the time budget ran out before step {step_id!r} was found")
            step_count = format_count(len(steps_by_id), "step")
            raise SkeletaError(f"there is no step {step_id!r}: the suggestion has {step_count}")
    requested_ids = set(steps_by_id if only is None else only)
    selected_ids = find_reachable(
        requested_ids, {step.id: step.depends_on for step in suggestion.steps}
    )
    chosen_names = {}
    for step_id, choice in names.items():
        if step_id not in selected_ids:
            raise SkeletaError(f"step {step_id} has a new name, but is not selected")
        chosen_names[step_id] = _parse_names(document, steps_by_id[step_id], choice)

    steps = [step for step in suggestion.steps if step.id in selected_ids]
    folded_ids = [step.id for step in steps if step.removes_duplicate_rule]
    steps = steps[len(folded_ids) :]
    steps += (
        step for step in suggestion.implicit_steps if selected_ids.issuperset(step.depends_on)
    )
    steps.sort(key=attrgetter("batch_index"))
    document_scope = compute_document_scope(document, suggestion.options)
    state = _replay_verified(
        document_scope.scope.initial_state,
        steps,
        budget.allocate_share(_VERIFICATION_BUDGET_SHARE),
        is_complete=len(selected_ids) == len(steps_by_id),
    )
    planned_steps = [
        PlannedStep(
            step.id,
            step.batch_index,
            step.depends_on,
            chosen_names.get(step.id, ()),
        )
        for step in steps
    ]
    builder = ProposalBuilder(document, document_scope, budget)
    proposal = builder.build_proposal(Plan(state, planned_steps, folded_ids))

    notes = [*iter_input_notes(document, document_scope), *proposal.notes]
    if added_ids := sorted(selected_ids - requested_ids):
        noun = "step" if len(added_ids) == 1 else "steps"
        notes.append(
            f"Also applied {noun} {format_list(map(str, added_ids))}, which the selection requires."
        )
    return replace(suggestion, **proposal._replace(notes=tuple(notes))._asdict())


def _parse_names(
    document: Document, step: MinimizationStep, choice: str | Sequence[str]
) -> list[str]:
    if not step.editable_names:
        cause = "the start symbol keeps its name" if step.name else "it creates no nonterminal"
        raise SkeletaError(f"step {step.id} has no name to choose: {cause}")
    printer = document.printer
    texts = [choice] if isinstance(choice, str) else choice
    symbols = [printer.parse_symbol(text, document.grammar.start) for text in texts]
    for symbol in symbols:
        printer.format_source_symbol(symbol)  # Raises if the notation has no spelling for it.
    return list(map(str, symbols))


def _replay_verified(
    initial_state: MinimizationState,
    steps: Sequence[MinimizationStep],
    budget: Budget,
    *,
    is_complete: bool,
) -> MinimizationState:
    """Apply `steps`, and decide equivalence. A complete selection also has the search's proofs."""
    changes = [(step.batch_index, step.change) for step in steps]
    try:
        state = replay_changes(initial_state, changes, budget)
        if state and is_complete and not is_refuted_by_recheck(initial_state, state, budget):
            return state
        if state and not is_complete and are_equivalent(initial_state, state, budget):
            return state
    except OutOfBudgetError as error:
        raise OutOfBudgetError(f"the selected steps were not verified: {error}") from error
    raise SkeletaError(
        "the selected steps change the skeletons of the grammar unless earlier steps are "
        "selected too"
    )
