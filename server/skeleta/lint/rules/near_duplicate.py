"""The `near-duplicate` rule."""

from collections.abc import Iterable
from fractions import Fraction
from functools import partial

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Rule
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.model import sum_rule_weights
from skeleta.lint.consistency_analysis import CONSISTENCY_ANALYSIS, NEAR_DUPLICATE_CODE
from skeleta.lint.locations import get_definition_span, get_rule_span
from skeleta.lint.quoting import quote_rule, quote_symbol, quote_symbols
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement, SlowCheck
from skeleta.syntax import Document, SymbolKind
lazy from skeleta.lint.consistency.driver import ConsistencyResult
lazy from skeleta.lint.consistency.merging import build_merge_edit
lazy from skeleta.lint.consistency.near_duplicates import NearDuplicate

_DOCUMENTATION = """## What it does

Checks for a nonterminal that shares four or more rules with another, and lacks only one.

Rules are compared up to the names of copies, so a copied block of recursive rules is recognized.
There is no diagnostic if the file shows that the difference is intended:

- A name states it, as `digit_not_zero` and `args_opt` do.
- A comment above the copy names the missing rule.
- The original builds on the copy.
- Where the copy is used, another alternative handles the missing case.
- The shared rules have different actions.
- Three or more nonterminals lack the same rule.
- In the grammar of a programming language, as `reducible` defines it, the copy is named after a
  construct of its own, as `package_item` is beside `block_item`.

## Why is this bad?

A rule was probably added to the original and not to its copy. The example accepts "bring tea" and
rejects "cancel tea".

## Example

```cfg
S -> 'bring' Item | 'cancel' Order
Item -> 'coffee' | 'juice' | 'milk' | 'soup' | 'tea'
Order -> 'coffee' | 'juice' | 'milk' | 'soup'
```

## Use instead

```cfg
S -> 'bring' Item | 'cancel' Item
Item -> 'coffee' | 'juice' | 'milk' | 'soup' | 'tea'
```

## Fix safety

The first fix adds the missing rule to the copy. In a weighted grammar the rule gets the share that
it has in the original. The second fix replaces the copy by the original. Both are unsafe, because
they can add sentences.
"""


def diagnose_result(document: Document, result: ConsistencyResult) -> Iterable[Diagnostic]:
    return LazyDiagnostics(result.near_duplicates, partial(_build_diagnostic, document))


def _build_diagnostic(document: Document, match: NearDuplicate) -> Diagnostic:
    copy, original = quote_symbol(document, match.copy), quote_symbol(document, match.original)
    missing_rule = match.build_missing_rule(document.grammar)
    message = (
        f"{copy} has {match.shared_rule_count:,} of the {match.shared_rule_count + 1:,} rules of "
        f"{original}, and lacks `{document.printer.format_rhs(missing_rule.rhs)}`"
    )
    related = RelatedInformation(
        get_rule_span(document, match.missing_rule_index),
        f"{quote_rule(document, match.missing_rule_index)} has no counterpart in {copy}",
    )
    renames = {
        name: original_name
        for name, original_name in match.original_names.items()
        if document.get_symbol_info(name).kind is SymbolKind.NONTERMINAL
    }
    copies, originals = quote_symbols(document, renames), quote_symbols(document, renames.values())
    notes = [f"{copies} correspond to {originals}."] if len(renames) > 1 else []
    weight_capability = EditCapability.SET_WEIGHT if missing_rule.weight else EditCapability.NONE
    fixes = [
        Fix(
            f"Add `{document.printer.format_rule(missing_rule)}`",
            partial(_build_addition_edit, match=match),
            requires=EditCapability.ADD_RULE | weight_capability,
        ),
        Fix(
            f"Merge {copies} into {originals}",
            partial(_build_merge_edit, renames=renames),
            requires=EditCapability.RENAME | EditCapability.DELETE_RULE,
        ),
    ]
    span = get_definition_span(document, match.copy)
    return RULE.build_diagnostic(message, span, related=[related], fixes=fixes, notes=notes)


def _build_addition_edit(document: Document, match: NearDuplicate) -> GrammarEdit:
    """Add the missing rule, and preserve the total weight of the copy."""
    grammar = document.grammar
    lhs, rhs, weight = match.build_missing_rule(grammar)
    if not grammar.is_weighted:
        return GrammarEdit(append=[Rule(lhs, rhs)])
    copy_rules, original_rules = (
        {index: grammar.rules[index] for index in grammar.rule_indices_by_lhs[name]}
        for name in (match.copy, match.original)
    )
    share = (weight or Fraction(0)) / (sum_rule_weights(original_rules.values()) or 1)
    replacements = {
        index: [rule._replace(weight=(rule.weight or 0) * (1 - share))]
        for index, rule in copy_rules.items()
    }
    new_rule = Rule(lhs, rhs, share * sum_rule_weights(copy_rules.values()))
    return GrammarEdit(replace=replacements, append=[new_rule])


def _build_merge_edit(document: Document, renames: dict[str, str]) -> GrammarEdit:
    return build_merge_edit(document.grammar, renames, deleted_names=renames)


RULE = LintRule(
    code=NEAR_DUPLICATE_CODE,
    severity=Severity.INFORMATION,
    documentation=_DOCUMENTATION,
    check=SlowCheck(CONSISTENCY_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
    summary_template="{count:,} nonterminals lack one rule of another",
)
