"""Diagnostics and their fixes. Every value is picklable, so that a worker process can return it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

from skeleta.grammar import Tree
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.text.edit import Edit
from skeleta.text.span import Span

SYNTAX_ERROR_CODE = "syntax"

type ChangeBuilder = Callable[[Any], GrammarEdit | Sequence[Edit]]
"""Computes a fix from the diagnosed `skeleta.syntax.Document`, which is defined in a higher layer.

It is a module-level function or a `functools.partial` of one, and may raise `SkeletaError`.
"""


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFORMATION = "information"


class Fix(NamedTuple):
    """A change that the user can select. `skeleta.editing.apply_fix` computes its text edits.

    Attributes:
        title: The description that the editor shows.
        change: The edit, or a function that computes it when the fix is selected.
        safe: Whether the fix preserves every symbol, rule, comment, tree and probability, apart
            from merging duplicate rules.
        requires: The capabilities that `change` needs, if it is a function.
    """

    title: str
    change: GrammarEdit | ChangeBuilder
    safe: bool = False
    requires: EditCapability = EditCapability.NONE

    @classmethod
    def from_edits(cls, title: str, edits: Sequence[Edit], safe: bool = False) -> Fix:
        """Return a fix that applies the constant text `edits`."""
        return cls(title, _ConstantEdits(tuple(edits)), safe)

    def __repr__(self) -> str:
        return f"Fix(title={self.title!r}, safe={self.safe})"


@dataclass(frozen=True)
class _ConstantEdits:
    """A `ChangeBuilder` that compares by value, unlike a `functools.partial`."""

    edits: tuple[Edit, ...]

    def __call__(self, _document: object) -> Sequence[Edit]:
        return self.edits


class RelatedInformation(NamedTuple):
    """A secondary location of a diagnostic."""

    span: Span
    message: str


class CaptionedTree(NamedTuple):
    """A parse tree that illustrates a diagnostic, with a plain-text caption."""

    caption: str
    tree: Tree


@dataclass(frozen=True, slots=True, repr=False)
class Diagnostic:
    """An error, warning or note about a span of a grammar file.

    Attributes:
        code: The name of the check, such as `undefined-symbol`.
        severity: `error`, `warning` or `information`.
        message: Plain text, with the user's symbols in backticks.
        span: The primary location. Lines and columns count from 0.
        related: Secondary locations.
        fixes: The available fixes, preferred first.
        notes: Further explanation in the format of `message`, for the hover and the text report.
        trees: Parse trees for the hover and the text report.
        brief_message: Replaces `message` in an editor whose hover states the rest right below it.
    """

    code: str
    severity: Severity
    message: str
    span: Span
    related: tuple[RelatedInformation, ...] = ()
    fixes: tuple[Fix, ...] = ()
    notes: tuple[str, ...] = ()
    trees: tuple[CaptionedTree, ...] = ()
    brief_message: str | None = None

    def __str__(self) -> str:
        """Return `line:column: severity[code]: message`, with the line and column from 1."""
        position = f"{self.span.line + 1}:{self.span.column + 1}"
        return f"{position}: {self.severity}[{self.code}]: {self.message}"

    def __repr__(self) -> str:
        return f"<Diagnostic {self}>"


class RuleInfo(NamedTuple):
    """A diagnostic code that a notation defines.

    Attributes:
        documentation: Its Markdown page.
        affects_reading: Whether its warnings mean that the text may be misread. Every command
            prints those, no fix is safe while there is one, and a rename must not introduce one.
    """

    code: str
    severity: Severity
    documentation: str
    affects_reading: bool = True
