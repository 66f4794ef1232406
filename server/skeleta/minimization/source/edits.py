"""Conversion of a minimized grammar into small edits of the source document."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.editing import EditResult, apply_grammar_edit, chain_results
from skeleta.editing.example_counts import (
    CountUpdate,
    apply_count_updates,
    iter_example_count_updates,
)
from skeleta.errors import LimitError, OutOfBudgetError, SkeletaError
from skeleta.grammar import Grammar, Rhs, Rule, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.transform.duplicates import find_duplicate_groups
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.source.messages import format_count_update, format_rounding_note
from skeleta.syntax import Document
from skeleta.text.edit import Edit


class MinimizationEdits(NamedTuple):
    """Text edits, and the text and grammar that result from them.

    Attributes:
        notes: Sentences on rounded weights and updated example counts.
    """

    edits: tuple[Edit, ...]
    text: str
    grammar: Grammar
    notes: tuple[str, ...] = ()


def build_empty_edits(document: Document) -> MinimizationEdits:
    return MinimizationEdits((), document.text, document.grammar)


def compute_minimization_edits(
    document: Document, target: Grammar, renames: Mapping[str, str], budget: Budget
) -> MinimizationEdits:
    """Compute the edits after which `document` holds `target`.

    Args:
        renames: The name in `target` of each merged or renamed nonterminal.
        budget: The time for updating the expected parse counts of examples.

    Raises:
        SkeletaError: The document's notation cannot express `target`.
    """
    if target is document.grammar:
        return build_empty_edits(document)
    rules = document.grammar.rules
    renamed_rules = [rename_rule(rule, renames) for rule in rules]
    grammar_edit = _build_grammar_edit(rules, renamed_rules, target, renames)
    if not (renames or grammar_edit.replace or grammar_edit.append):
        return build_empty_edits(document)
    if Counter(grammar_edit.apply_to(document.grammar).rules) != Counter(target.rules):
        raise SkeletaError("internal error: the edits do not produce the minimized grammar")
    result = _write_grammar_edit(document, grammar_edit, target)
    grammar = result.document.grammar

    notes = []
    if target.is_weighted and (rounded_rules := set(target.rules).difference(grammar.rules)):
        notes.append(format_rounding_note(len(rounded_rules)))
    count_updates: list[CountUpdate] = []
    try:
        for update in iter_example_count_updates(document, grammar, renames, budget):
            count_updates.append(update)
            notes.append(format_count_update(update))
    except (OutOfBudgetError, LimitError) as error:
        notes.append(f"The expected parse counts of some examples were not checked: {error}.")
    if count_updates:
        result = apply_count_updates(document, result, count_updates)

    return MinimizationEdits(tuple(result.edits), result.document.text, grammar, tuple(notes))


def _write_grammar_edit(document: Document, edit: GrammarEdit, target: Grammar) -> EditResult:
    """Apply `edit`, and fold the alternatives of a group that it makes equal in a second edit.

    An editor copies a group unchanged, apart from renames, when it moves the enclosing rule.
    """
    if not target.helpers:
        return apply_grammar_edit(document, edit)
    rules, target_rules = document.grammar.rules, set(target.rules)
    replacements = {
        index: new_rules
        for index, new_rules in edit.replace.items()
        if not is_helper(rules[index].lhs)
        or rules[index].lhs in edit.rename
        or edit.rename_rule(rules[index]) not in target_rules
    }
    result = apply_grammar_edit(document, replace(edit, replace=replacements))
    if len(replacements) == len(edit.replace):
        return result
    grammar = result.document.grammar
    deletions: dict[int, Sequence[Rule]] = {
        index: ()
        for first_index, group in find_duplicate_groups(grammar).items()
        if is_helper(grammar.rules[first_index].lhs, HelperKind.GROUP)
        for index in group[1:]
    }
    folded = apply_grammar_edit(result.document, GrammarEdit(replace=deletions))
    return chain_results(document, result, folded)


def restore_duplicate_rules(
    source: Grammar, target: Grammar, groups: Iterable[Sequence[int]], renames: Mapping[str, str]
) -> Grammar:
    """Return `target` with the repeated rules of `source` at the indices `groups` repeated again.

    Every state has each rule once. A group stays folded if another change modifies its rule.
    """
    copies_by_rule: dict[Rule, list[Rule]] = {}
    for group in groups:
        copies = [rename_rule(source.rules[index], renames) for index in group]
        weight = sum_rule_weights(copies) if source.is_weighted else None
        copies_by_rule[copies[0]._replace(weight=weight)] = copies
    if not copies_by_rule:
        return target
    rule_counts = Counter(target.rules)  # Fixed rules are not folded.
    rules = []
    for rule in target.rules:
        rules += copies_by_rule.get(rule, [rule]) if rule_counts[rule] == 1 else [rule]
    return Grammar(target.start, tuple(rules))


def _build_grammar_edit(
    rules: Sequence[Rule],
    renamed_rules: Sequence[Rule],
    target: Grammar,
    renames: Mapping[str, str],
) -> GrammarEdit:
    """Retain each rule of `target` at its position in `rules`, and insert the others nearby."""
    unmatched_rules: defaultdict[tuple[str, Rhs], list[Rule]] = defaultdict(list)
    for rule in reversed(target.rules):
        unmatched_rules[rule.lhs, rule.rhs].append(rule)

    def compute_rename_cost(index: int) -> int:
        """Return 0 for an unchanged rule, 2 if its left-hand side is renamed, and otherwise 1."""
        if renamed_rules[index] is rules[index]:
            return 0
        return 2 if rules[index].lhs in renames else 1

    # Of several rules that become equal, the least changed one is retained.
    replacements: dict[int, list[Rule]] = {}
    for index in sorted(range(len(rules)), key=compute_rename_cost):
        lhs, rhs, weight = renamed_rules[index]
        if not (matches := unmatched_rules.get((lhs, rhs))):
            replacements[index] = []
        elif (match := matches.pop()).weight != weight:
            replacements[index] = [match]

    appended_rules = []
    new_rules = [rule for copies in reversed(unmatched_rules.values()) for rule in copies]
    anchors = _index_insertion_anchors(rules, renamed_rules, renames) if new_rules else {}
    for rule in new_rules:
        anchor = anchors.get(_compute_terminal_pattern(rule), anchors.get(rule.lhs))
        if anchor is None:
            appended_rules.append(rule)
        else:
            replacements.setdefault(anchor, [renamed_rules[anchor]]).append(rule)
    return GrammarEdit(replace=replacements, rename=renames, append=appended_rules)


def _index_insertion_anchors(
    rules: Sequence[Rule], renamed_rules: Sequence[Rule], renames: Mapping[str, str]
) -> dict[Hashable, int]:
    """Map each left-hand side and each terminal pattern to the last rule that has it.

    A rule whose left-hand side is renamed is chosen only if there is no other.
    """
    anchors: dict[Hashable, int] = {}
    for index in sorted(range(len(rules)), key=lambda index: rules[index].lhs not in renames):
        rule = renamed_rules[index]
        anchors[rule.lhs] = anchors[_compute_terminal_pattern(rule)] = index
    return anchors


def _compute_terminal_pattern(rule: Rule) -> Hashable:
    """Return `rule` without its weight, and with None for each nonterminal of `rule.rhs`."""
    return rule.lhs, tuple(
        [symbol if isinstance(symbol, Terminal) else None for symbol in rule.rhs]
    )
