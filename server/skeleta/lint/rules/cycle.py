"""The `cycle` rule."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Grammar, Rule
from skeleta.grammar.analysis.fixpoints import compute_nullable, compute_productive_with_undefined
from skeleta.grammar.analysis.unit_cycles import find_unit_cycles, find_unit_derivable
from skeleta.grammar.cache import get_rules
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.graph import find_shortest_cycle
from skeleta.grammar.helpers import HelperKind, is_helper
from skeleta.grammar.model import sum_rule_weights
from skeleta.lint.locations import get_rule_span, sort_by_definition
from skeleta.lint.quoting import quote_rule, quote_symbol, quote_symbols
from skeleta.lint.rule import LazyDiagnostics, LintRule, Requirement
from skeleta.syntax import Document
from skeleta.text.messages import elide_middle

CODE = "cycle"

_DOCUMENTATION = """## What it does

Checks for nonterminals that derive exactly themselves.

The cycle can consist of unit rules, and of rules whose other symbols are all nullable. Left
recursion, as in `L -> L 'and' 'x'`, is not a cycle. Nonterminals whose cycles overlap get one
diagnostic, which shows a short cycle. A repetition of an item that can be empty, such as `(A?)*`,
is a cycle too.

## Why is this bad?

Every string that the nonterminal derives has infinitely many parse trees. Many parsers do not
terminate on such a grammar, or report a wrong count.

## Example

```cfg
S -> T | 'x'
T -> S | 'y'
```

## Use instead

```cfg
S -> 'x' | 'y'
```

## Fix safety

One fix deletes a rule such as `S -> S`, and distributes its probability over the other rules so
that each sentence keeps its probability. The other merges the nonterminals of a cycle of unit
rules, in a grammar without weights. Both keep every sentence but remove parse trees, so they are
unsafe.
"""

_MAX_LISTED_NAMES = 7

type _DerivationGraph = Mapping[str, Mapping[str, int]]
"""`graph[source][target]` indexes the first rule by which `source` derives only `target`."""


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    components = [
        component
        for component in find_unit_cycles(grammar)
        if component[0] in compute_productive_with_undefined(grammar)
    ]
    return LazyDiagnostics(
        sort_by_definition(grammar, components), partial(_build_diagnostic, document)
    )


def _build_diagnostic(document: Document, component: Sequence[str]) -> Diagnostic:
    rules = document.grammar.rules
    rule_indices = _find_short_cycle(_build_derivation_graph(document.grammar, component))
    names = [rules[index].lhs for index in rule_indices]
    if len(names) == 1 and is_helper(names[0], HelperKind.REPETITION):
        return _build_repetition_diagnostic(document, rule_indices[0])
    names = [name for name in names if not is_helper(name)] or names
    printed_names = [document.printer.format_symbol(name) for name in (*names, names[0])]
    derivation = " ⇒ ".join(elide_middle(printed_names, _MAX_LISTED_NAMES))
    message = (
        f"{quote_symbol(document, names[0])} derives itself (`{derivation}`), "
        "so each string that it derives has infinitely many trees"
    )

    notes = []
    non_unit_indices = [index for index in rule_indices if len(rules[index].rhs) > 1]
    if non_unit_indices:
        rule = quote_rule(document, non_unit_indices[0])
        notes.append(f"In {rule}, the other symbols can be empty.")
    name_set = set(names)
    if other_names := [name for name in component if name not in name_set and not is_helper(name)]:
        notes.append(
            f"Cycles that overlap this one include {quote_symbols(document, other_names)}."
        )
    related = (
        RelatedInformation(
            get_rule_span(document, index),
            f"The cycle continues with {quote_rule(document, index)}",
        )
        for index in rule_indices[1:]
    )
    is_plain = not non_unit_indices and len(names) == len(rule_indices)
    fixes = () if not is_plain or document.errors else _iter_fixes(document, rule_indices)
    span = get_rule_span(document, rule_indices[0])
    return RULE.build_diagnostic(message, span, related=related, fixes=fixes, notes=notes)


def _build_repetition_diagnostic(document: Document, rule_index: int) -> Diagnostic:
    """Report the rule `H → H X` of a repetition whose item `X` is nullable."""
    name, (_, item), _ = document.grammar.rules[rule_index]
    message = (
        f"{quote_symbol(document, name)} repeats {quote_symbol(document, item)}, which can be"
        " empty, so each match has infinitely many trees: repeat an item that cannot be empty"
    )
    return RULE.build_diagnostic(message, get_rule_span(document, rule_index))


def _build_derivation_graph(grammar: Grammar, component: Sequence[str]) -> _DerivationGraph:
    nullable = compute_nullable(grammar)
    graph: dict[str, dict[str, int]] = {name: {} for name in component}
    for name in component:
        for index in grammar.rule_indices_by_lhs[name]:
            rhs = grammar.rules[index].rhs
            if len(rhs) > 1 and nullable.isdisjoint(rhs):
                continue
            for target in find_unit_derivable(rhs, nullable):
                if target in graph:
                    graph[name].setdefault(target, index)
    return graph


def _find_short_cycle(graph: _DerivationGraph) -> list[int]:
    """Return the rule of a self-loop, or else the rules of the first node's shortest cycle."""
    for name, targets in graph.items():
        if name in targets:
            return [targets[name]]
    cycle = find_shortest_cycle(next(iter(graph)), graph)
    return [graph[source][target] for source, target in pairwise([*cycle, cycle[0]])]


def _iter_fixes(document: Document, rule_indices: Sequence[int]) -> Iterator[Fix]:
    """Yield the fix for the cycle of the unit rules `rule_indices`, if it has one."""
    grammar = document.grammar
    rules = [grammar.rules[index] for index in rule_indices]
    names = [rule.lhs for rule in rules]
    if len(rules) == 1:
        loop_weight = _compute_self_loop_weight(grammar, names[0])
        if loop_weight < 1:
            requires = EditCapability.DELETE_RULE
            if loop_weight:
                requires |= EditCapability.SET_WEIGHT
            title = f"Delete {quote_rule(document, rule_indices[0])} (same sentences, fewer trees)"
            yield Fix(title, partial(_build_self_loop_edit, name=names[0]), requires=requires)
    elif all(rule.weight is None for rule in rules):
        yield Fix(
            f"Merge {quote_symbols(document, names)} (same sentences, fewer trees)",
            partial(_build_merge_edit, names=names),
            requires=EditCapability.DELETE_RULE | EditCapability.RENAME,
        )


def _compute_self_loop_weight(grammar: Grammar, name: str) -> Fraction:
    return sum_rule_weights(rule for rule in get_rules(grammar, name) if rule.rhs == (name,))


def _build_self_loop_edit(document: Document, name: str) -> GrammarEdit:
    """Delete the self-loops of `name`, and preserve the probability of each sentence.

    A loop of weight p, applied any number of times, multiplies every other rule by 1 / (1 - p).
    """
    grammar = document.grammar
    loop_weight = _compute_self_loop_weight(grammar, name)
    replacements: dict[int, list[Rule]] = {}
    for index in grammar.rule_indices_by_lhs[name]:
        rule = grammar.rules[index]
        if rule.rhs == (name,):
            replacements[index] = []
        elif rule.weight and loop_weight:
            replacements[index] = [rule._replace(weight=rule.weight / (1 - loop_weight))]
    return GrammarEdit(replace=replacements)


def _build_merge_edit(document: Document, names: Sequence[str]) -> GrammarEdit:
    """Merge `names` into one of them, and delete the unit rules between them."""
    grammar = document.grammar
    target = grammar.start if grammar.start in names else names[0]
    unit_rhs_set = {(name,) for name in names}
    unit_rule_indices = [
        index
        for name in names
        for index in grammar.rule_indices_by_lhs[name]
        if grammar.rules[index].rhs in unit_rhs_set
    ]
    return GrammarEdit(
        replace={index: [] for index in unit_rule_indices},
        rename={name: target for name in names if name != target},
    )


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=check_document,
    requires=Requirement.EXACT_DERIVATIONS,
)
