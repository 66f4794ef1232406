"""The `unreachable` rule."""

from collections.abc import Iterable, Iterator
from functools import partial

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar.analysis.reachability import compute_reachable
from skeleta.grammar.analysis.unreachable import UnreachableComponent, find_unreachable_components
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.lint.locations import get_definition_span, iter_definition_links
from skeleta.lint.quoting import quote_symbol, quote_symbols
from skeleta.lint.rule import LazyDiagnostics, LintRule
from skeleta.lint.spelling_suggestions import find_similar_reachable_name
from skeleta.lint.start_symbol import find_assumed_roots, infer_start_symbol
from skeleta.syntax import Document, SymbolKind

CODE = "unreachable"

_DOCUMENTATION = """## What it does

Checks for nonterminals that no derivation from the start symbol can use.

Only the cause is reported. In the example that is `PP`, and not `P`, which `PP` uses. The start
symbol of an example, as in `#PP> at night`, counts as reachable.

## Why is this bad?

Their rules have no effect. Often a rule that should use the nonterminal is missing, or its name is
misspelled on the left-hand side of a rule.

## Example

```cfg
S -> 'owls' 'hoot'
PP -> P 'night'
P -> 'at'
```

## Use instead

```cfg
S -> 'owls' 'hoot' | 'owls' 'hoot' PP
PP -> P 'night'
P -> 'at'
```

## Fix safety

The fixes change the name to a similar one, or delete the rules. Both are unsafe. Deletion keeps
each nonterminal for which this code is suppressed, and everything that it uses.
"""


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    if grammar.start not in grammar.rule_indices_by_lhs:
        return ()
    inferred_start = infer_start_symbol(document)
    start = inferred_start or grammar.start
    components = find_unreachable_components(grammar, [*find_assumed_roots(document), start])
    allows_deletion = not inferred_start and not document.errors

    def build_diagnostic(component: UnreachableComponent) -> Diagnostic:
        quoted_root = quote_symbol(document, component.root)
        dependents = [
            name
            for name in component.dependents
            if document.get_symbol_info(name).kind is not SymbolKind.HELPER
        ]
        message = f"{quoted_root} is unreachable from {quote_symbol(document, start)}"
        if dependents:
            message += f", and so is what it uses: {quote_symbols(document, dependents)}"
        fixes = []
        if suggestion := find_similar_reachable_name(grammar, component.root):
            title = f"Change {quoted_root} to {quote_symbol(document, suggestion)}"
            fixes.append(Fix(title, GrammarEdit(rename={component.root: suggestion})))
        if allows_deletion:
            fixes += _iter_deletion_fixes(document, component.root, len(components))
        return RULE.build_diagnostic(
            message,
            get_definition_span(document, component.root),
            related=iter_definition_links(document, dependents, "is also unreachable"),
            fixes=fixes,
        )

    return LazyDiagnostics(components, build_diagnostic)


def _iter_deletion_fixes(document: Document, root: str, component_count: int) -> Iterator[Fix]:
    yield Fix(
        f"Delete {quote_symbol(document, root)} and what only it uses",
        partial(_build_deletion_edit, only_root=root),
        requires=EditCapability.DELETE_RULE,
    )
    if component_count > 1:
        title = "Delete all unreachable rules"
        yield Fix(title, _build_deletion_edit, requires=EditCapability.DELETE_RULE)


def _build_deletion_edit(document: Document, only_root: str | None = None) -> GrammarEdit:
    """Delete the component of `only_root`, or all of them, except what a retained name uses."""
    grammar = document.grammar
    roots = find_assumed_roots(document)
    retained_names = list(roots)
    retained_names += [grammar.rules[index].lhs for index in document.find_suppressed_rules(CODE)]
    if only_root is not None:
        components = find_unreachable_components(grammar, roots)
        retained_names += [root for root, _ in components if root != only_root]
    reachable = compute_reachable(grammar, retained_names)
    rule_indices = (index for index, rule in enumerate(grammar.rules) if rule.lhs not in reachable)
    return GrammarEdit(replace={index: [] for index in rule_indices})


RULE = LintRule(
    code=CODE, severity=Severity.WARNING, documentation=_DOCUMENTATION, check=check_document
)
