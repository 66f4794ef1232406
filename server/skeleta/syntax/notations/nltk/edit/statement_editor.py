"""Replacing the rules of one statement, preserving its layout and the line of each comment.

A row is a line of the statement, counted from its first line.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.syntax.layout import count_common_ends
from skeleta.syntax.notations.nltk.comments import escape_example_header
from skeleta.syntax.notations.nltk.edit.printer import NltkPrinter
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import (
    SourceToken,
    TokenKind,
    get_indentation,
    tokenize_first_line,
    tokenize_line,
)
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedAlternative, ResolvedStatement
from skeleta.text.characters import INVISIBLE_CHARACTERS

_WHITESPACE = re.compile(r"(\s+)")
_CONTINUING_KINDS = (TokenKind.BAR, TokenKind.ARROW)


def edit_statement(
    parse_state: NltkParse, line: int, replacements: Sequence[Sequence[Rule]], printer: NltkPrinter
) -> list[list[str]]:
    """Return, for each row of the statement that starts at `line`, the lines that replace it.

    `replacements[i]` replaces the statement's rule `i`. A new rule that cannot share the
    statement's left-hand side or leading weight is written on a new line below it.
    """
    old_rules = parse_state.rules[line]
    is_plain_rule = parse_state.statements[line].is_strict and len(old_rules) == 1
    if is_plain_rule and not printer.quotes_all_terminals and not parse_state.weight_totals:
        match replacements[0]:
            case []:
                return [[]]
            case [new_rule] if len(new_rule.rhs) == len(old_rules[0].rhs):
                return [
                    [_edit_plain_rule(parse_state.lines[line], old_rules[0], new_rule, printer)]
                ]
    statement = parse_state.resolve_statement(line)
    lines = parse_state.lines[line : line + statement.syntax.line_count]
    pieces, moved_rules = _PieceSelector(statement, printer).select_pieces(replacements)
    rows = _RowLayout(statement, lines).build_rows(pieces)
    rows[-1] += printer.format_statements(moved_rules, get_indentation(lines[0]))
    return rows


def _edit_plain_rule(line: str, old: Rule, new: Rule, printer: NltkPrinter) -> str:
    """Edit a fast-path line with one rule, without tokenizing it. The rules have equal lengths.

    Renaming and training change tens of thousands of such lines, whose tokens are separated by
    whitespace.
    """
    code = line.strip()
    parts = _WHITESPACE.split(code)
    tokens, separators = parts[::2], ["", *parts[1::2]]
    if new.lhs != old.lhs:
        tokens[0] = printer.format_source_symbol(new.lhs)
    for index, (old_symbol, new_symbol) in enumerate(zip(old.rhs, new.rhs, strict=True), 2):
        if old_symbol != new_symbol:
            tokens[index] = printer.format_replacement(new_symbol, tokens[index])
    if new.weight != old.weight:
        separator = " "
        if old.weight is not None:
            tokens.pop()
            separator = separators.pop()
        if new.weight is not None:
            tokens.insert(
                2 if printer.puts_weights_first else len(tokens),
                printer.format_inner_weight(new.weight),
            )
            separators.append(separator)
    new_code = "".join(gap + token for gap, token in zip(separators, tokens, strict=True))
    return get_indentation(line) + new_code + line[len(line.rstrip()) :]


class _Piece(NamedTuple):
    """Text on a row of the edited statement. `token` is the old token that it is or replaces."""

    row: int
    text: str
    token: SourceToken | None = None

    @property
    def is_unchanged(self) -> bool:
        return self.token is not None and self.token.text == self.text


def _is_original_pair(left: _Piece, right: _Piece) -> bool:
    """Return whether the pieces are unchanged tokens that were adjacent in the old text."""
    if not (left.token and right.token and left.is_unchanged and right.is_unchanged):
        return False
    return left.token.span.end == right.token.span.start


def _retain_token(token: SourceToken) -> _Piece:
    return _Piece(token.span.line, token.text, token)


class _PieceSelector:
    """Selects the tokens of the edited statement, reusing each old token that does not change."""

    def __init__(self, statement: ResolvedStatement, printer: NltkPrinter) -> None:
        self._statement = statement
        self._tokens = statement.syntax.tokens
        self._printer = printer

    def select_pieces(
        self, replacements: Sequence[Sequence[Rule]]
    ) -> tuple[list[_Piece], list[Rule]]:
        """Return the statement's pieces in order, and the rules that need another statement."""
        statement = self._statement
        lhs = next((rule.lhs for rules in replacements for rule in rules), statement.name)
        remaining_replacements = iter(replacements)
        pieces: list[_Piece] = []
        moved_rules: list[Rule] = []
        previous: ResolvedAlternative | None = None
        for old in statement.alternatives:
            rules = [old.rule._replace(lhs=lhs)] if old.has_error else next(remaining_replacements)
            retained_rules: list[Rule] = []
            for rule in rules:
                if rule.lhs == lhs and not (statement.has_leading_weight and retained_rules):
                    retained_rules.append(rule)
                else:
                    moved_rules.append(rule)
            if not retained_rules:
                continue
            first_rule, *other_rules = retained_rules
            if previous:
                pieces.append(self._select_bar(previous, old))
            else:
                pieces += self._select_head(old, first_rule)
            pieces += self._select_body(old, first_rule)
            for rule in other_rules:
                row = pieces[-1].row
                pieces += [_Piece(row, "|"), _Piece(row, self._printer.format_alternative(rule))]
            previous = old
        if pieces and (terminator := statement.terminator):
            is_on_own_row = self._tokens[-2].span.end_line < terminator.span.line
            row = terminator.span.line if is_on_own_row else pieces[-1].row
            pieces.append(_Piece(row, terminator.text, terminator))
        return [piece for piece in pieces if piece.text], moved_rules

    def _select_head(self, first_retained: ResolvedAlternative, rule: Rule) -> list[_Piece]:
        """Return the tokens up to the arrow, moved to the row of the first retained alternative."""
        statement = self._statement
        first = statement.alternatives[0]
        pieces = []
        for token in self._tokens[: first.token_indices.start]:
            text = token.text
            if token is statement.name_token and rule.lhs != statement.name:
                text = self._printer.format_source_symbol(rule.lhs)
            elif token is first_retained.weight and rule.weight != first_retained.rule.weight:
                text = self._printer.format_source_weight(rule.weight)
            row = token.span.line if first_retained is first else first_retained.body.line
            pieces.append(_Piece(row, text, token))
        return pieces

    def _select_bar(self, left: ResolvedAlternative, right: ResolvedAlternative) -> _Piece:
        """Of the bars between two retained alternatives, return one on the row of either."""
        first_bar = self._tokens[left.token_indices.stop]
        last_bar = self._tokens[right.token_indices.start - 1]
        is_trailing = (
            last_bar.span.line != right.body.line and first_bar.span.line == left.body.end_line
        )
        return _retain_token(first_bar if is_trailing else last_bar)

    def _select_body(self, old: ResolvedAlternative, new: Rule) -> list[_Piece]:
        """Return the pieces of the alternative `old` with the symbols and weight of `new`."""
        printer = self._printer
        tokens = self._tokens[old.token_indices.start : old.token_indices.stop]
        has_inner_weight = not self._statement.has_leading_weight
        if old.has_error:
            return [_retain_token(token) for token in tokens]
        if not set(tokens).issuperset(old.symbols):  # A token such as `[ 0 ]` is several symbols.
            return [
                _Piece(old.body.line, printer.format_alternative(new, weighted=has_inner_weight))
            ]
        texts_by_token = self._compute_symbol_texts(old, new.rhs)
        if old.weight and new.weight != old.rule.weight:
            texts_by_token[old.weight] = printer.format_source_weight(new.weight)
        if not old.symbols and new.rhs:  # The other tokens spell the empty alternative.
            texts_by_token |= {token: "" for token in tokens if token is not old.weight}
        pieces = [
            _Piece(token.span.line, texts_by_token.get(token, token.text), token)
            for token in tokens
        ]
        if not old.symbols and new.rhs:
            text = printer.format_alternative(new, weighted=False)
            index = len(pieces) if printer.puts_weights_first else 0
            pieces.insert(index, _Piece(pieces[index - 1].row if index else old.body.line, text))
        if has_inner_weight and not old.weight and new.weight is not None:
            index = 0 if printer.puts_weights_first else len(pieces)
            row = pieces[-1].row if index else old.body.line
            pieces.insert(index, _Piece(row, printer.format_inner_weight(new.weight)))
        return pieces

    def _compute_symbol_texts(
        self, old: ResolvedAlternative, new_rhs: Sequence[Symbol]
    ) -> dict[SourceToken, str]:
        """Return the new text of each symbol token that changes: none, one or several symbols."""
        printer = self._printer
        texts_by_token = {}
        groups = _align_symbols(old.rule.rhs, new_rhs)
        for token, old_symbol, group in zip(old.symbols, old.rule.rhs, groups, strict=True):
            needs_quotes = printer.quotes_all_terminals and isinstance(old_symbol, Terminal)
            if list(group) != [old_symbol] or needs_quotes:
                texts = [
                    token.text
                    if symbol == old_symbol and not needs_quotes
                    else printer.format_replacement(symbol, token.text)
                    for symbol in group
                ]
                texts_by_token[token] = " ".join(texts)
        if old.symbols and not new_rhs:
            texts_by_token[old.symbols[0]] = printer.style.epsilon
        return texts_by_token


def _align_symbols(old: Sequence[Symbol], new: Sequence[Symbol]) -> list[Sequence[Symbol]]:
    """Split `new` into one group for each symbol of `old`, matching their prefix and suffix."""
    if len(old) == len(new):
        return [[symbol] for symbol in new]
    if not old:
        return []
    prefix, suffix = count_common_ends(old, new, min(len(old) - 1, len(new)))
    return [
        *([symbol] for symbol in new[:prefix]),
        new[prefix : len(new) - suffix],
        *([] for _ in range(len(old) - prefix - suffix - 1)),
        *([symbol] for symbol in new[len(new) - suffix :]),
    ]


class _RowLayout:
    """Places pieces on the rows of the old statement, with its whitespace and comments."""

    def __init__(self, statement: ResolvedStatement, lines: Sequence[str]) -> None:
        self._statement = statement
        self._lines = lines
        self._indentation = self._get_indentation(0)
        self._trivia = {(token.span.line, token.kind): token for token in statement.syntax.trivia}

    def build_rows(self, pieces: Sequence[_Piece]) -> list[list[str]]:
        """Return the lines that replace each row, with the line continuations that they need."""
        pieces_by_row: dict[int, list[_Piece]] = {}
        for piece in pieces:
            pieces_by_row.setdefault(piece.row, []).append(piece)
        next_rows = dict(pairwise(pieces_by_row))
        token_rows = set[int]()
        for token in (*self._statement.syntax.tokens, *self._trivia.values()):
            token_rows.update((token.span.line, token.span.end_line))
        rows: list[list[str]] = []
        is_continued = False
        for row, line in enumerate(self._lines):
            comment = self._trivia.get((row, TokenKind.COMMENT))
            if row not in token_rows:  # A blank line would cancel a line continuation.
                rows.append([] if is_continued and not line.strip() else [line])
            elif row not in pieces_by_row:
                comments = [escape_example_header(comment.text)] if comment else []
                rows.append([self._indentation + text for text in comments])
            else:
                is_first = row == pieces[0].row
                text = self._indentation if is_first else self._get_indentation(row)
                text += self._join_pieces(pieces_by_row[row], is_first)
                backslash = self._trivia.get((row, TokenKind.CONTINUATION))
                is_continued = row in next_rows and (
                    backslash is not None
                    or self._needs_backslash(pieces_by_row[row], pieces_by_row[next_rows[row]])
                )
                if is_continued:
                    text += (self._get_gap(backslash) if backslash else " ") + "\\"
                if comment:
                    text += (self._get_gap(comment) or " ") + comment.text
                rows.append([text if comment else text + line[_find_gap_start(line, len(line)) :]])
        return rows

    def _join_pieces(self, pieces: Sequence[_Piece], is_first_row: bool) -> str:
        """Join `pieces`. Adjacent tokens stay adjacent, unless that would change the tokens."""
        compact_parts, spaced_parts = [pieces[0].text], [pieces[0].text]
        for left, right in pairwise(pieces):
            compact_gap = spaced_gap = self._get_gap(right.token) if right.token else " "
            if not compact_gap and right.token is not self._statement.terminator:
                spaced_gap = "" if _is_original_pair(left, right) else " "
                # After the deletion of `b` in `a | b|c`, the spacing after `a` applies.
                if left.is_unchanged and left.token and self._is_followed_by_gap(left.token):
                    compact_gap = " "
            compact_parts += [compact_gap, right.text]
            spaced_parts += [spaced_gap, right.text]
        compact, spaced = "".join(compact_parts), "".join(spaced_parts)
        if compact == spaced:
            return compact
        tokenize = tokenize_first_line if is_first_row else tokenize_line
        compact_texts, spaced_texts = (
            [token.text for token in tokenize(text)] for text in (compact, spaced)
        )
        return compact if compact_texts == spaced_texts else spaced

    def _is_followed_by_gap(self, token: SourceToken) -> bool:
        line, column = token.span.end
        return not self._lines[line][column : column + 1].strip()

    def _get_indentation(self, row: int) -> str:
        line = self._lines[row]
        end = 0
        while end < len(line) and _is_gap_character(line[end]):
            end += 1
        return line[:end]

    def _get_gap(self, token: SourceToken) -> str:
        """Return the characters between `token` and its predecessor, or a space if it has none."""
        line, end = self._lines[token.span.line], token.span.column
        start = _find_gap_start(line, end)
        return line[start:end] if start else " "

    def _needs_backslash(self, row: Sequence[_Piece], next_row: Sequence[_Piece]) -> bool:
        """Return whether only a backslash after `row` makes `next_row` part of the statement."""
        last_token, next_token = row[-1].token, next_row[0].token
        if next_token and (
            next_token.kind in _CONTINUING_KINDS or next_token is self._statement.terminator
        ):
            return False
        is_next_line = next_row[0].row == row[0].row + 1
        is_indented = len(self._get_indentation(next_row[0].row)) > len(self._indentation)
        is_open = last_token is not None and last_token.kind in _CONTINUING_KINDS
        return not (is_next_line and is_indented and is_open)


def _is_gap_character(character: str) -> bool:
    return character.isspace() or character in INVISIBLE_CHARACTERS


def _find_gap_start(line: str, end: int) -> int:
    """Return the start of the run of whitespace and invisible characters that ends at `end`."""
    start = end
    while start and _is_gap_character(line[start - 1]):
        start -= 1
    return start
