"""The `undefined-symbol` rule."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial

from skeleta.diagnostics import Diagnostic, Fix, RelatedInformation, Severity
from skeleta.grammar import Terminal
from skeleta.grammar.analysis.dependencies import compute_undefined
from skeleta.grammar.analysis.reachability import compute_reachable_from_start
from skeleta.grammar.edit import EditCapability, GrammarEdit, build_placeholder_rule
from skeleta.grammar.transform.rename import rename_rule
from skeleta.lint.locations import find_rules_using
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import LazyDiagnostics, LintRule
from skeleta.lint.spelling_suggestions import suggest_defined_names
from skeleta.syntax import Document, SymbolKind
from skeleta.text.messages import format_all_count, format_count
from skeleta.text.span import Span

CODE = "undefined-symbol"

_DOCUMENTATION = """## What it does

Checks for nonterminals that are used but have no rule.

Each name is reported once, at its first use, with links to the other uses. Its consequences are not
reported: in the example, `S` is not reported as unproductive, nor `Verb` as unreachable.

## Why is this bad?

An undefined nonterminal derives nothing, so no sentence can use a rule that contains it. NLTK loads
such a grammar without a warning. Usually the name is misspelled, or a terminal lacks its quotes.

## Example

```cfg
S -> Noun Vrb
Noun -> 'owls'
Verb -> 'hoot'
```

## Use instead

```cfg
S -> Noun Verb
Noun -> 'owls'
Verb -> 'hoot'
```

## Fix safety

The fixes change the name to a similar one, turn it into a terminal, or add a placeholder rule for
it. All are unsafe, because they change the language.
"""


def check_document(document: Document) -> Iterable[Diagnostic]:
    grammar = document.grammar
    undefined = _find_undefined_names(document)
    rule_indices_by_name: defaultdict[str, list[int]] = defaultdict(list)
    if (
        document.start_declaration_span
        and grammar.start not in grammar.rule_indices_by_lhs
        and grammar.start not in document.names_in_invalid_statements
    ):
        rule_indices_by_name[grammar.start] = []
    for index in find_rules_using(grammar, undefined):
        for symbol in dict.fromkeys(grammar.rules[index].rhs):
            if isinstance(symbol, str) and symbol in undefined:
                rule_indices_by_name[symbol].append(index)

    def build_diagnostic(name: str) -> Diagnostic:
        return _build_diagnostic(document, name, rule_indices_by_name[name], undefined)

    return LazyDiagnostics(list(rule_indices_by_name), build_diagnostic)


def _find_undefined_names(document: Document) -> frozenset[str]:
    """Return the used names that neither a rule, an invalid statement nor the notation defines."""
    names = compute_undefined(document.grammar) - document.names_in_invalid_statements
    return frozenset(
        name for name in names if document.get_symbol_info(name).kind is not SymbolKind.EXTERNAL
    )


def _build_diagnostic(
    document: Document, name: str, rule_indices: Sequence[int], undefined: Set[str]
) -> Diagnostic:
    # Report the first use that is not suppressed, and link to the uses after it.
    use_spans = _iter_use_spans(document, name, rule_indices)
    span = next(use_spans)
    if document.is_suppressed(CODE, span):
        span = next((use for use in use_spans if not document.is_suppressed(CODE, use)), span)
    quoted_name = quote_symbol(document, name)
    related = (RelatedInformation(use, f"{quoted_name} is also used here") for use in use_spans)

    message = f"Undefined nonterminal {quoted_name}"
    if len(rule_indices) > 1:
        message += f", used in {format_count(len(rule_indices), 'rule')}"
    if suggestion := suggest_defined_names(document.grammar).get(name):
        message += f": did you mean {quote_symbol(document, suggestion)}?"
    elif name.islower():
        terminal = quote_symbol(document, Terminal(name))
        message += f": add a rule for it, or write {terminal} if it is a terminal"
    fixes = _iter_fixes(document, name, suggestion, undefined)
    return RULE.build_diagnostic(message, span, related=related, fixes=fixes)


def _iter_use_spans(document: Document, name: str, rule_indices: Sequence[int]) -> Iterator[Span]:
    if name == document.grammar.start and document.start_declaration_span:
        yield document.start_declaration_span
    for index in rule_indices:
        position = document.grammar.rules[index].rhs.index(name)
        yield document.get_rule_origin(index).symbols[position]


def _iter_fixes(
    document: Document, name: str, suggestion: str | None, undefined: Set[str]
) -> Iterator[Fix]:
    grammar = document.grammar
    quoted_name = quote_symbol(document, name)
    if suggestion:
        quoted_suggestion = quote_symbol(document, suggestion)
        title = f"Change {quoted_name} to {quoted_suggestion}"
        yield Fix(title, GrammarEdit(rename={name: suggestion}))
        if suggestion not in compute_reachable_from_start(grammar) and name != grammar.start:
            title = f"Rename {quoted_suggestion} to {quoted_name}"
            yield Fix(title, GrammarEdit(rename={suggestion: name}))

    placeholder = build_placeholder_rule(grammar, name)
    if document.printer.format_rhs(placeholder.rhs).isidentifier():  # It would name a token.
        placeholder = build_placeholder_rule(grammar, name, "todo")
    add_rule_fix = Fix(f"Add a rule for {quoted_name}", GrammarEdit(append=[placeholder]))
    if name == grammar.start:
        yield add_rule_fix
        return
    title = f"Change {quoted_name} to the terminal {quote_symbol(document, Terminal(name))}"
    terminal_fix = _build_terminal_fix(title, {name})
    yield from (terminal_fix, add_rule_fix) if name.islower() else (add_rule_fix, terminal_fix)
    if len(undefined) > 1:
        title = f"Change {format_all_count(len(undefined))} undefined nonterminals to terminals"
        yield _build_terminal_fix(title, undefined)


def _build_terminal_fix(title: str, names: Set[str]) -> Fix:
    change = partial(_build_terminal_edit, names=names)
    return Fix(title, change, requires=EditCapability.REPLACE_RULE)


def _build_terminal_edit(document: Document, names: Set[str]) -> GrammarEdit:
    """Replace each use of the nonterminals `names` by the terminal with the same text."""
    grammar = document.grammar
    renaming = {name: Terminal(name) for name in names}
    replacements = {
        index: [rename_rule(grammar.rules[index], renaming)]
        for index in find_rules_using(grammar, names)
    }
    return GrammarEdit(replace=replacements)


RULE = LintRule(
    code=CODE, severity=Severity.ERROR, documentation=_DOCUMENTATION, check=check_document
)
