"""The text of steps and notes, with symbols and rules in the notation of the document."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from skeleta.editing.example_counts import CountUpdate
from skeleta.grammar import Rule
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.rename import rename_rule
from skeleta.minimization.changes import (
    Change,
    DeletionCriterion,
    Factoring,
    FactoringDirection,
    LearnedReplacement,
    Merge,
    MergeCriterion,
    NonterminalElimination,
    RuleDeletion,
)
from skeleta.minimization.scope import Scope, find_useless_rules
from skeleta.minimization.source.scope import DocumentScope
from skeleta.syntax import Document, Example, OriginKind, SymbolKind
from skeleta.text.messages import ELLIPSIS, format_count, format_list, format_symbol_list

_MAX_HUNK_RULES = 10

_MERGE_PREDICATES = {
    MergeCriterion.BACKWARD_BISIMULATION: "derive the same skeletons",
    MergeCriterion.FORWARD_BISIMULATION: "always occur in the same contexts",
    MergeCriterion.SAME_STATES: "derive skeletons that no context distinguishes",
    MergeCriterion.CLOSED_UNDER_SUBSTITUTION: (
        "differ, but substituting one for another adds no skeleton"
    ),
}

_WEIGHTED_MERGE_PREDICATES = {
    MergeCriterion.BACKWARD_BISIMULATION: "derive the same skeletons with the same probabilities",
    MergeCriterion.FORWARD_BISIMULATION: (
        "always occur in the same contexts, with probabilities in a constant ratio"
    ),
}


class StepFormatter:
    """Formats changes under the current display names.

    Args:
        scope: The scope that the changes refer to, or None if they have rules of `document`.
        display_names: The display name of each internal name that has one. It may change later.
    """

    def __init__(
        self,
        document: Document,
        scope: Scope | None = None,
        display_names: Mapping[str, str] = frozendict(),
    ) -> None:
        self._printer = document.printer
        self._scope = scope
        self._is_weighted = (scope.initial_state if scope else document).grammar.is_weighted
        self._display_names = display_names

    def format_change(self, change: Change) -> str:
        """Return what `change` does and why that preserves the skeletons, before its renames."""
        match change:
            case Merge():
                predicates = _WEIGHTED_MERGE_PREDICATES if self._is_weighted else _MERGE_PREDICATES
                return f"{self._format_names(change.members)} {predicates[change.criterion]}"
            case RuleDeletion():
                return self._format_rule_deletion(change)
            case Factoring():
                return self._format_factoring(change)
            case NonterminalElimination():
                return (
                    f"{self._format_names(change.substitutes)} can replace "
                    f"{self._format_names([change.nonterminal])} in all its rules and contexts"
                )
            case LearnedReplacement():
                return (
                    "The learned grammar, with one nonterminal for each automaton state, is smaller"
                )

    def format_hunk_lines(self, rules: Sequence[Rule], sign: str) -> list[str]:
        """Return a line for each of the first few `rules`, and one that counts the others."""
        lines = [f"{sign} {self._format_rule(rule)}" for rule in rules[:_MAX_HUNK_RULES]]
        if len(rules) > _MAX_HUNK_RULES:
            lines[-1] = f"{sign} {ELLIPSIS} and {len(rules) - _MAX_HUNK_RULES + 1:,} more rules"
        return lines

    def format_overlap(self, rules: tuple[Rule, Rule]) -> str:
        first, second = map(self._format_rule, rules)
        return f"Adds ambiguity: `{first}` and `{second}` then derive the same skeleton."

    def _format_names(self, names: Iterable[str]) -> str:
        display_names = (self._display_names.get(name, name) for name in names)
        return format_symbol_list(map(self._printer.format_symbol, display_names))

    def _format_rule(self, rule: Rule) -> str:
        source_rule = self._scope.decode_rule(rule) if self._scope else rule
        return self._printer.format_rule(rename_rule(source_rule, self._display_names))

    def _format_rule_deletion(self, deletion: RuleDeletion) -> str:
        rule = f"`{self._format_rule(deletion.rule)}`"
        if deletion.criterion is DeletionCriterion.DUPLICATE:
            return f"{rule} is written more than once"
        if deletion.subsuming_rule is None:
            cause = "other rules produce all its skeletons"
        elif deletion.criterion is DeletionCriterion.DOWNWARD_SIMULATION:
            cause = f"`{self._format_rule(deletion.subsuming_rule)}` derives all that it derives"
        else:
            cause = (
                f"{self._format_names([deletion.subsuming_rule.lhs])} has the same rule and "
                f"occurs in every context of {self._format_names([deletion.rule.lhs])}"
            )
        return f"{rule} adds no skeleton, because {cause}"

    def _format_factoring(self, factoring: Factoring) -> str:
        superset = self._format_names([factoring.superset])
        subsets = self._format_names(factoring.subsets)
        rules = format_count(factoring.deleted_rule_count, "rule")
        if factoring.direction is FactoringDirection.CONTEXTS:
            if factoring.eliminates_superset:
                return (
                    f"{superset} occurs in exactly the contexts of {subsets}: "
                    f"move its rules to {subsets}"
                )
            return (
                f"{superset} occurs in every context of {subsets}: copy its rules to {subsets}, "
                f"and delete the {rules} with {superset} in those contexts"
            )
        if factoring.eliminates_superset:
            return f"{superset} has exactly the rules of {subsets}: replace it with {subsets}"
        return (
            f"{superset} repeats the {rules} of {subsets}: "
            f"delete the copies, and allow {subsets} wherever {superset} is used"
        )


def format_renames(new_names: Mapping[str, str]) -> str:
    """Return the clause that announces `new_names`, which maps formatted names."""
    pairs = (f"`{old}` to `{new}`" for old, new in new_names.items())
    return f"rename {format_list(pairs, max_count=4)}"


def list_undefined_names(document: Document) -> tuple[str, ...]:
    """Return the reachable nonterminals that are defined neither in the file nor outside it."""
    return tuple(
        document.printer.format_symbol(name)
        for name in find_reachable_undefined(document.grammar, document.roots)
        if document.get_symbol_info(name).kind is not SymbolKind.EXTERNAL
    )


def iter_input_notes(document: Document, document_scope: DocumentScope) -> Iterator[str]:
    """Yield a sentence for each kind of rule, weight or symbol that gets special treatment."""
    grammar = document_scope.grammar
    if document_scope.drops_weights and document.grammar.is_weighted:
        yield "Removed the probabilities."
    elif document_scope.drops_weights:
        yield "Removed the probabilities, which cannot be preserved while some are missing."
    elif not grammar.is_weighted and any(rule.weight is not None for rule in grammar.rules):
        yield "Some probabilities are missing, so the nonterminals that have any are unchanged."
    if rule_count := len(document_scope.suppressed_indices):
        yield f"Kept {format_count(rule_count, 'rule')} to which an `ignore` comment applies."
    if rule_count := len(_select_written_rules(document, document_scope.protected_indices)):
        yield f"Kept {format_count(rule_count, 'rule')} that the notation protects from edits."
    if kept_names := document_scope.scope.kept_names:
        yield f"Kept {_format_names(sorted(kept_names), document)} apart."

    dropped_indices = document_scope.dropped_indices
    useless_indices = find_useless_rules(grammar, document.roots)
    retained_indices = sorted(set(useless_indices).difference(dropped_indices))
    for verb, all_indices in (("Removed", dropped_indices), ("Kept", retained_indices)):
        if indices := _select_written_rules(document, all_indices):
            names = dict.fromkeys(grammar.rules[index].lhs for index in indices)
            rules = format_count(len(indices), "unreachable or unproductive rule")
            yield f"{verb} {rules} of {_format_names(names, document)}."
    if undefined_names := list_undefined_names(document):
        yield _format_undefined_note(undefined_names)


def _select_written_rules(document: Document, rule_indices: Iterable[int]) -> list[int]:
    """Omit the rules that the notation generates or imports."""
    return [
        index
        for index in rule_indices
        if not is_helper(document.grammar.rules[index].lhs)
        and document.get_rule_origin(index).kind is OriginKind.WRITTEN
    ]


def _format_undefined_note(display_names: Sequence[str]) -> str:
    names = format_symbol_list(display_names)
    if len(display_names) == 1:
        return f"Undefined nonterminal {names} was treated as a terminal. Define it and run again."
    return f"Undefined nonterminals {names} were treated as terminals. Define them and run again."


def format_overlap_note(rules: tuple[Rule, Rule], document: Document) -> str:
    first, second = (_format_rule(rule, document) for rule in rules)
    return (
        f"{first} and {second} overlap in the result, which makes the grammar ambiguous: some "
        "sentences gain a parse tree that differs only in its labels."
    )


def format_rounding_note(rule_count: int) -> str:
    return f"Rounded {format_count(rule_count, 'new probability', 'new probabilities')}."


def format_count_update(update: CountUpdate) -> str:
    """The skeletons are unchanged, so only trees that differ in their labels alone are affected."""
    example, count = update
    return (
        f"The example on line {example.span.line + 1} now expects "
        f"{format_count(count, 'tree')}, not {example.expected:,}: "
        "some trees differ only in their labels."
    )


def format_lost_names(document: Document, names: Iterable[str]) -> str | None:
    """Return a warning if code outside the grammar can refer to any of the removed `names`."""
    defined_names = document.grammar.rule_indices_by_lhs
    visible_names = [
        name
        for name in names
        if name in defined_names and document.semantics.is_name_significant(name)
    ]
    if not visible_names:
        return None
    noun = "name" if len(visible_names) == 1 else "names"
    return (
        f"Removes the {noun} {_format_names(visible_names, document)}, which a transformer or "
        "other code may refer to."
    )


def format_count_warning(examples: Sequence[Example]) -> str:
    lines = format_list(str(example.span.line + 1) for example in examples)
    subject = "example on line" if len(examples) == 1 else "examples on lines"
    return f"Changes the number of trees of the {subject} {lines}."


def _format_names(names: Iterable[str], document: Document) -> str:
    return format_symbol_list(map(document.printer.format_symbol, names))


def _format_rule(rule: Rule, document: Document) -> str:
    return f"`{document.printer.format_rule(rule)}`"
