"""Conversion of the changes of a plan into steps that refer to the source document."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from skeleta.errors import SkeletaError
from skeleta.grammar import Rule, Size
from skeleta.minimization.changes import (
    Change,
    DeletionCriterion,
    Merge,
    RuleDeletion,
    StepKind,
    get_step_kind,
)
from skeleta.minimization.result import MinimizationStep
from skeleta.minimization.source.messages import StepFormatter, format_lost_names, format_renames
from skeleta.minimization.source.plan import PlannedStep
from skeleta.minimization.source.scope import DocumentScope
from skeleta.minimization.steps.deltas import ChangeEffect
from skeleta.minimization.steps.growth import Redefinition
from skeleta.minimization.steps.name_generation import NameGenerator
from skeleta.minimization.steps.naming import NameTracker
from skeleta.syntax import Document
from skeleta.text.messages import format_count


def index_source_rules(document_scope: DocumentScope) -> dict[Rule, Sequence[int]]:
    """Map each rule of the initial state, without its weight, to its indices in the document."""
    indices_by_rule: defaultdict[Rule, list[int]] = defaultdict(list)
    for index, (lhs, rhs, _) in enumerate(document_scope.grammar.rules):
        indices_by_rule[Rule(lhs, rhs)].append(index)
    scope = document_scope.scope
    rules = (Rule(lhs, rhs) for lhs, rhs, _ in scope.initial_state.grammar.rules)
    return {rule: indices_by_rule[scope.decode_rule(rule)] for rule in rules}


def build_repeated_rule_step(
    document: Document, step_id: int, rule_indices: Sequence[int]
) -> MinimizationStep:
    rule = document.grammar.rules[rule_indices[0]]
    change = RuleDeletion(rule, DeletionCriterion.DUPLICATE)
    formatter = StepFormatter(document)
    return MinimizationStep(
        id=step_id,
        kind=StepKind.DUPLICATE,
        reason=formatter.format_change(change),
        symbols=(rule.lhs,),
        name=None,
        depends_on=(),
        saving=Size(0, len(rule_indices) - 1),
        hunk=tuple(formatter.format_hunk_lines([rule] * (len(rule_indices) - 1), "-")),
        rule_indices=tuple(rule_indices[1:]),
        editable_names=(),
        change=change,
        batch_index=-1,
    )


def _list_affected_names(
    change: Change, effect: ChangeEffect, redefinitions: Sequence[Redefinition]
) -> list[str]:
    """Return the nonterminals that `change` merges, renames or removes."""
    names = [*change.members] if isinstance(change, Merge) else []
    names += (item.name for item in redefinitions)
    return list(dict.fromkeys([*names, *effect.removed_names]))


class StepBuilder:
    """Describes the changes of one history, in order, and assigns the names as it goes.

    Attributes:
        names: The display names after the latest step.
        formatter: Formats rules under those names.
    """

    def __init__(
        self, document: Document, document_scope: DocumentScope, steps: Iterable[PlannedStep]
    ) -> None:
        self._document = document
        generator = NameGenerator(document.grammar, document.name_separator)
        for step in steps:
            for name in step.chosen_names:
                generator.reserve_name(name)
        self.names = NameTracker(document.grammar, generator)
        self.formatter = StepFormatter(document, document_scope.scope, self.names.display_names)

    def build_step(
        self,
        planned: PlannedStep,
        change: Change,
        effect: ChangeEffect,
        redefinitions: Sequence[Redefinition],
    ) -> MinimizationStep:
        """Describe `change`.

        Raises:
            SkeletaError: A chosen name of `planned` is not allowed.
        """
        names, formatter = self.names, self.formatter
        members = (member for name in change.symbols for member in names.get_members(name))
        symbols = tuple(dict.fromkeys(members))
        reason = formatter.format_change(change)
        removed_lines = formatter.format_hunk_lines(effect.delta.removed, "-")
        old_names = self._format_display_names(redefinitions)
        affected_names = [
            names.get_display_name(name)
            for name in _list_affected_names(change, effect, redefinitions)
        ]

        keys = [item.name for item in redefinitions if names.is_nameable(item)]
        if len(planned.chosen_names) > len(keys):
            raise SkeletaError(
                f"step {planned.id} has {format_count(len(keys), 'name')} to choose, "
                f"not {len(planned.chosen_names)}"
            )
        chosen_names = dict(zip(keys, planned.chosen_names, strict=False))
        names.redefine_names(redefinitions, chosen_names)

        new_names = self._format_display_names(redefinitions)
        renamed = {old: new for old, new in zip(old_names, new_names, strict=True) if old != new}
        hunk = [*removed_lines, *formatter.format_hunk_lines(effect.delta.added, "+")]
        hunk += (f"~ {old} → {new}" for old, new in renamed.items())
        if isinstance(change, Merge):
            reason += f": merge them into `{new_names[0]}`"
            renamed.pop(old_names[0], None)
        if renamed:
            reason += f"; {format_renames(renamed)}"
        retained_names = {names.get_display_name(item.name) for item in redefinitions}
        lost_names = [name for name in affected_names if name not in retained_names]
        warning = format_lost_names(self._document, lost_names)
        return MinimizationStep(
            id=planned.id,
            kind=get_step_kind(change),
            reason=reason,
            symbols=symbols,
            name=names.display_names[redefinitions[0].name] if redefinitions else None,
            depends_on=planned.depends_on,
            saving=effect.saving,
            hunk=tuple(hunk),
            rule_indices=self._list_rule_indices(change, effect, symbols),
            editable_names=tuple(names.display_names[key] for key in keys),
            change=change,
            batch_index=planned.batch_index,
            warnings=(warning,) if warning else (),
        )

    def _format_display_names(self, redefinitions: Sequence[Redefinition]) -> list[str]:
        names = (self.names.get_display_name(item.name) for item in redefinitions)
        return list(map(self._document.printer.format_symbol, names))

    def _list_rule_indices(
        self, change: Change, effect: ChangeEffect, symbols: Sequence[str]
    ) -> tuple[int, ...]:
        """Sort the rules of the nonterminals that `change` removes or redefines to the front."""
        grammar = self._document.grammar
        main_names = set(change.sources if isinstance(change, Merge) else symbols[:1])
        # The rules that an earlier step has added descend from no source rule.
        indices = set(effect.source_indices) or grammar.rule_indices_by_lhs[symbols[0]]
        return tuple(
            sorted(indices, key=lambda index: (grammar.rules[index].lhs not in main_names, index))
        )
