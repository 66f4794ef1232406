"""The `redundant-rule` rule, and the analysis that finds rules which other rules derive."""

from collections.abc import Iterable, Iterator, Set
from functools import partial

from skeleta.budget import Budget
from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.transform.duplicates import find_equal_rules
from skeleta.lint.analysis import Analysis
from skeleta.lint.locations import get_rule_span
from skeleta.lint.quoting import quote_rule
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement, SlowCheck
from skeleta.syntax import Document
from skeleta.text.messages import format_list
lazy from skeleta.redundancy import (
    ParseCountChange,
    RedundancyResult,
    RedundantRule,
    find_redundant_rules,
)
lazy from skeleta.render import format_exact_count, format_tree_count
lazy from skeleta.workspace.settings import Settings

CODE = "redundant-rule"

_DOCUMENTATION = """## What it does

Checks for rules that other rules already derive, so that deleting one keeps every sentence.

A weighted grammar is not checked, because there each rule contributes probability of its own. More
than ten redundant rules are reported as one summary.

## Why is this bad?

Each use of the rule gives a sentence another parse tree, and the counts multiply. In the example,
`Nom -> Adj Nom` follows from `Nom -> ADJP Nom` and `ADJP -> Adj`. With it, "old old old owl" has 8
trees, and without it 1.

## Example

```cfg
Nom -> Adj Nom | ADJP Nom | 'owl'
ADJP -> Adj
Adj -> 'old'
```

## Use instead

```cfg
Nom -> ADJP Nom | 'owl'
ADJP -> Adj
Adj -> 'old'
```

## Fix safety

The fix deletes the rule, and lowers the counts that example lines expect. It is unsafe, and never
part of the `reducible` suggestion, because it changes trees. Two rules can each follow from the
other, so delete one at a time.
"""

_MAX_LISTED_COUNT_CHANGES = 10


def _iter_results(document: Document, budget: Budget) -> Iterator[RedundancyResult]:
    yield find_redundant_rules(document, budget)


def _is_enabled(document: Document, settings: Settings) -> bool:
    return CODE not in settings.ignore and not document.grammar.is_weighted


def _describe_undecided(result: RedundancyResult, _codes: Set[str]) -> str | None:
    if not result.is_timed_out:
        return None
    return "whether more rules are redundant" if result.rules else REDUNDANCY_ANALYSIS.question


REDUNDANCY_ANALYSIS: Analysis[RedundancyResult] = Analysis(
    name="redundancy",
    progress_title="Looking for redundant rules",
    question="whether a rule is redundant",
    budget_share=0.2,
    iter_results=_iter_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)


def diagnose_result(document: Document, result: RedundancyResult) -> Iterable[Diagnostic]:
    # A protected rule has an effect, such as a semantic action, that its derivation lacks.
    rules = [rule for rule in result.rules if not document.semantics.is_protected(rule.rule_index)]
    return LazyDiagnostics(rules, partial(_build_diagnostic, document))


def _build_diagnostic(document: Document, redundant_rule: RedundantRule) -> Diagnostic:
    rule_index, derivation_rule_indices, count_changes = redundant_rule
    derivation = format_list(quote_rule(document, index) for index in derivation_rule_indices)
    message = (
        f"{quote_rule(document, rule_index)} already follows from {derivation}: "
        "deleting it keeps every sentence and removes trees"
    )
    related = (
        RelatedInformation(
            get_rule_span(document, index), f"{quote_rule(document, index)} helps to derive it"
        )
        for index in derivation_rule_indices
    )
    notes = []
    if count_changes:
        listed_changes = count_changes[:_MAX_LISTED_COUNT_CHANGES]
        notes = [f"{_format_count_change(change)}." for change in listed_changes]
    elif document.examples and count_changes is None:
        notes = ["The trees of the examples were not counted."]
    elif document.examples:
        notes = ["No example loses a tree."]
    fixes = [_build_deletion_fix(document, redundant_rule)]
    span = get_rule_span(document, rule_index)
    return RULE.build_diagnostic(message, span, related=related, fixes=fixes, notes=notes)


def _build_deletion_fix(document: Document, redundant_rule: RedundantRule) -> Fix:
    rule_index, _, count_changes = redundant_rule
    title = f"Delete {quote_rule(document, rule_index)}: sentences stay the same, trees change"
    if count_changes:
        suffix = ", and more" if len(count_changes) > 1 else ""
        title += f" ({_format_count_change(count_changes[0])}{suffix})"
    change = partial(_build_deletion_edit, rule_index=rule_index)
    return Fix(title, change, requires=EditCapability.DELETE_RULE)


def _format_count_change(change: ParseCountChange) -> str:
    before, after = format_tree_count(change.before), format_exact_count(change.after)
    return f"`{change.example.sentence}` falls from {before} to {after}"


def _build_deletion_edit(document: Document, rule_index: int) -> GrammarEdit:
    """Delete a rule and its duplicates."""
    rule_indices = find_equal_rules(document.grammar, rule_index)
    return GrammarEdit(replace=dict.fromkeys(rule_indices, ()), updates_example_counts=True)


RULE = LintRule(
    code=CODE,
    severity=Severity.INFORMATION,
    documentation=_DOCUMENTATION,
    check=SlowCheck(REDUNDANCY_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
    summary_template="{count:,} rules follow from other rules, and only add trees",
)
