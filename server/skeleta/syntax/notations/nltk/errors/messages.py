"""Syntax errors for invalid statements and weights. Each names the most likely cause."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.syntax.notations.nltk.errors.unsupported_notations import (
    UnsupportedNotation,
    identify_unsupported_notation,
)
from skeleta.syntax.notations.nltk.parser.lexer import SourceToken, TokenKind
from skeleta.syntax.notations.nltk.parser.statement import StatementTokens
from skeleta.text.edit import Edit
from skeleta.text.messages import format_source_text
from skeleta.text.span import Position, Span

_MISTYPED_ARROW = re.compile(r"\s*[\w/^<>-]+?\s*(- +>|-+(?=\s)|[–—>=:]|<-|~>)(?=\s|$)")
_MAX_ARROW_COLUMN = 200
_MERGE_CONFLICT_MARKER = re.compile(r"(?:<{7}|={7}|>{7})(?!\S)")
_START_DIRECTIVE = re.compile(r"%\s*start\b", re.IGNORECASE)
_LIST_MARKER = re.compile(r"\(?\d+[.):]|[-*•]")


class SyntaxDiagnostic(NamedTuple):
    """A syntax error.

    Attributes:
        edits: The edits of the fix, if there is one.
        fix_title: The title of the fix.
        unsupported_notation: A notation in which the line would be valid.
    """

    span: Span
    message: str
    edits: tuple[Edit, ...] = ()
    fix_title: str = ""
    unsupported_notation: UnsupportedNotation | None = None

    def attach_fix(self, title: str, text: str, span: Span | None = None) -> SyntaxDiagnostic:
        """Return the error with a fix that replaces `span`, by default its own, with `text`."""
        return self._replace(edits=(Edit(span or self.span, text),), fix_title=title)


def make_empty_span(position: Position) -> Span:
    """Return the span of an insertion at `position`."""
    return Span(*position, *position)


def diagnose_shared_weight(weight: SourceToken) -> SyntaxDiagnostic:
    """Return the error for a leading `weight` on a statement with several alternatives."""
    message = "this weight precedes several alternatives: give each its own line and weight"
    return SyntaxDiagnostic(weight.span, message)


def diagnose_second_weight(first: SourceToken, second: SourceToken) -> SyntaxDiagnostic:
    """Return the error for an alternative with the weights `first` and `second`."""
    first_text = format_source_text(first.text)
    message = f"this alternative already has the weight {first_text}: is a `|` missing?"
    error = SyntaxDiagnostic(second.span, message)
    return error.attach_fix("Insert `|`", " |", make_empty_span(first.span.end))


def diagnose_invalid_statement(syntax: StatementTokens, first_line: str) -> SyntaxDiagnostic:
    """Return the error for a statement that is neither a rule nor a directive."""
    error = _find_cause(syntax.tokens or syntax.trivia, first_line)
    return error._replace(unsupported_notation=identify_unsupported_notation(syntax.tokens))


def _find_cause(tokens: Sequence[SourceToken], line: str) -> SyntaxDiagnostic:
    first = tokens[0]
    line_tokens = [token for token in tokens if token.span.end_line == first.span.line] or [first]
    span = first.span.extend_to(line_tokens[-1].span)
    kinds = [token.kind for token in tokens]
    if _START_DIRECTIVE.match(line.lstrip()):
        return SyntaxDiagnostic(
            span, "write the start symbol as `%start S`, with one unquoted name"
        )
    if _MERGE_CONFLICT_MARKER.match(line):
        message = "this is a git merge conflict marker: keep one version, and delete the markers"
        return SyntaxDiagnostic(span, message)
    if first.text.startswith("%") and TokenKind.ARROW not in kinds:
        message = "the only directive is `%start`, and a comment starts with `#`"
        return _diagnose_comment_marker(span, message)
    if first.kind in (TokenKind.BAR, TokenKind.ARROW):
        message = f"{format_source_text(first.text)} needs a left-hand side before it"
        return SyntaxDiagnostic(first.span, message)
    if TokenKind.ARROW in kinds:
        return _diagnose_lhs(tokens[: kinds.index(TokenKind.ARROW)])
    return _diagnose_missing_arrow(first, span, line)


def _diagnose_comment_marker(span: Span, message: str) -> SyntaxDiagnostic:
    error = SyntaxDiagnostic(span, message)
    return error.attach_fix("Make the line a comment", "# ", make_empty_span(span.start))


def _diagnose_missing_arrow(first: SourceToken, span: Span, line: str) -> SyntaxDiagnostic:
    if match := _MISTYPED_ARROW.match(line[:_MAX_ARROW_COLUMN]):
        start, end = match.span(1)
        message = f"{format_source_text(match[1])} is not an arrow: write `->`"
        arrow = "->" if line[start - 1].isspace() else " ->"
        return SyntaxDiagnostic(Span(0, start, 0, end), message).attach_fix("Write `->`", arrow)
    if first.text.startswith((";", "!", "*", "/*")):
        message = f"a comment starts with `#`, not {format_source_text(first.text[:2])}"
        return _diagnose_comment_marker(span, message)
    if first.kind in (TokenKind.STRING, TokenKind.WEIGHT):
        advice = "to continue the rule above, start it with `|`, or end the line above with `\\`"
    else:
        example = format_source_text(f"{first.text} -> …")
        advice = f"write a rule as {example}, or start a comment with `#`"
    return SyntaxDiagnostic(span, f"this line has no arrow: {advice}")


def _diagnose_lhs(tokens: Sequence[SourceToken]) -> SyntaxDiagnostic:
    """Return the error for the `tokens` before the arrow, which are not one valid name."""
    first = tokens[0]
    span = first.span.extend_to(tokens[-1].span)
    lhs = format_source_text(" ".join(token.text for token in tokens))
    if len(tokens) == 1 and first.text[0] in "'\"":
        message = f"the left-hand side {lhs} is quoted, and only a nonterminal can have rules"
        error = SyntaxDiagnostic(span, message)
        return error.attach_fix("Remove the quotes", first.text.strip("'\""))
    if len(tokens) == 1:
        return SyntaxDiagnostic(span, f"{lhs} is not a valid name: use letters, digits and `_`")
    if len(tokens) == 2 and _LIST_MARKER.fullmatch(first.text):
        marker = format_source_text(first.text)
        message = f"a rule starts with its left-hand side, not with {marker}"
        marker_span = Span(*first.span.start, *tokens[1].span.start)
        return SyntaxDiagnostic(first.span, message).attach_fix(f"Remove {marker}", "", marker_span)
    return SyntaxDiagnostic(
        span,
        f"the left-hand side {lhs} has {len(tokens):,} symbols, and a context-free rule has one:"
        " join the words of a name with `_`",
    )
