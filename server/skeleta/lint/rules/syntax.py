"""The `syntax` rule, which reports the errors of the notation's parser."""

from collections.abc import Iterable

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Severity
from skeleta.lint.rule import LintRule, Requirement
from skeleta.syntax import Document

CODE = SYNTAX_ERROR_CODE

_DOCUMENTATION = r"""## What it does

Checks for statements that cannot be parsed.

The other statements are still read and checked. The names in an invalid statement count as both
defined and used, so one mistake gives one diagnostic. A file in an unsupported notation, such as
ISO EBNF, yacc or ANTLR, gets one diagnostic that names the notation, and no other.

## Why is this bad?

The grammar lacks the rules of that statement. While a file has a syntax error, no refactoring or
safe fix is applied to it, and it is never reported as minimal, unambiguous or equivalent to
another.

## Example

Quoted terminals have no escape sequences:

```cfg
S -> 'six' 'o\'clock'
```

## Use instead

```cfg
S -> 'six' "o'clock"
```

## Fix safety

Where the intent is clear, a fix corrects the statement. It is unsafe, because it infers the intent.
"""


def check_document(document: Document) -> Iterable[Diagnostic]:
    return document.errors


RULE = LintRule(
    code=CODE,
    severity=Severity.ERROR,
    documentation=_DOCUMENTATION,
    check=check_document,
    requires=Requirement.NONE,
)
