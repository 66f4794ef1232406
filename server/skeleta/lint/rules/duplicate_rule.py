"""The `duplicate-rule` rule."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, partial

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.dispatch import is_feature_grammar
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import convert_to_float
from skeleta.grammar.transform.duplicates import find_duplicate_groups
from skeleta.lint.locations import get_rule_span
from skeleta.lint.quoting import quote_rule
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement
from skeleta.syntax import Document
lazy from skeleta.unification.duplicates import find_duplicate_feature_rules

CODE = "duplicate-rule"

_DOCUMENTATION = """## What it does

Checks for rules that repeat an earlier rule.

In a feature grammar the features must be equal too, apart from the names of variables.

## Why is this bad?

The duplicate adds no parse tree. In a weighted grammar the probabilities of the copies are added,
so no single copy shows the probability of the rule.

## Example

```cfg
S -> 'x' [0.3] | 'x' [0.3] | 'y' [0.4]
```

## Use instead

```cfg
S -> 'x' [0.6] | 'y' [0.4]
```

## Fix safety

The fix removes the duplicate and adds its probability to the first copy. It is safe, so
`skeleta check --fix` applies it. It is not offered if only some of the copies have a probability,
or if their probabilities sum to more than 1.
"""


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    groups = _find_groups(grammar)
    first_indices = {index: first for first, group in groups.items() for index in group[1:]}
    requires = EditCapability.DELETE_RULE
    if grammar.is_weighted:
        requires |= EditCapability.SET_WEIGHT

    @cache
    def can_merge_group(first_index: int) -> bool:
        return _merge_rules(document, groups[first_index]) is not None

    def build_diagnostic(index: int) -> Diagnostic:
        first_span = get_rule_span(document, first_indices[index])
        message = f"{quote_rule(document, index)} repeats the rule on line {first_span.line + 1}"
        if grammar.is_weighted:
            message += ", and their probabilities are added"
        fixes = []
        if can_merge_group(first_indices[index]):
            change = partial(_build_removal_edit, only_index=index)
            fixes.append(Fix("Remove duplicate rule", change, safe=True, requires=requires))
            if len(first_indices) > 1:
                title = "Remove all duplicate rules"
                fixes.append(Fix(title, _build_removal_edit, safe=True, requires=requires))
        related = [RelatedInformation(first_span, "The first copy")]
        span = get_rule_span(document, index)
        return RULE.build_diagnostic(message, span, related=related, fixes=fixes)

    return LazyDiagnostics(sorted(first_indices), build_diagnostic)


def _find_groups(grammar: Grammar) -> Mapping[int, Sequence[int]]:
    if is_feature_grammar(grammar):
        return find_duplicate_feature_rules(grammar)
    return find_duplicate_groups(grammar)


def _merge_rules(document: Document, rule_indices: Sequence[int]) -> Rule | None:
    """Return one rule that is equivalent to the equal rules `rule_indices`, if there is one."""
    if any(document.semantics.is_protected(index) for index in rule_indices):
        return None
    rules = [document.grammar.rules[index] for index in rule_indices]
    weighted_count = sum(rule.weight is not None for rule in rules)
    if weighted_count == 0:
        return rules[0]
    total_weight = sum_rule_weights(rules)
    if weighted_count < len(rules) or convert_to_float(total_weight) > 1:
        return None
    return rules[0]._replace(weight=total_weight)


def _build_removal_edit(document: Document, only_index: int | None = None) -> GrammarEdit:
    """Merge the duplicate at `only_index` into its first copy, or every unsuppressed duplicate."""
    grammar = document.grammar

    def should_remove(index: int) -> bool:
        if only_index is not None:
            return index == only_index
        return not document.is_suppressed(CODE, get_rule_span(document, index))

    replacements: dict[int, list[Rule]] = {}
    for first_index, *other_indices in _find_groups(grammar).values():
        removed_indices = [index for index in other_indices if should_remove(index)]
        if not removed_indices:
            continue
        if merged_rule := _merge_rules(document, [first_index, *removed_indices]):
            replacements |= {index: [] for index in removed_indices}
            if merged_rule != grammar.rules[first_index]:
                replacements[first_index] = [merged_rule]
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=check_document,
    requires=Requirement.EXACT_PARSING,
    has_safe_fixes=True,
)
