"""The `inconsistent` rule."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from math import prod

from skeleta.budget import UNLIMITED, Budget
from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar import Grammar, Rule, cache_per_grammar
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals
from skeleta.grammar.analysis.fixpoints import compute_productive_with_undefined
from skeleta.grammar.cache import cache_per_nonterminal, get_rules
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.graph import find_cyclic_sccs, find_reachable
from skeleta.grammar.probability.linear_system import solve_linear_system
from skeleta.grammar.probability.partition_function import compute_partition_function
from skeleta.grammar.probability.weights import (
    ROUNDING_TOLERANCE,
    build_distribution,
    convert_to_float,
)
from skeleta.lint.locations import get_definition_span, iter_definition_links, sort_by_definition
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import BudgetedCheck, LazyDiagnostics, LintRule, Requirement
from skeleta.lint.rules import probability_sum
from skeleta.syntax import Document

CODE = "inconsistent"

_DOCUMENTATION = """## What it does

Checks for probabilistic grammars whose finite trees have a total probability below 1.

The message gives that total, which is 2/3 in the example. With 0.5 and 0.5 it is exactly 1, and
there is no warning. The total is computed from locally normalized weights, and not while a
`probability-sum` error is shown. Probability that an undefined or unproductive symbol loses is left
to that symbol's own diagnostic.

## Why is this bad?

The probabilities of each nonterminal sum to 1, but its rules branch so often that a derivation may
never terminate. The probabilities of all sentences then sum to less than 1, and sampling may not
stop.

## Example

```cfg
S -> S S [0.6] | 'x' [0.4]
```

## Use instead

```cfg
S -> S S [0.4] | 'x' [0.6]
```

## Fix safety

The fix multiplies the probability of every finite tree by the same factor, so that they sum to 1
(Chi 1999). It is unsafe, because it changes probabilities.
"""


def check_document(document: Document, budget: Budget) -> Iterable[Diagnostic]:
    grammar = document.grammar
    if not grammar.is_weighted or _has_probability_sum_error(document):
        return ()
    components = _find_expansive_components(grammar, budget)
    if not components:
        return ()
    totals = _compute_total_probabilities(grammar, budget)
    deficient_names = {name for name, total in totals.items() if total < 1}
    causes = [
        component for component in components if _is_root_cause(grammar, component, deficient_names)
    ]
    fixes = []
    if all(totals.values()):
        title = "Scale the probabilities of finite trees so that they sum to 1"
        fixes.append(Fix(title, _build_renormalization_edit, requires=EditCapability.SET_WEIGHT))

    def build_diagnostic(component: Sequence[str]) -> Diagnostic:
        name, *other_names = component
        message = (
            f"The finite trees of {quote_symbol(document, name)} have a total probability of "
            f"{_format_total(totals[name])}"
        )
        start_total = totals.get(grammar.start, 1)
        if grammar.start != name and 0 < start_total < 1:
            quoted_start = quote_symbol(document, grammar.start)
            message += f", and those of {quoted_start} of {_format_total(start_total)}"
        return RULE.build_diagnostic(
            f"{message}: make the recursive rules less likely",
            get_definition_span(document, name),
            related=iter_definition_links(document, other_names, "is part of the recursion"),
            fixes=fixes,
        )

    return LazyDiagnostics(causes, build_diagnostic)


def _has_probability_sum_error(document: Document) -> bool:
    return any(
        not document.is_suppressed(diagnostic.code, diagnostic.span)
        for diagnostic in probability_sum.check_document(document)
    )


@cache_per_grammar
def _find_expansive_components(grammar: Grammar, budget: Budget) -> list[list[str]]:
    """Return the recursive components whose expectation matrix has a spectral radius of 1 or more.

    Only these can lose probability. The test is that x = Mx + 1 has no finite solution.
    """
    expectations = _compute_expected_child_counts(grammar)
    budget.raise_if_expired()
    productive = compute_productive_with_undefined(grammar)
    graph = {name: row for name, row in expectations.items() if name in productive}
    components = []
    for component in sort_by_definition(grammar, find_cyclic_sccs(graph)):
        constants = dict.fromkeys(component, 1.0)
        matrix = {
            name: {child: count for child, count in graph[name].items() if child in constants}
            for name in component
        }
        if solve_linear_system(matrix, constants, budget) is None:
            components.append(component)
    return components


@cache_per_nonterminal
def _compute_expected_child_counts(rules: Sequence[Rule]) -> Mapping[str, float]:
    """Return the expected count of each nonterminal in one of `rules`, rounded upward."""
    weights = [convert_to_float(rule.weight) for rule in rules]
    scale = (1 + ROUNDING_TOLERANCE) / (sum(weights) or 1)
    expected_counts: defaultdict[str, float] = defaultdict(float)
    for rule, weight in zip(rules, weights, strict=True):
        for symbol in rule.rhs:
            if isinstance(symbol, str):
                expected_counts[symbol] += weight * scale
    return expected_counts


@cache_per_grammar
def _compute_total_probabilities(grammar: Grammar, budget: Budget) -> Mapping[str, float]:
    """Return the partition function of each nonterminal that reaches an expansive component.

    Weights are normalized first. Every other symbol counts as having a total of 1.
    """
    productive = compute_productive_with_undefined(grammar)
    references = compute_referenced_nonterminals(grammar)
    parents: defaultdict[str, list[str]] = defaultdict(list)
    for name in productive:
        for child in productive & references[name]:
            parents[child].append(name)
    components = _find_expansive_components(grammar, budget)
    affected_names = find_reachable((component[0] for component in components), parents)
    rules = []
    for name in grammar.nonterminals:
        if name in affected_names:
            budget.raise_if_expired()
            probabilities = _normalize_rule_weights(grammar, name)
            for rule, probability in zip(get_rules(grammar, name), probabilities, strict=True):
                rhs = tuple(symbol for symbol in rule.rhs if symbol in affected_names)
                rules.append(Rule(name, rhs, probability))
    return compute_partition_function(Grammar(grammar.start, tuple(rules)), budget)


def _normalize_rule_weights(grammar: Grammar, name: str) -> list[Fraction]:
    return build_distribution([rule.weight for rule in get_rules(grammar, name)])


def _is_root_cause(grammar: Grammar, component: Sequence[str], deficient_names: set[str]) -> bool:
    """Return whether `component` loses probability although nothing else that it uses does."""
    references = compute_referenced_nonterminals(grammar)
    deficient_children = deficient_names.intersection(
        child for name in component for child in references[name]
    )
    return bool(deficient_children) and deficient_children.issubset(component)


def _format_total(total: float) -> str:
    """Format `total` so that it never rounds to 1, with its fraction if that is a simple one."""
    if total > 0.9999995:
        return f"1 - {1 - total:.3g}"
    fraction = Fraction(total).limit_denominator(100)
    is_exact = fraction.denominator > 1 and abs(fraction - total) < ROUNDING_TOLERANCE
    return f"{total:.6g} ({fraction})" if is_exact else f"{total:.6g}"


def _build_renormalization_edit(document: Document) -> GrammarEdit:
    """Multiply each weight by the probability that its children terminate, and normalize."""
    grammar = document.grammar
    totals = _compute_total_probabilities(grammar, UNLIMITED)
    replacements = {}
    for name, total in totals.items():
        if total >= 1:
            continue
        probabilities = _normalize_rule_weights(grammar, name)
        for index, probability in zip(
            grammar.rule_indices_by_lhs[name], probabilities, strict=True
        ):
            rule = grammar.rules[index]
            child_total = prod(totals.get(child, 1) for child in rule.rhs if isinstance(child, str))
            weight = Fraction(f"{probability * child_total / total:.15g}")
            replacements[index] = [rule._replace(weight=weight)]
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=BudgetedCheck(check_document, "whether the probabilities are consistent"),
    requires=Requirement.WEIGHTS | Requirement.VALID_SYNTAX | Requirement.EXACT_DERIVATIONS,
)
