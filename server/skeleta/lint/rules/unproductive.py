"""The `unproductive` rule."""

from collections.abc import Iterable, Iterator, Sequence, Set

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar import Grammar, Rule, Symbol
from skeleta.grammar.analysis.dependencies import compute_referenced_nonterminals, compute_undefined
from skeleta.grammar.analysis.fixpoints import (
    compute_productive,
    compute_productive_with_leaves,
    compute_productive_with_undefined,
)
from skeleta.grammar.cache import get_rules
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.grammar.graph import find_cyclic_sccs, find_sccs
from skeleta.lint.locations import (
    find_rules_using,
    get_definition_span,
    iter_definition_links,
    sort_by_definition,
)
from skeleta.lint.quoting import quote_symbol, quote_symbols
from skeleta.lint.rule import LazyDiagnostics, LintRule
from skeleta.lint.start_symbol import infer_start_symbol
from skeleta.syntax import Document
from skeleta.text.messages import format_count

CODE = "unproductive"

_DOCUMENTATION = """## What it does

Checks for nonterminals that derive no sentence.

Only the cause is reported. In the example that is `List`, and not `S`, which depends on it.

## Why is this bad?

Every rule of the nonterminal leads back to it, so no derivation terminates, and no sentence can use
a rule that contains it. Usually a recursive nonterminal lacks its base case.

## Example

```cfg
S -> 'count' List
List -> List 'and' 'one'
```

## Use instead

```cfg
S -> 'count' List
List -> List 'and' 'one' | 'one'
```

## Fix safety

One fix adds an empty rule, which changes the language. The other deletes every unproductive rule.
Both are unsafe.
"""


def check_document(document: Document) -> Iterable[Diagnostic]:
    unproductive = _find_unproductive_names(document)
    if not unproductive:
        return ()
    cycles = _find_unproductive_cycles(document.grammar, unproductive)
    allows_deletion = (
        unproductive.isdisjoint(document.roots)
        and not document.errors
        and not infer_start_symbol(document)
    )

    def build_diagnostic(cycle: Sequence[str]) -> Diagnostic:
        name, *other_names = cycle
        quoted_names = quote_symbols(document, cycle)
        if other_names:
            message = f"{quoted_names} derive no sentence, as each of their rules needs one of them"
        else:
            message = f"{quoted_names} derives no sentence, as each of its rules needs it again"
        notes = []
        if len(cycles) == 1 and (dependent_count := len(unproductive) - len(cycle)):
            dependents = format_count(dependent_count, "other nonterminal")
            notes.append(f"This also makes {dependents} unproductive.")
        return RULE.build_diagnostic(
            f"{message}: add a rule that ends the recursion",
            get_definition_span(document, name),
            related=iter_definition_links(document, other_names, "is part of the recursion"),
            fixes=_iter_fixes(document, name, allows_deletion),
            notes=notes,
        )

    return LazyDiagnostics(cycles, build_diagnostic)


def _find_unproductive_names(document: Document) -> set[str]:
    """Return the unproductive nonterminals, with undefined and invalid names assumed productive."""
    grammar = document.grammar
    invalid_names = document.names_in_invalid_statements
    unproductive = grammar.rule_indices_by_lhs.keys() - compute_productive_with_undefined(grammar)
    if unproductive & invalid_names:
        leaves = compute_undefined(grammar) | invalid_names
        unproductive -= invalid_names | compute_productive_with_leaves(grammar, leaves)
    return unproductive


def _find_unproductive_cycles(grammar: Grammar, unproductive: Set[str]) -> list[list[str]]:
    """Return the cycles that remain unproductive if all that they depend on becomes productive."""
    references = compute_referenced_nonterminals(grammar)
    graph = {name: references[name] & unproductive for name in unproductive}
    component_ids: dict[Symbol, int] = {
        name: component_id
        for component_id, component in enumerate(find_sccs(graph))
        for name in component
    }
    # Erase each symbol that is outside the strongly connected component of its rule.
    local_rules = []
    for name in graph:
        for rule in get_rules(grammar, name):
            rhs = (
                symbol for symbol in rule.rhs if component_ids.get(symbol) == component_ids[name]
            )
            local_rules.append(Rule(name, tuple(rhs)))
    local_grammar = Grammar(grammar.start, tuple(local_rules))
    productive = compute_productive(local_grammar)
    local_references = compute_referenced_nonterminals(local_grammar)
    local_graph = {name: local_references[name] for name in graph if name not in productive}
    return sort_by_definition(grammar, find_cyclic_sccs(local_graph))


def _iter_fixes(document: Document, name: str, allows_deletion: bool) -> Iterator[Fix]:
    last_index = document.grammar.rule_indices_by_lhs[name][-1]
    last_rule = document.grammar.rules[last_index]
    if last_rule.weight is None:
        edit = GrammarEdit(replace={last_index: [last_rule, Rule(name, ())]})
        yield Fix(f"Add an empty rule for {quote_symbol(document, name)}", edit)
    if allows_deletion:
        title = "Delete all unproductive rules"
        yield Fix(title, _build_deletion_edit, requires=EditCapability.DELETE_RULE)


def _build_deletion_edit(document: Document) -> GrammarEdit:
    rule_indices = find_rules_using(document.grammar, _find_unproductive_names(document))
    return GrammarEdit(replace={index: [] for index in rule_indices})


RULE = LintRule(
    code=CODE, severity=Severity.ERROR, documentation=_DOCUMENTATION, check=check_document
)
