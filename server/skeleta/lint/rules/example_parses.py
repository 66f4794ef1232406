"""The `example-parses` rule."""

from collections.abc import Iterable, Iterator

from skeleta.diagnostics import Diagnostic, Severity
from skeleta.lint.examples import EXAMPLE_ANALYSIS, ExampleResult
from skeleta.lint.rule import MAX_EXAMPLE_DIAGNOSTICS, LintRule, SlowCheck
from skeleta.syntax import Document
lazy from skeleta.render import format_parse_headline, format_parse_summary

CODE = "example-parses"

_DOCUMENTATION = """## What it does

Reports the examples that have several trees or a probability, and those that were not decided.

The message gives the number of trees. In a weighted grammar it adds the total probability of the
sentence, and the probability and share of each of the best trees. Otherwise it describes the main
difference between the trees. Hover over the example to see them. In VS Code the probability of
each tree is above its picture instead of in the message.

## Why is this bad?

It is not an error, but several trees can be an unintended ambiguity.

An example that could not be parsed within the time budget or a size limit has neither passed nor
failed. `skeleta check` then exits with status 3, unless it found an error.

## Example

```cfg
#> x x x
S -> S S | 'x'
```

## Use instead

If the sentence should have only one tree:

```cfg
#> x x x
S -> S 'x' | 'x'
```

## Fix safety

There is no fix.
"""


def diagnose_result(document: Document, results: Iterable[ExampleResult]) -> Iterator[Diagnostic]:
    is_weighted = document.grammar.is_weighted
    min_tree_count = 1 if is_weighted else 2
    for example, passed, summary, report in results:
        if passed is None and not document.errors:
            yield RULE.build_diagnostic(f"This example is {summary}", example.span)
        elif report and report.count >= min_tree_count:
            message = f"This sentence has {format_parse_summary(report)}"
            if report.choices and not is_weighted:
                message += f": {report.choices[0]}"
            brief_message = f"This sentence has {format_parse_headline(report)}"
            yield RULE.build_diagnostic(
                message, example.span, brief_message=brief_message if is_weighted else None
            )


RULE = LintRule(
    code=CODE,
    severity=Severity.INFORMATION,
    documentation=_DOCUMENTATION,
    check=SlowCheck(EXAMPLE_ANALYSIS, diagnose_result),
    max_diagnostics=MAX_EXAMPLE_DIAGNOSTICS,
)
