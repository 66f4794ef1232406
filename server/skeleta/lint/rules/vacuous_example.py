"""The `vacuous-example` rule."""

from collections.abc import Iterable, Iterator

from skeleta.diagnostics import Diagnostic, Severity
from skeleta.lint.example_fixes import iter_correction_fixes
from skeleta.lint.examples import EXAMPLE_ANALYSIS, ExampleResult
from skeleta.lint.rule import MAX_EXAMPLE_DIAGNOSTICS, LintRule, Requirement, SlowCheck
from skeleta.syntax import Document, Example
from skeleta.text.messages import format_list, format_token_span
lazy from skeleta.parsing.recovery.diagnosis import ParseFailure

CODE = "vacuous-example"

_DOCUMENTATION = """## What it does

Checks for examples that must not parse, and that contain a word which the grammar lacks.

## Why is this bad?

The unknown word alone makes the parser reject the sentence, whatever the rules are. The example
passes without testing them, and would still pass if they were wrong. Usually a word is capitalized
or misspelled, or has punctuation attached.

If the example is meant to test that a word is not in the grammar, suppress the warning.

## Example

```cfg
#> 0 : The owls hoots.
S -> 'the' 'owls' 'hoot' | 'the' 'owl' 'hoots'
```

## Use instead

```cfg
#> 0 : the owls hoots
S -> 'the' 'owls' 'hoot' | 'the' 'owl' 'hoots'
```

## Fix safety

The fixes replace an unknown word by a similar word of the grammar. They are unsafe, because they
change what the example tests.
"""


def diagnose_result(document: Document, results: Iterable[ExampleResult]) -> Iterator[Diagnostic]:
    for example, passed, _, report in results:
        if passed and report and report.failure and report.failure.unknown_words:
            yield _build_diagnostic(document, example, report.failure)


def _build_diagnostic(document: Document, example: Example, failure: ParseFailure) -> Diagnostic:
    unknown_words = failure.unknown_words
    quoted_words = format_list(format_token_span([word]) for word in unknown_words)
    return RULE.build_diagnostic(
        f"This example tests no rule: it is rejected because the grammar lacks {quoted_words}",
        example.word_spans[example.words.index(unknown_words[0])],
        fixes=iter_correction_fixes(document, example, failure),
    )


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=SlowCheck(EXAMPLE_ANALYSIS, diagnose_result),
    # A statement with a syntax error may contain the word.
    requires=Requirement.VALID_SYNTAX,
    max_diagnostics=MAX_EXAMPLE_DIAGNOSTICS,
)
