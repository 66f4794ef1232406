"""The `missing-probability` rule."""

from collections.abc import Iterable, Sequence
from functools import partial
from math import isnan

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Grammar, Rule, cache_per_grammar
from skeleta.grammar.cache import get_rules
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import compute_float_weights
from skeleta.lint.locations import get_rule_span
from skeleta.lint.quoting import quote_rule, quote_symbol
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement
from skeleta.refactor.normalize_weights import build_normalize_edit
from skeleta.syntax import Document
from skeleta.text.messages import format_count

CODE = "missing-probability"

_DOCUMENTATION = """## What it does

Checks for rules without a probability in a grammar where other rules have one.

If most nonterminals have no probability at all, the written probabilities are the likely mistake,
and the file gets a single diagnostic about them.

## Why is this bad?

NLTK silently takes a missing probability as 0. skeleta assumes no value: until every rule has a
probability, it reports none for any tree or sentence.

## Example

```cfg
C -> 'r' [0.6] | 'g'
```

## Use instead

```cfg
C -> 'r' [0.6] | 'g' [0.4]
```

## Fix safety

The fix divides the remaining probability equally among the rules that have none. If nothing
remains, each missing probability counts as the mean of the others, and all are scaled to sum to 1.
The single diagnostic also has a fix that removes all probabilities. All are unsafe, because they
change probabilities.
"""


@cache_per_grammar
def is_mostly_unweighted(grammar: Grammar) -> bool:
    """Return whether some rule has a weight, but most nonterminals (at least 3) have none."""
    unweighted_count = sum(
        all(map(isnan, weights)) for weights in compute_float_weights(grammar).values()
    )
    return unweighted_count > 2 and 2 * unweighted_count > len(grammar.rule_indices_by_lhs)


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    # A missing weight is NaN, which makes the sum NaN.
    weights_by_name = compute_float_weights(grammar)
    names = [name for name, weights in weights_by_name.items() if isnan(sum(weights))]
    if not names:
        return ()
    fill_all_fix = _build_fill_fix(grammar, "Fill in every missing probability", names)
    if is_mostly_unweighted(grammar):
        return [_build_file_diagnostic(document, fill_all_fix)]
    extra_fixes = [fill_all_fix] if len(names) > 1 else []
    return LazyDiagnostics(names, partial(_build_diagnostic, document, extra_fixes))


def _build_file_diagnostic(document: Document, fill_all_fix: Fix) -> Diagnostic:
    rules = document.grammar.rules
    weighted_indices = [index for index, rule in enumerate(rules) if rule.weight is not None]
    message = (
        f"Probabilities are written for only {len(weighted_indices):,} of "
        f"{format_count(len(rules), 'rule')}, so none is used: remove them, or add the rest"
    )
    origin = document.get_rule_origin(weighted_indices[0])
    removal_fix = Fix(
        "Remove all probabilities", _build_removal_edit, requires=EditCapability.SET_WEIGHT
    )
    span = origin.weight or origin.body
    return RULE.build_diagnostic(message, span, fixes=[removal_fix, fill_all_fix])


def _build_diagnostic(document: Document, extra_fixes: Sequence[Fix], name: str) -> Diagnostic:
    grammar = document.grammar
    quoted_name = quote_symbol(document, name)
    first_index, *other_indices = (
        index for index in grammar.rule_indices_by_lhs[name] if grammar.rules[index].weight is None
    )
    message = f"{quote_rule(document, first_index)} has no probability"
    if other_indices:
        message += f", like {format_count(len(other_indices), 'more rule')} of {quoted_name}"
    related = (
        RelatedInformation(get_rule_span(document, index), "This rule also has no probability")
        for index in other_indices
    )
    fill_fix = _build_fill_fix(grammar, f"Fill in the probabilities of {quoted_name}", [name])
    return RULE.build_diagnostic(
        f"{message}, so the grammar's probabilities are not used",
        get_rule_span(document, first_index),
        related=related,
        fixes=[fill_fix, *extra_fixes],
    )


def _build_fill_fix(grammar: Grammar, title: str, names: Sequence[str]) -> Fix:
    if any(sum_rule_weights(get_rules(grammar, name)) >= 1 for name in names):
        title += " (the written ones are scaled down)"
    change = partial(build_normalize_edit, names=names)
    return Fix(title, change, requires=EditCapability.SET_WEIGHT)


def _build_removal_edit(document: Document) -> GrammarEdit:
    replacements = {
        index: [Rule(rule.lhs, rule.rhs)]
        for index, rule in enumerate(document.grammar.rules)
        if rule.weight is not None
    }
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE,
    severity=Severity.ERROR,
    documentation=_DOCUMENTATION,
    check=check_document,
    requires=Requirement.WEIGHTS,
)
