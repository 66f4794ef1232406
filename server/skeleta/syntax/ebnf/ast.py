"""The abstract syntax tree of a grammar with operators. Spans refer to the notation's text."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Fix, Severity
from skeleta.grammar import Terminal
from skeleta.grammar.characters import Ranges
from skeleta.syntax.source_map import Comment, Occurrence, OriginKind, StatementRole
from skeleta.text.span import Span


class Reference(NamedTuple):
    """A nonterminal. `occurrences` replaces its occurrence, as for the instance of a template."""

    name: str
    span: Span
    occurrences: tuple[Occurrence, ...] | None = None


class Token(NamedTuple):
    """One terminal, whose text the grammar does not analyze. `occurrences` is as in `Reference`."""

    terminal: Terminal
    span: Span
    occurrences: tuple[Occurrence, ...] | None = None


class Literal(NamedTuple):
    """The characters of `text` in order, written as `source`. Case folding is that of ASCII."""

    text: str
    source: str
    span: Span
    ignores_case: bool = False


class CharacterClass(NamedTuple):
    """One character of the non-empty `ranges`, written as `source`."""

    ranges: Ranges
    source: str
    span: Span


class Action(NamedTuple):
    """A semantic action in the middle of a rule. `name` is unique in the tree."""

    name: str
    span: Span


class Repeat(NamedTuple):
    """From `minimum` to `maximum` copies of `item`. A `maximum` of None is unbounded.

    `prefix` and `suffix` are the operator. If both are set, they are brackets around `item`.
    """

    item: Expression
    minimum: int
    maximum: int | None
    span: Span
    prefix: str = ""
    suffix: str = ""


class Group(NamedTuple):
    alternatives: tuple[Alternative, ...]
    span: Span
    brackets: str = "()"


type Expression = Reference | Token | Literal | CharacterClass | Action | Repeat | Group


class Attachment(NamedTuple):
    """Opaque text at the end of an alternative: an action, an alias or a precedence."""

    text: str
    span: Span
    occurrences: tuple[Occurrence, ...] = ()


class Alternative(NamedTuple):
    """A sequence of items.

    Attributes:
        span: The items and attachments. Without any, it is empty or covers a mark like `%empty`.
        separator: The separator before the alternative.
    """

    items: tuple[Expression, ...]
    span: Span
    separator: Span | None = None
    attachments: tuple[Attachment, ...] = ()


class Definition(NamedTuple):
    """A statement that adds alternatives to `name`.

    Unless `kind` is `WRITTEN`, it contributes rules only, and no statement or occurrence.
    """

    name: str
    name_span: Span
    operator_span: Span
    alternatives: tuple[Alternative, ...]
    span: Span
    kind: OriginKind = OriginKind.WRITTEN


class Declaration(NamedTuple):
    """A statement without rules, such as an import. A rename changes its `occurrences`."""

    name: str
    name_span: Span
    span: Span
    occurrences: tuple[Occurrence, ...] = ()
    role: StatementRole = StatementRole.DECLARATION


class InvalidStatement(NamedTuple):
    """A statement with a syntax error. `name` is its left-hand side, if that could be read."""

    span: Span
    names: frozenset[str]
    name: str = ""
    name_span: Span | None = None


type StatementNode = Definition | Declaration | InvalidStatement


class SyntaxTree(NamedTuple):
    """A parsed text.

    Attributes:
        statements: Those that are written in the text are in text order.
        start: The start symbol.
        start_span: The name in the declaration of the start symbol.
        external_names: The nonterminals that have no rule here and are not undefined.
    """

    statements: Sequence[StatementNode]
    comments: Sequence[Comment]
    errors: Sequence[Diagnostic]
    start: str
    start_span: Span | None = None
    external_names: frozenset[str] = frozenset()


def make_syntax_error(message: str, span: Span, fixes: Iterable[Fix] = ()) -> Diagnostic:
    return Diagnostic(SYNTAX_ERROR_CODE, Severity.ERROR, message, span, fixes=tuple(fixes))


def iter_nodes(alternatives: Sequence[Alternative]) -> Iterator[Alternative | Expression]:
    """Yield `alternatives` and all nodes inside them, in preorder."""
    stack: list[Alternative | Expression] = list(reversed(alternatives))
    while stack:
        node = stack.pop()
        yield node
        if type(node) is Alternative:
            stack += reversed(node.items)
        elif type(node) is Group:
            stack += reversed(node.alternatives)
        elif type(node) is Repeat:
            stack.append(node.item)
