"""Conversion of a plan into named steps and text edits."""

from collections.abc import Mapping
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.rename import rename_rule, rename_symbols
from skeleta.minimization.changes import RuleDelta, collect_renames, may_add_parse_trees
from skeleta.minimization.result import MinimizationStep
from skeleta.minimization.source.edits import compute_minimization_edits, restore_duplicate_rules
from skeleta.minimization.source.messages import format_overlap_note
from skeleta.minimization.source.plan import Plan, index_repeated_rules
from skeleta.minimization.source.scope import DocumentScope
from skeleta.minimization.source.side_effects import (
    find_batch_overlaps,
    mark_ambiguity,
    mark_example_counts,
)
from skeleta.minimization.source.steps import (
    StepBuilder,
    build_repeated_rule_step,
    index_source_rules,
)
from skeleta.minimization.state import Batch, MinimizationState
from skeleta.minimization.steps.deltas import iter_change_effects
from skeleta.minimization.steps.growth import Redefinition, find_redefinitions
from skeleta.minimization.verification.equivalence import is_equivalence_affordable
from skeleta.minimization.verification.structural_ambiguity import RulePair, find_introduced_overlap
from skeleta.syntax import Document
from skeleta.text.edit import Edit

_INCLUSION_BUDGET_SHARE = 0.7
_OVERLAP_BUDGET_SHARE = 0.2
_EXAMPLE_BUDGET_SHARE = 0.5
_MAX_EXAMPLE_SECONDS = 3.0


class Proposal(NamedTuple):
    """The fields of a `Suggestion` that depend on the selected steps."""

    grammar: Grammar
    text: str
    edits: tuple[Edit, ...] = ()
    renames: Mapping[str, str] = frozendict()
    steps: tuple[MinimizationStep, ...] = ()
    notes: tuple[str, ...] = ()
    implicit_steps: tuple[MinimizationStep, ...] = ()


class _BatchAnalysis(NamedTuple):
    """The results of the searches on `batch`, as `find_batch_overlaps` and others return them."""

    batch: Batch
    redefinitions: list[list[Redefinition]]
    overlaps: list[RulePair] | None


class ProposalBuilder:
    """Builds proposals for one document, and reuses the searches on the batches they share."""

    def __init__(self, document: Document, document_scope: DocumentScope, budget: Budget) -> None:
        self._document = document
        self._document_scope = document_scope
        self._scope = document_scope.scope
        self._budget = budget
        self._analyses: dict[int, _BatchAnalysis] = {}

    def build_proposal(self, plan: Plan) -> Proposal:
        """Return the edits and steps of `plan`.

        Raises:
            SkeletaError: A chosen name is not allowed, or the notation cannot express the result.
        """
        document, state = self._document, plan.state
        repeated_rules = index_repeated_rules(self._document_scope)
        folding_steps = [
            build_repeated_rule_step(document, step_id, repeated_rules.pop(step_id))
            for step_id in plan.folded_ids
        ]
        target = self._scope.build_full_grammar(state)
        steps: list[MinimizationStep] = []
        deltas: list[RuleDelta] = []
        renames: dict[str, str] = {}
        if state.history:
            builder = StepBuilder(document, self._document_scope, plan.steps)
            steps, deltas = self._build_steps(plan, builder)
            renames = builder.names.compute_renames(state.renames, target)
            target = rename_symbols(target, builder.names.display_names)
        target = restore_duplicate_rules(
            self._document_scope.grammar, target, repeated_rules.values(), renames
        )
        edits = compute_minimization_edits(document, target, renames, self._budget)
        notes = edits.notes
        if any(step.adds_ambiguity for step in steps):
            notes = (*self._list_overlap_notes(state, renames), *notes)
        budget = self._budget.allocate_share(
            _EXAMPLE_BUDGET_SHARE, max_seconds=_MAX_EXAMPLE_SECONDS
        )
        steps = mark_example_counts(document, self._scope, steps, deltas, budget)
        return Proposal(
            grammar=edits.grammar,
            text=edits.text,
            edits=edits.edits,
            renames={old: new for old, new in renames.items() if not is_helper(old)},
            steps=(*folding_steps, *(step for step in steps if step.id > 0)),
            notes=notes,
            implicit_steps=tuple(step for step in steps if step.id < 0),
        )

    def _build_steps(
        self, plan: Plan, builder: StepBuilder
    ) -> tuple[list[MinimizationStep], list[RuleDelta]]:
        history = plan.state.history
        effects = list(iter_change_effects(index_source_rules(self._document_scope), history))
        steps: list[MinimizationStep] = []
        state = self._scope.initial_state
        grammar, roots = state.grammar, state.roots
        for batch in history:
            _, redefinitions, overlaps = self._analyze_batch(grammar, roots, batch)
            batch_steps = [
                builder.build_step(plan.steps[index], change, effects[index], items)
                for index, (change, items) in enumerate(
                    zip(batch.changes, redefinitions, strict=True), len(steps)
                )
            ]
            changed_names = [{item.name for item in items} for items in redefinitions]
            steps += mark_ambiguity(batch_steps, changed_names, overlaps, builder.formatter)
            renames = collect_renames(batch.changes)
            grammar, roots = batch.grammar, tuple(renames.get(root, root) for root in roots)
        return steps, [effect.delta for effect in effects]

    def _analyze_batch(
        self, grammar: Grammar, roots: tuple[str, ...], batch: Batch
    ) -> _BatchAnalysis:
        if id(batch) in self._analyses:
            return self._analyses[id(batch)]
        budget = self._budget.allocate_share(_INCLUSION_BUDGET_SHARE)
        analysis = _BatchAnalysis(batch, find_redefinitions(grammar, roots, batch, budget), [])
        if may_add_parse_trees(batch.changes[0]):
            budget = self._budget.allocate_share(_OVERLAP_BUDGET_SHARE)
            overlaps = None
            if is_equivalence_affordable(self._scope.initial_state):
                overlaps = find_batch_overlaps(grammar, batch, budget)
            analysis = analysis._replace(overlaps=overlaps)
            self._analyses[id(batch)] = analysis  # The entry keeps `batch`, and so its id, alive.
        return analysis

    def _list_overlap_notes(
        self, state: MinimizationState, renames: Mapping[str, str]
    ) -> list[str]:
        """Return a note if the result is structurally ambiguous and the input is not."""
        budget = self._budget.allocate_share(_OVERLAP_BUDGET_SHARE)
        rules = find_introduced_overlap(self._scope.initial_state.grammar, state.grammar, budget)
        if not rules:
            return []
        first, second = (rename_rule(self._scope.decode_rule(rule), renames) for rule in rules)
        return [format_overlap_note((first, second), self._document)]
