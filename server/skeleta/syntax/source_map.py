"""The locations of a grammar's rules, symbols and comments in its source text."""

from collections.abc import Iterator, Sequence
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from skeleta.grammar import Symbol
from skeleta.text.span import Position, Span


class OccurrenceRole(StrEnum):
    DEFINITION = "definition"
    USE = "use"
    START = "start"
    EXAMPLE = "example"


class Occurrence(NamedTuple):
    """A symbol in the text. The `rule_index` of a definition is its statement's first rule."""

    symbol: Symbol
    span: Span
    role: OccurrenceRole
    rule_index: int | None = None


class OriginKind(Enum):
    """How a rule arises from the text."""

    WRITTEN = auto()
    DESUGARED = auto()
    INSTANTIATED = auto()
    IMPORTED = auto()


class RuleOrigin(NamedTuple):
    """The text from which a rule was read.

    Attributes:
        statement: The statement that contains the rule.
        lhs: The left-hand side.
        body: The alternative, including a weight that is written inside it.
        symbols: One span for each symbol of the right-hand side.
        weight: The weight, if the rule has one.
        kind: How the rule arises from this text.
        attachments: Opaque text that belongs to the rule, such as a semantic action.
    """

    statement: Span
    lhs: Span
    body: Span
    symbols: tuple[Span, ...]
    weight: Span | None = None
    kind: OriginKind = OriginKind.WRITTEN
    attachments: tuple[Span, ...] = ()


class StatementRole(Enum):
    DEFINITION = auto()
    """The statement has a left-hand side, even if a syntax error leaves it without rules."""
    DECLARATION = auto()
    INVALID = auto()


class Statement(NamedTuple):
    """A top-level unit of the text.

    Attributes:
        span: From the first token to the last.
        extent: `span` with its indentation and trailing comment. Extents do not overlap.
        name: The symbol that the statement defines or declares, or "" if it is invalid.
        name_span: The location of `name`, or of the first token of an invalid statement.
        rule_indices: The rules that were read from the statement.
        role: Whether it is a definition, a declaration or invalid.
    """

    span: Span
    extent: Span
    name: str
    name_span: Span
    rule_indices: Sequence[int]
    role: StatementRole


class SymbolKind(Enum):
    NONTERMINAL = auto()
    HELPER = auto()
    """A nonterminal that the notation generates for an operator or a group."""
    EXTERNAL = auto()
    """A nonterminal that is defined outside the text, and so is not undefined."""
    TERMINAL = auto()


class SymbolInfo(NamedTuple):
    kind: SymbolKind
    display_name: str


class Comment(NamedTuple):
    """A comment. `span` starts at `marker`, and `text` is what follows the marker."""

    span: Span
    text: str
    marker: str
    is_own_line: bool


class HighlightKind(Enum):
    WEIGHT = auto()
    COMMENT = auto()


class Highlight(NamedTuple):
    """A token other than a symbol, for syntax highlighting."""

    span: Span
    kind: HighlightKind


class SourceMap(Protocol):
    """Maps between a grammar and its text. Results are in text order, and may be computed lazily.

    A method that takes a span returns what overlaps it or is adjacent to it. The span may extend
    past the end of the text. Symbols in example lines are not the source map's concern.
    """

    @property
    def start_declaration_span(self) -> Span | None:
        """The name in the declaration that selects the start symbol."""

    def get_rule_origins(self, rule_index: int) -> Sequence[RuleOrigin]:
        """Return the origins of a rule: one, or several for a helper rule that is shared."""

    def get_statement_start(self, rule_index: int) -> Position:
        """Return `extent.start` of the rule's statement. Callers use this on every rule."""

    def find_statement(self, position: Position) -> Statement | None:
        """Return the statement whose extent contains `position`. Of two, return the later."""

    def iter_statements(self, start: Position) -> Iterator[Statement]:
        """Yield the statements whose extent starts at or after `start`."""

    def find_rules_in(self, span: Span) -> Sequence[int]:
        """Return the indices of the rules whose body or left-hand side intersects `span`."""

    def find_occurrences(self, symbol: Symbol) -> Sequence[Occurrence]: ...

    def find_occurrences_in(self, span: Span) -> Sequence[Occurrence]: ...

    def get_symbol_info(self, symbol: Symbol) -> SymbolInfo: ...

    def find_comments_in(self, span: Span) -> Sequence[Comment]: ...

    def search_comments(self, substring: str) -> Sequence[Comment]:
        """Return the comments whose text contains `substring`. This runs on each keystroke."""

    def find_highlights_in(self, span: Span) -> Sequence[Highlight]:
        """Return the tokens other than symbols and comments."""
