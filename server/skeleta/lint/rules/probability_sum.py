"""The `probability-sum` rule."""

from collections.abc import Iterable, Sequence, Set
from functools import partial
from math import isnan
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.edit import EditCapability
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.probability.partition_function import find_divergent_cycles
from skeleta.grammar.probability.weights import (
    ROUNDING_TOLERANCE,
    compute_float_weights,
    is_nltk_distribution,
)
from skeleta.lint.locations import get_definition_span
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement
from skeleta.lint.rules.missing_probability import is_mostly_unweighted
from skeleta.refactor.normalize_weights import build_normalize_edit, format_normalize_title
from skeleta.syntax import Document
from skeleta.text.messages import format_all_count

CODE = "probability-sum"

_DOCUMENTATION = """## What it does

Checks that the probabilities of each nonterminal's rules sum to 1.

A difference of less than 0.01, which NLTK accepts as rounding, is not reported. The exception is a
sum above 1 that makes the total probability of a sentence diverge on a cycle, as in
`S -> S [1.0] | 'x' [0.005]`.

## Why is this bad?

NLTK rejects the file. skeleta uses the probabilities as they are written and never normalizes them
silently, so its results do not form a probability distribution.

## Example

```cfg
C -> 'r' [0.33] | 'g' [0.33] | 'b' [0.33]
```

## Use instead

```cfg
C -> 'r' [0.333] | 'g' [0.333] | 'b' [0.334]
```

## Fix safety

The fix scales the probabilities so that they sum to 1. It is unsafe, because it changes them.
"""


class _InvalidSums(NamedTuple):
    """The nonterminals with a wrong sum, and whether it is wrong only by causing divergence."""

    names: list[str]
    cause_divergence: bool = False


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    invalid_sums = _find_invalid_sums(grammar)
    names = [
        name for name in invalid_sums.names if name not in document.names_in_invalid_statements
    ]

    def build_diagnostic(name: str) -> Diagnostic:
        quoted_name = quote_symbol(document, name)
        total = sum(compute_float_weights(grammar)[name])
        message = f"The probabilities of {quoted_name} sum to {total:.12g}, not 1"
        if invalid_sums.cause_divergence:
            message += ", which makes the total probability of a sentence diverge"
        fixes = [_build_fix(format_normalize_title(quoted_name), [name])]
        if len(names) > 1:
            fixes.append(
                _build_fix(f"Normalize {format_all_count(len(names))} nonterminals", names)
            )
        return RULE.build_diagnostic(message, get_definition_span(document, name), fixes=fixes)

    return LazyDiagnostics(names, build_diagnostic)


@cache_per_grammar
def _find_invalid_sums(grammar: Grammar) -> _InvalidSums:
    if is_mostly_unweighted(grammar):
        return _InvalidSums([])
    weights_by_name = compute_float_weights(grammar)
    # The sum is NaN if a weight is missing, which `missing-probability` reports.
    totals = {name: sum(weights) for name, weights in weights_by_name.items()}
    names = [
        name
        for name, weights in weights_by_name.items()
        if not isnan(totals[name]) and not is_nltk_distribution(weights)
    ]
    names_above_one = {name for name, total in totals.items() if total > 1 + ROUNDING_TOLERANCE}
    if names or not names_above_one or not grammar.is_weighted:
        return _InvalidSums(names)
    causes: set[str] = set()
    for cycle in find_divergent_cycles(grammar):
        causes |= _find_divergence_causes(grammar, cycle, names_above_one)
    return _InvalidSums([name for name in totals if name in causes], cause_divergence=True)


def _find_divergence_causes(
    grammar: Grammar, cycle: Sequence[str], names_above_one: Set[str]
) -> Set[str]:
    """Return the `names_above_one` on `cycle`, or else those in the ε-derivations along it."""
    if names_on_cycle := names_above_one & set(cycle):
        return names_on_cycle
    nullable = compute_nullable(grammar)
    references = compute_referenced_nonterminals(grammar)
    graph = {name: nullable & references[name] for name in (*cycle, *nullable)}
    return names_above_one & find_reachable(cycle, graph)


def _build_fix(title: str, names: Sequence[str]) -> Fix:
    change = partial(build_normalize_edit, names=names)
    return Fix(title, change, requires=EditCapability.SET_WEIGHT)


RULE = LintRule(
    code=CODE,
    severity=Severity.ERROR,
    documentation=_DOCUMENTATION,
    check=check_document,
    requires=Requirement.WEIGHTS,
)
