"""A formatter that changes only spaces, tabs and blank lines, and keeps the author's alignment."""

from collections.abc import Iterator, Sequence
from io import StringIO
from itertools import pairwise

from skeleta.syntax.ebnf import ast
from skeleta.syntax.layout import LAYOUT_WHITESPACE
from skeleta.syntax.source_map import OriginKind
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.lines import detect_line_end
from skeleta.text.span import Span

_MAX_BLANK_LINES = 2


def format_definitions(text: str, lines: Sequence[str], tree: ast.SyntaxTree) -> str:
    """Return `text` with one space between items and around operators, and no trailing space.

    Padding around the operator of a definition is retained if it aligns the definition with an
    adjacent one, or if the definition has further lines that may be aligned with the first.
    """
    definitions = [
        node
        for node in tree.statements
        if type(node) is ast.Definition and node.kind is OriginKind.WRITTEN
    ]
    gaps: list[Span] = []
    for index, definition in enumerate(definitions):
        neighbors = [*definitions[max(index - 1, 0) : index], *definitions[index + 1 : index + 2]]
        gaps += _iter_head_gaps(lines, definition, neighbors)
        gaps += _iter_body_gaps(definition)
    edits = [
        Edit(gap, " ")
        for gap in gaps
        if gap.line == gap.end_line
        and not lines[gap.line][gap.column : gap.end_column].strip(LAYOUT_WHITESPACE)
    ]
    verbatim_lines = set(_iter_verbatim_lines(tree))
    line_end = detect_line_end(text)
    new_lines: list[str] = []
    # The line end of a verbatim line can be a character of a literal.
    for index, line in enumerate(StringIO(apply_edits(text, edits), newline="")):
        if index in verbatim_lines:
            new_lines.append(line)
            continue
        content = line.rstrip("\r\n").rstrip(LAYOUT_WHITESPACE)
        if content or any(item != line_end for item in new_lines[-_MAX_BLANK_LINES:]):
            new_lines.append(content + line_end)
    while new_lines and new_lines[-1] == line_end:
        new_lines.pop()
    # Lark allows a form feed only after a line end.
    if (
        new_lines
        and new_lines[0].lstrip(LAYOUT_WHITESPACE)[0].isspace()
        and not lines[0].strip(LAYOUT_WHITESPACE)
    ):
        new_lines.insert(0, line_end)
    return "".join(new_lines)


def _iter_head_gaps(
    lines: Sequence[str], definition: ast.Definition, neighbors: Sequence[ast.Definition]
) -> Iterator[Span]:
    name, operator = definition.name_span, definition.operator_span
    is_multiline = definition.span.line != definition.span.end_line
    is_aligned = any(
        item.operator_span.column == operator.column
        and item.name_span.end != item.operator_span.start
        for item in neighbors
    )
    keeps_padding = is_multiline or is_aligned
    is_colon = lines[operator.line][operator.column : operator.end_column] == ":"
    gaps = [] if is_colon else [Span(*name.end, *operator.start)]
    if (body := definition.alternatives[0].span).start != body.end:
        gaps.append(Span(*operator.end, *body.start))
    return (gap for gap in gaps if not keeps_padding or gap.start == gap.end)


def _iter_body_gaps(definition: ast.Definition) -> Iterator[Span]:
    nodes = list(ast.iter_nodes(definition.alternatives))
    for node in nodes:
        if type(node) is ast.Alternative:
            for left, right in pairwise(node.items):
                yield Span(*left.span.end, *right.span.start)
    groups = [node.alternatives for node in nodes if type(node) is ast.Group]
    for alternatives in (definition.alternatives, *groups):
        for previous, alternative in pairwise(alternatives):
            if separator := alternative.separator:
                if previous.span.start != previous.span.end:
                    yield Span(*previous.span.end, *separator.start)
                if alternative.span.start != alternative.span.end:
                    yield Span(*separator.end, *alternative.span.start)


def _iter_verbatim_lines(tree: ast.SyntaxTree) -> Iterator[int]:
    """Yield the lines that end inside a literal, an action, a declaration or a block comment."""
    spans = [comment.span for comment in tree.comments]
    for statement in tree.statements:
        if type(statement) is not ast.Definition:
            spans.append(statement.span)
        elif statement.kind is OriginKind.WRITTEN:
            for node in ast.iter_nodes(statement.alternatives):
                if type(node) is ast.Alternative:
                    spans += [attachment.span for attachment in node.attachments]
                elif type(node) not in (ast.Group, ast.Repeat):
                    spans.append(node.span)
    for span in spans:
        yield from range(span.line, span.end_line)
