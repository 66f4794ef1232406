"""Builds the alternatives of one definition from its tokens, without recursion."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from skeleta.diagnostics import Fix
from skeleta.grammar.helpers import Bounds
from skeleta.syntax.ebnf import ast
from skeleta.syntax.source_map import Comment
from skeleta.text.span import Span

_MAX_COUNT_DIGITS = 40


class StatementError(Exception):
    """A syntax error that makes its statement invalid. A parser catches it and continues."""

    def __init__(self, message: str, span: Span, fixes: Iterable[Fix] = ()) -> None:
        super().__init__(message)
        self.diagnostic = ast.make_syntax_error(message, span, fixes)


@dataclass
class OpenGroup:
    """The definition or a group whose closing bracket has not been read.

    Attributes:
        bracket: The opening bracket, or "" for the definition.
        span: The opening bracket, or the operator of the definition.
        separator: The last separator.
        items: The items since then.
    """

    bracket: str
    span: Span
    separator: Span | None = None
    items: list[ast.Expression] = field(default_factory=list)
    alternatives: list[ast.Alternative] = field(default_factory=list)

    def end_alternative(self, next_separator: Span | None = None) -> None:
        """Add an alternative of `items`. An empty literal on its own gives an empty alternative."""
        items = tuple(self.items)
        end = (self.separator or self.span).end
        span = items[0].span.extend_to(items[-1].span) if items else Span(*end, *end)
        if len(items) == 1 and type(items[0]) is ast.Literal and not items[0].text:
            items = ()
        self.alternatives.append(ast.Alternative(items, span, self.separator))
        self.items, self.separator = [], next_separator


class AlternativesBuilder:
    """A stack of open groups. `current` is the innermost."""

    def __init__(self, operator_span: Span) -> None:
        self.current = OpenGroup("", operator_span)
        self._outer_groups: list[OpenGroup] = []

    def open_group(self, bracket: str, span: Span) -> None:
        self._outer_groups.append(self.current)
        self.current = OpenGroup(bracket, span)

    def close_group(self, brackets: str, span: Span) -> ast.Group:
        """Return the group that the second of `brackets` closes at `span`.

        Raises:
            StatementError: The innermost group was not opened by the first of `brackets`.
        """
        group = self.current
        if group.bracket != brackets[0]:
            self.require_closed_groups()
            raise StatementError(f"`{brackets[1]}` has no matching `{brackets[0]}`", span)
        group.end_alternative()
        self.current = self._outer_groups.pop()
        return ast.Group(tuple(group.alternatives), group.span.extend_to(span))

    def apply_suffix(self, suffix: str, minimum: int, maximum: int | None, span: Span) -> None:
        """Replace the last item by its repetition, for the operator `suffix` at `span`."""
        items = self.current.items
        if not items:
            raise StatementError(f"`{suffix}` must follow the item that it repeats", span)
        require_ordered_bounds(minimum, maximum, span)
        items[-1] = ast.Repeat(
            items[-1], minimum, maximum, items[-1].span.extend_to(span), "", suffix
        )

    def require_closed_groups(self) -> None:
        if self.current.bracket:
            raise StatementError(f"`{self.current.bracket}` is not closed", self.current.span)

    def finish_definition(self) -> tuple[ast.Alternative, ...]:
        """Return the alternatives of the definition, or raise for an unclosed group."""
        self.require_closed_groups()
        self.current.end_alternative()
        return tuple(self.current.alternatives)


SUFFIX_BOUNDS: Mapping[str, Bounds] = {"?": (0, 1), "*": (0, None), "+": (1, None)}


def parse_count(digits: str) -> int:
    """Return the value of `digits`, or a smaller one that still exceeds every limit."""
    return int(digits.lstrip("0")[:_MAX_COUNT_DIGITS] or "0")


def require_ordered_bounds(minimum: int, maximum: int | None, span: Span) -> None:
    if maximum is not None and minimum > maximum:
        message = f"the minimum count, {minimum:,}, exceeds the maximum, {maximum:,}"
        raise StatementError(message, span)


def make_line_comment(text: str, span: Span, lines: Sequence[str]) -> Comment:
    """Return the comment whose `text`, at `span` of `lines`, starts with a one-character marker."""
    return Comment(span, text[1:], text[0], not lines[span.line][: span.column].strip())


def score_syntax_tree(parse: Callable[[str], ast.SyntaxTree], text: str) -> float:
    """Return the fraction of the statements of `text` that `parse` reads as definitions."""
    statements = parse(text).statements
    invalid_count = sum(type(statement) is ast.InvalidStatement for statement in statements)
    return 1 - invalid_count / len(statements) if statements else 0.0
