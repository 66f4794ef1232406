"""The `suspicious-start` rule."""

from collections.abc import Iterator

from skeleta.diagnostics import Diagnostic, Fix, Severity
from skeleta.grammar.edit import GrammarEdit
from skeleta.lint.locations import get_definition_span, iter_definition_links
from skeleta.lint.quoting import quote_symbol
from skeleta.lint.rule import LintRule
from skeleta.lint.start_symbol import SUSPICIOUS_START_CODE, infer_start_symbol
from skeleta.syntax import Document

CODE = SUSPICIOUS_START_CODE

_DOCUMENTATION = """## What it does

Checks for an undeclared start symbol where another nonterminal is evidently the intended one.

While this warning is shown, what the intended start symbol uses is not reported as unreachable, and
no fix offers to delete rules.

## Why is this bad?

Without a declaration, the left-hand side of the first rule is the start symbol. In a file that
starts with its lexicon, that is rarely intended. The example has only the sentence "owls".

## Example

```cfg
N -> 'owls'
S -> N V
V -> 'hoot'
```

## Use instead

```cfg
%start S
N -> 'owls'
S -> N V
V -> 'hoot'
```

## Fix safety

One fix declares the inferred start symbol, and the other declares the current one. Both are unsafe,
because only the author knows which is intended.
"""


def check_document(document: Document) -> Iterator[Diagnostic]:
    inferred_start = infer_start_symbol(document)
    if inferred_start is None:
        return
    start = document.grammar.start
    quoted_start = quote_symbol(document, start)
    message = (
        f"The start symbol is {quoted_start} by default, "
        f"but {quote_symbol(document, inferred_start)} looks like the intended one"
    )
    fixes = []
    for name in inferred_start, start:
        if declaration := document.printer.format_start_declaration(name):
            fixes.append(Fix(f"Add `{declaration}`", GrammarEdit(start=name)))
            if name == inferred_start:
                message += f": add `{declaration}`"
    links = iter_definition_links(document, [inferred_start], f"is unreachable from {quoted_start}")
    span = get_definition_span(document, start)
    yield RULE.build_diagnostic(message, span, related=links, fixes=fixes)


RULE = LintRule(
    code=CODE, severity=Severity.WARNING, documentation=_DOCUMENTATION, check=check_document
)
