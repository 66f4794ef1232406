"""What a notation reports about the text that can be typed at a cursor."""

from enum import Enum, auto
from typing import NamedTuple

from skeleta.text.span import Span
lazy from skeleta.syntax.directives.examples import Example


class CompletionKind(Enum):
    NONTERMINAL = auto()
    TERMINAL = auto()
    SYMBOL = auto()
    """A nonterminal or a terminal."""
    FEATURE = auto()
    FEATURE_VALUE = auto()
    DIAGNOSTIC_CODE = auto()
    SENTENCE = auto()


class CompletionContext(NamedTuple):
    """What can be typed at a cursor.

    Attributes:
        kind: The kind of item to offer.
        span: The text that an item replaces.
        prefix: The typed text that items must match, without its opening quote or bracket.
        quote: The opening quote of a terminal, for `Printer.format_source_symbol`.
        example: The example line, if `kind` is `SENTENCE`.
        preceding_words: The tokens of `example` before the cursor.
        allows_statement: Whether a statement can start at `span.start`, so that snippets apply.
        labels: The items, best first, if `kind` is `FEATURE` or `FEATURE_VALUE`.
    """

    kind: CompletionKind
    span: Span
    prefix: str
    quote: str = ""
    example: Example | None = None
    preceding_words: tuple[str, ...] = ()
    allows_statement: bool = False
    labels: tuple[str, ...] = ()


class Snippet(NamedTuple):
    """A statement template. `body` is in the snippet syntax of the Language Server Protocol."""

    prefix: str
    description: str
    body: str
