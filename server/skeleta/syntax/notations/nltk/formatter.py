"""The formatter. It changes only spaces, tabs and blank lines."""

from collections.abc import Iterator, Sequence
from itertools import starmap

from skeleta.syntax.layout import LAYOUT_WHITESPACE
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import (
    SourceToken,
    StatementKind,
    TokenKind,
    tokenize_line,
)
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement
from skeleta.syntax.notations.nltk.parser.statement import NO_STATEMENT
from skeleta.text.lines import detect_line_end

_MAX_BLANK_LINES = 2
_CONTEXT_DEPENDENT_KINDS = (TokenKind.NUMBER, TokenKind.SEMICOLON, TokenKind.COMMENT)


def format_text(parse_state: NltkParse) -> str:
    """Return the text with one space between tokens and continuation lines under the arrow."""
    lines: list[str] = []
    for line in _iter_formatted_lines(parse_state):
        if line or any(lines[-_MAX_BLANK_LINES:]):
            lines.append(line)
    while lines and not lines[-1]:
        lines.pop()
    # NLTK ignores a lone backslash on the last line only if no line end follows it.
    if parse_state.lines[-1].strip() != "\\":
        lines.append("")
    return detect_line_end(parse_state.text).join(lines)


def _iter_formatted_lines(parse_state: NltkParse) -> Iterator[str]:
    """Yield one line for each old line.

    The lexer skips all Unicode whitespace, but only spaces and tabs may be removed. So a statement
    with other whitespace between its tokens is unchanged.
    """
    statement_end = 0
    for index, scanned in enumerate(parse_state.statements):
        line = parse_state.lines[index]
        if not scanned.is_strict:
            statement_end = index + scanned.line_count
            old_lines = parse_state.lines[index:statement_end]
            new_lines = _format_statement(parse_state.resolve_statement(index), old_lines)
            pairs = zip(old_lines, new_lines, strict=True)
            yield from new_lines if all(starmap(_has_same_content, pairs)) else old_lines
        elif scanned is not NO_STATEMENT:
            new_line = " ".join(line.split())
            yield new_line if _has_same_content(line, new_line) else line
        elif index >= statement_end:
            yield line.strip(LAYOUT_WHITESPACE)


def _has_same_content(old_line: str, new_line: str) -> bool:
    return old_line == new_line or _remove_layout(old_line) == _remove_layout(new_line)


def _remove_layout(line: str) -> str:
    for character in LAYOUT_WHITESPACE:
        line = line.replace(character, "")
    return line


def _format_statement(statement: ResolvedStatement, lines: Sequence[str]) -> list[str]:
    tokens = statement.syntax.tokens
    has_multiline_token = any(token.span.line != token.span.end_line for token in tokens)
    if tokens[0].kind is TokenKind.HEADER or has_multiline_token:
        first_line, *other_lines = (line.rstrip(LAYOUT_WHITESPACE) for line in lines)
        return [first_line.lstrip(LAYOUT_WHITESPACE), *other_lines]
    rows: list[list[SourceToken]] = [[] for _ in lines]
    for token in (*tokens, *statement.syntax.trivia):
        rows[token.span.line].append(token)
    head = tokens[: statement.alternatives[0].token_indices.start if statement.alternatives else 1]
    body_column = sum(len(token.text) + 1 for token in head)
    head_length = sum(token.span.line == 0 for token in head)
    head_separator = "\t" if statement.kind is StatementKind.COLUMNS else " "
    formatted_lines = [_format_row(rows[0], lines[0], head_length, head_separator)]
    for row, line in zip(rows[1:], lines[1:], strict=True):
        text = _format_row(row, line) if row else line.strip(LAYOUT_WHITESPACE)
        if not row or row[0] is statement.terminator:
            column = body_column - 2
        elif row[0].kind in (TokenKind.BAR, TokenKind.ARROW):
            column = body_column - 1 - len(row[0].text)
        else:
            column = body_column
        formatted_lines.append(" " * max(column, 1) + text if text else "")
    return formatted_lines


def _format_row(
    tokens: Sequence[SourceToken], line: str, head_length: int = 0, head_separator: str = " "
) -> str:
    """Return one line, or the old `line` if separating its tokens would change them.

    The first `head_length` tokens precede the right-hand side, and `head_separator` follows each.
    """
    texts = [
        "%start" if token.kind is TokenKind.START else token.text.rstrip(LAYOUT_WHITESPACE)
        for token in tokens
    ]
    body = " ".join(texts[head_length:])
    old_signatures = [_get_signature(token) for token in tokens[head_length:]]
    if [_get_signature(token) for token in tokenize_line(body)] != old_signatures:
        return line.strip(LAYOUT_WHITESPACE)
    if tokens[-1].kind is TokenKind.COMMENT:
        body = " ".join([*texts[head_length:-1], "", texts[-1]])  # Two spaces precede a comment.
    return head_separator.join([*texts[:head_length], body]).rstrip(LAYOUT_WHITESPACE)


def _get_signature(token: SourceToken) -> tuple[str, bool]:
    """Return the properties of `token` that formatting must preserve."""
    return token.text.rstrip(LAYOUT_WHITESPACE), token.kind in _CONTEXT_DEPENDENT_KINDS
