"""The `terminal-collision` rule, and the analysis that finds terminals with a common text."""

from collections.abc import Iterator, Sequence, Set
from contextlib import suppress

from skeleta.budget import Budget
from skeleta.diagnostics import Diagnostic, RelatedInformation, Severity
from skeleta.errors import LimitError
from skeleta.lint.analysis import Analysis
from skeleta.lint.rule import LintRule, Requirement, SlowCheck
from skeleta.syntax import Document
from skeleta.text.messages import format_source_text
lazy from skeleta.conflicts.terminals import find_terminal_collisions
lazy from skeleta.syntax.parser_generator import TerminalLexer, TerminalOverlap
lazy from skeleta.workspace.settings import Settings

CODE = "terminal-collision"

_DOCUMENTATION = """## What it does

Checks for two Lark terminals of equal priority that match the same text where both are allowed.

Both are allowed if one LALR(1) state has an action on each, or if one of them is ignored. A string
does not collide with a regular expression, because Lark prefers the string. The text in the message
is verified. The search for it is bounded, so a collision of very large patterns can be missed.

## Why is this bad?

The LALR lexer selects one by the lengths of their patterns, so the other never matches that text
there. The Earley parser tries both, which can make the text ambiguous.

## Example

```lark
start: NAME | HEX
NAME: /[a-z]+/
HEX: /[0-9a-f]+/
```

## Use instead

```lark
start: NAME | HEX
NAME: /[a-z]+/
HEX: /0x[0-9a-f]+/
```

## Fix safety

There is no fix. Make the patterns disjoint, or give one a priority, as in `HEX.2:`.
"""


def _iter_results(document: Document, budget: Budget) -> Iterator[Sequence[TerminalOverlap]]:
    with suppress(LimitError):  # Without a result, `check` reports the question as undecided.
        yield find_terminal_collisions(document, budget)


def _is_enabled(document: Document, _settings: Settings) -> bool:
    is_token_level = document.semantics.precision == "token_level"
    return is_token_level and isinstance(document.semantics, TerminalLexer)


def _describe_undecided(_overlaps: Sequence[TerminalOverlap], _reported_codes: Set[str]) -> None:
    """Return nothing: a result covers every pair of terminals."""


COLLISION_ANALYSIS: Analysis[Sequence[TerminalOverlap]] = Analysis(
    name="terminal-collisions",
    progress_title="Comparing terminals",
    question="whether terminals collide",
    budget_share=0.5,
    iter_results=_iter_results,
    is_enabled=_is_enabled,
    describe_undecided=_describe_undecided,
)


def diagnose_result(
    _document: Document, overlaps: Sequence[TerminalOverlap]
) -> Iterator[Diagnostic]:
    for text, words, (first_span, second_span) in overlaps:
        first, second = map(format_source_text, words)
        yield RULE.build_diagnostic(
            f"{second} and {first} both match {format_source_text(text)} where both are allowed, "
            "and have the same priority",
            second_span,
            related=[RelatedInformation(first_span, f"{first} is defined here")],
        )


RULE = LintRule(
    code=CODE,
    severity=Severity.WARNING,
    documentation=_DOCUMENTATION,
    check=SlowCheck(COLLISION_ANALYSIS, diagnose_result),
    requires=Requirement.VALID_SYNTAX,
)
