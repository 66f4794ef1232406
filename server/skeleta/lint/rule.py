"""The record that describes a lint rule, and the types that rules use to report diagnostics."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Flag, auto
from itertools import islice
from typing import Any, NamedTuple

from skeleta.budget import Budget
from skeleta.diagnostics import CaptionedTree, Diagnostic, Fix, RelatedInformation, Severity
from skeleta.lint.analysis import Analysis
from skeleta.syntax import Document
from skeleta.text.span import Span

MAX_DIAGNOSTICS_PER_CODE = 100

MAX_EXAMPLE_DIAGNOSTICS = 1_000
"""The limit for codes that report on examples. The author asked for each of those results."""

MAX_UNSUMMARIZED_DIAGNOSTICS = 10
"""The number of diagnostics of one code above which a report summarizes them."""

MAX_RELATED_LOCATIONS = 10


class Requirement(Flag):
    """A property that a document must have for a rule's diagnostics to be sound."""

    NONE = 0
    SUPPORTED_NOTATION = auto()
    """The file is in a notation that can be read."""
    VALID_SYNTAX = auto()
    """The document has rules, and no syntax error."""
    WEIGHTS = auto()
    """The notation allows weights."""
    EXACT_DERIVATIONS = auto()
    """Every derivation of `document.grammar` is valid: it is not a superset of the real grammar."""
    EXACT_PARSING = auto()
    """The derivations are exact, or the grammar has the features that make its parser exact."""


type FastCheck = Callable[[Document], Iterable[Diagnostic]]
"""A check that is fast enough for every keystroke. It yields diagnostics in source order."""


class BudgetedCheck(NamedTuple):
    """A check that runs with the fast checks, but can take seconds on a large grammar.

    Attributes:
        check_document: Like a `FastCheck`. It raises `OutOfBudgetError` if its budget expires.
        question: What it decides, as a noun phrase.
    """

    check_document: Callable[[Document, Budget], Iterable[Diagnostic]]
    question: str


@dataclass(frozen=True)
class SlowCheck[T]:
    """A check that converts each result of `analysis` into diagnostics with `diagnose_result`."""

    analysis: Analysis[T]
    diagnose_result: Callable[[Document, T], Iterable[Diagnostic]]


@dataclass(frozen=True, kw_only=True)
class LintRule:
    """One diagnostic code.

    Attributes:
        code: The name that reports, settings and `ignore` comments use.
        severity: The default severity of its diagnostics.
        documentation: Markdown with the sections "What it does", "Why is this bad?", "Example",
            "Use instead" and "Fix safety". The reference page is generated from it.
        check: Computes the diagnostics.
        requires: The rule is skipped for a document that lacks one of these properties.
        has_safe_fixes: Whether any of its fixes can be safe. Fix-all runs only these rules.
        max_diagnostics: The number of diagnostics that one document shows.
        summary_template: A sentence with the field `count`. If it is set, more than
            `MAX_UNSUMMARIZED_DIAGNOSTICS` diagnostics become one that starts with this sentence.
    """

    code: str
    severity: Severity
    documentation: str
    check: FastCheck | BudgetedCheck | SlowCheck[Any]
    requires: Requirement = Requirement.SUPPORTED_NOTATION
    has_safe_fixes: bool = False
    max_diagnostics: int = MAX_DIAGNOSTICS_PER_CODE
    summary_template: str | None = None

    @property
    def summary(self) -> str:
        """The first paragraph of "What it does", on one line."""
        _heading, summary, _ = self.documentation.split("\n\n", 2)
        return " ".join(summary.split())

    @property
    def details(self) -> str:
        """The documentation that follows `summary`."""
        _heading, _, details = self.documentation.split("\n\n", 2)
        return details

    def is_applicable(self, document: Document) -> bool:
        return self.requires in _find_satisfied_requirements(document)

    def build_diagnostic(
        self,
        message: str,
        span: Span,
        *,
        related: Iterable[RelatedInformation] = (),
        fixes: Iterable[Fix] = (),
        notes: Iterable[str] = (),
        trees: Iterable[CaptionedTree] = (),
        severity: Severity | None = None,
        brief_message: str | None = None,
    ) -> Diagnostic:
        """Return a diagnostic of this rule. Only `MAX_RELATED_LOCATIONS` of `related` are read."""
        return Diagnostic(
            self.code,
            severity or self.severity,
            message,
            span,
            tuple(islice(related, MAX_RELATED_LOCATIONS)),
            tuple(fixes),
            tuple(notes),
            tuple(trees),
            brief_message,
        )


class LazyDiagnostics[T]:
    """One diagnostic for each of `items`. Those beyond a rule's limit are counted but not built."""

    def __init__(self, items: Sequence[T], build_diagnostic: Callable[[T], Diagnostic]) -> None:
        self._items = items
        self._build_diagnostic = build_diagnostic

    def __len__(self) -> int:
        return len(self._items)

    def __iter__(self) -> Iterator[Diagnostic]:
        return map(self._build_diagnostic, self._items)


def _find_satisfied_requirements(document: Document) -> Requirement:
    if document.unsupported_notation:
        return Requirement.NONE
    satisfied = Requirement.SUPPORTED_NOTATION
    if document.grammar.rules and not document.errors:
        satisfied |= Requirement.VALID_SYNTAX
    if document.semantics.allows_weights:
        satisfied |= Requirement.WEIGHTS
    if document.semantics.precision != "superset":
        satisfied |= Requirement.EXACT_DERIVATIONS | Requirement.EXACT_PARSING
    if document.grammar.has_features:
        satisfied |= Requirement.EXACT_PARSING
    return satisfied
