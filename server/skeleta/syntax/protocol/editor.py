"""What a notation implements to print symbols and to write changes into its text."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

from skeleta.grammar import Rule, Symbol
from skeleta.grammar.edit import EditCapability, GrammarEdit
from skeleta.text.edit import Edit
from skeleta.text.span import Position, Span


class Printer(Protocol):
    """Formats symbols and rules in the notation. Only methods that say so raise."""

    @property
    def alternative_separator(self) -> str:
        """The operator between the alternatives of a definition."""

    @property
    def comment_marker(self) -> str:
        """The marker of the line comments that contain examples and directives."""

    def format_symbol(self, symbol: Symbol) -> str:
        """Return `symbol` for a message."""

    def format_rhs(self, rhs: Sequence[Symbol]) -> str:
        """Return a right-hand side for a message. An empty one is visible."""

    def format_rule(self, rule: Rule, weighted: bool = False) -> str:
        """Return `rule` for a message, with its weight if it has one and `weighted` is true."""

    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        """Return `symbol` as it must be typed in this text, a terminal preferably in `quote`.

        Raises:
            UnsupportedEditError: The notation has no spelling for `symbol`.
        """

    def format_comment(self, text: str) -> str:
        """Return a line comment that contains `text`."""

    def format_start_declaration(self, name: str) -> str | None:
        """Return the statement that makes `name` the start symbol, if the notation has one."""

    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        """Return the symbol that a user typed as `text`, of the same kind as `like`.

        Raises:
            UnsupportedEditError: `text` is not a valid symbol.
        """


class Editor(Protocol):
    """Writes changes into the text. `skeleta.editing` updates directives and verifies results."""

    @property
    def capabilities(self) -> EditCapability: ...

    def iter_candidate_edits(self, edit: GrammarEdit) -> Iterator[list[Edit]]:
        """Yield ways to write `edit`, least invasive first, preserving every comment.

        The caller takes the first candidate whose text reads back as the edited grammar.

        Raises:
            UnsupportedEditError: `edit` cannot be written. Raising after the last candidate gives
                the user a more specific reason than the caller's.
        """

    def format_text(self) -> str:
        """Return the text with normalized layout. The text has no syntax error."""


@runtime_checkable
class FeatureRenamer(Protocol):
    """A `ParsedGrammar` whose features, values and variables can be renamed."""

    def find_feature_name(self, position: Position) -> Span | None:
        """Return the span of the feature, value or variable at `position`."""

    def compute_feature_rename_edits(self, position: Position, new_name: str) -> list[Edit]:
        """Return the edits that rename it.

        Raises:
            UnsupportedEditError: `new_name` is invalid or already in use.
        """
