"""Marks on the steps that add ambiguity or change the number of trees of an example."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Rule
from skeleta.minimization.changes import RuleDelta, collect_renames
from skeleta.minimization.result import MinimizationStep
from skeleta.minimization.scope import Scope
from skeleta.minimization.source.messages import StepFormatter, format_count_warning
from skeleta.minimization.state import Batch
from skeleta.minimization.verification.structural_ambiguity import RulePair, find_new_overlaps
from skeleta.syntax import Document, Example
lazy from skeleta.parsing import parse


def find_batch_overlaps(grammar: Grammar, batch: Batch, budget: Budget) -> list[RulePair] | None:
    """Return the rules that overlap after `batch` but not in `grammar`, or None if undecided."""
    with suppress(OutOfBudgetError, LimitError):
        return find_new_overlaps(grammar, batch.grammar, collect_renames(batch.changes), budget)
    return None


def mark_ambiguity(
    steps: Sequence[MinimizationStep],
    changed_names: Sequence[set[str]],
    overlaps: Sequence[RulePair] | None,
    formatter: StepFormatter,
) -> list[MinimizationStep]:
    """Mark each of the `steps` of one batch that changes a name in one of the `overlaps`.

    Args:
        changed_names: For each step, the nonterminals that it redefines.
    """
    if overlaps is None:
        warning = "May add ambiguity: the grammar is too large, or the budget too short, to decide."
        return [
            replace(step, adds_ambiguity=None, warnings=(*step.warnings, warning)) for step in steps
        ]
    overlap_by_step: dict[int, RulePair] = {}
    for pair in overlaps:
        symbols = {symbol for rule in pair for symbol in (rule.lhs, *rule.rhs)}
        indices = [index for index, names in enumerate(changed_names) if names & symbols]
        for index in indices or range(len(steps)):
            overlap_by_step.setdefault(index, pair)
    marked_steps = list(steps)
    for index, pair in overlap_by_step.items():
        warnings = (*steps[index].warnings, formatter.format_overlap(pair))
        marked_steps[index] = replace(steps[index], adds_ambiguity=True, warnings=warnings)
    return marked_steps


def mark_example_counts(
    document: Document,
    scope: Scope,
    steps: Sequence[MinimizationStep],
    deltas: Sequence[RuleDelta],
    budget: Budget,
) -> list[MinimizationStep]:
    """Mark each of `steps` after which an example that expects a count has another one.

    Args:
        deltas: The rules that each step removes and adds.
        budget: After it, the remaining steps are marked as possibly changing a count.
    """
    # The skeletons are constant, so a count can only fall from above 1, or rise by ambiguity.
    min_count = 2 if all(step.adds_ambiguity is False for step in steps) else 1
    examples = [
        example
        for example in document.examples
        if not isinstance(example.expected, bool) and example.expected >= min_count
    ]
    marked_steps = list(steps)
    if not examples or not steps:
        return marked_steps
    counts_by_stage = _iter_example_counts(document, scope, examples, steps, deltas, budget)
    index = 0
    try:
        old_counts = next(counts_by_stage)
        for counts in counts_by_stage:
            if changed := [
                item
                for item, old, new in zip(examples, old_counts, counts, strict=True)
                if old != new
            ]:
                warnings = (*steps[index].warnings, format_count_warning(changed))
                marked_steps[index] = replace(
                    steps[index], changes_example_counts=True, warnings=warnings
                )
            old_counts = counts
            index += 1
    except OutOfBudgetError, LimitError:
        warning = "May change the number of trees of an example: not every count was computed."
        marked_steps[index:] = (
            replace(step, changes_example_counts=None, warnings=(*step.warnings, warning))
            for step in steps[index:]
        )
    return marked_steps


def _iter_example_counts(
    document: Document,
    scope: Scope,
    examples: Sequence[Example],
    steps: Sequence[MinimizationStep],
    deltas: Sequence[RuleDelta],
    budget: Budget,
) -> Iterator[list[int | float]]:
    """Yield the counts of `examples` before the first step, and after each step."""
    state = scope.initial_state
    rules = dict.fromkeys(Rule(lhs, rhs) for lhs, rhs, _ in state.grammar.rules)
    renames: dict[str, str] = {}

    def count_trees() -> list[int | float]:
        budget.raise_if_expired()
        stage = replace(state, grammar=Grammar(state.grammar.start, tuple(rules)), renames=renames)
        grammar = scope.build_full_grammar(stage).strip_weights()
        starts = (stage.get_current_name(example.start or grammar.start) for example in examples)
        return [
            parse(grammar, example.words, start, budget).count
            if start in grammar.rule_indices_by_lhs
            else 0
            for example, start in zip(examples, starts, strict=True)
        ]

    yield count_trees()
    for step, (removed, added) in zip(steps, deltas, strict=True):
        for rule in removed:
            del rules[rule]
        rules.update(dict.fromkeys(added))
        new_renames = collect_renames([step.change])
        renames = {old: new_renames.get(new, new) for old, new in renames.items()} | new_renames
        yield count_trees()
