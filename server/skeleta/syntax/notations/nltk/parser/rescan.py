"""The scan stage: incremental division of a file's lines into statements."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import compress, count
from operator import attrgetter
from typing import NamedTuple

from skeleta.syntax.notations.nltk.parser.fast_path import FastPathScanner
from skeleta.syntax.notations.nltk.parser.statement import (
    NO_STATEMENT,
    DialectFeatures,
    ScannedStatement,
    Spelling,
    StatementTokens,
    classify_statement,
    is_continuation_line,
    is_trivia_line,
    parse_statement,
)
from skeleta.text.diff import LineChange, find_changed_lines

# This module runs on each keystroke. Its passes over all statements use `map` and `compress` with
# these getters, so that no Python code runs per statement.
_get_lhs_text = attrgetter("lhs_text")
_get_features = attrgetter("features")
_get_syntax = attrgetter("syntax")
_get_spelling = attrgetter("spelling")


class ScannedFile(NamedTuple):
    """The result of the scan stage. It is never modified.

    Attributes:
        text: The text of the file.
        lines: The lines of `text`.
        statements: One item per line: the statement that starts there, or `NO_STATEMENT`.
        lhs_counts: The number of statements with each left-hand side, as written.
        feature_counts: The number of statements with each set of dialect features.
        spelling_counts: The number of statements with each spelling.
        tokenized_lines: The sorted first lines of the statements that the fast path did not read.
        trivia_lines: The sorted non-empty lines on which no statement starts.
    """

    text: str
    lines: list[str]
    statements: list[ScannedStatement]
    lhs_counts: Counter[str]
    feature_counts: Counter[DialectFeatures]
    spelling_counts: Counter[Spelling]
    tokenized_lines: list[int]
    trivia_lines: list[int]

    def iter_rule_lines(self) -> Iterator[int]:
        """Yield the first line of each statement that has a left-hand side."""
        return compress(count(), map(_get_lhs_text, self.statements))

    def iter_variant_lines(self) -> Iterator[int]:
        """Yield the line of each statement that has a spelling."""
        return compress(count(), map(_get_spelling, self.statements))

    def find_first_lines(self) -> dict[Spelling, int]:
        """Return the first line with each spelling."""
        if not self.spelling_counts:
            return {}
        spellings = list(map(_get_spelling, self.statements))
        return {spelling: spellings.index(spelling) for spelling in self.spelling_counts}

    def get_syntax(self, line: int) -> StatementTokens:
        """Return the tokens of the statement that starts at `line`."""
        return self.statements[line].syntax or _parse_line(self.lines[line])


@lru_cache(maxsize=1024)  # Dialect inference reads the same sample of lines on each keystroke.
def _parse_line(text: str) -> StatementTokens:
    return parse_statement([text], 0)


EMPTY_FILE = ScannedFile("", [""], [NO_STATEMENT], Counter(), Counter(), Counter(), [], [])


class StatementChange(NamedTuple):
    """A replacement of the previous statements from line `start` up to `end` by `statements`."""

    start: int
    end: int
    statements: list[ScannedStatement]


def rescan_file(text: str, previous: ScannedFile) -> tuple[ScannedFile, StatementChange]:
    """Scan `text`, reusing the statements of `previous` that the differences do not affect."""
    line_change = find_changed_lines(previous.text, text)
    lines = previous.lines.copy()
    lines[line_change.start : line_change.end] = line_change.lines

    change = _rescan_lines(lines, line_change, previous.statements)
    removed, added = previous.statements[change.start : change.end], change.statements
    statements = previous.statements.copy()
    statements[change.start : change.end] = added
    trivia_flags = (
        statement is NO_STATEMENT and lines[line]
        for line, statement in enumerate(added, change.start)
    )
    scanned_file = ScannedFile(
        text,
        lines,
        statements,
        _update_counts(previous.lhs_counts, _get_lhs_text, removed, added),
        _update_counts(previous.feature_counts, _get_features, removed, added),
        _update_counts(previous.spelling_counts, _get_spelling, removed, added),
        _update_line_index(previous.tokenized_lines, change, map(_get_syntax, added)),
        _update_line_index(previous.trivia_lines, change, trivia_flags),
    )
    return scanned_file, change


def _rescan_lines(
    lines: Sequence[str], line_change: LineChange, old_statements: Sequence[ScannedStatement]
) -> StatementChange:
    """Scan from the statement before the change until an old statement boundary is reached."""
    first_unchanged_line = line_change.start + len(line_change.lines)
    old_line_offset = line_change.end - first_unchanged_line
    start = max(line_change.start - 1, 0)
    while start and old_statements[start] is NO_STATEMENT:
        start -= 1
    statements: list[ScannedStatement] = []
    for line, statement in _iter_statements(lines, start):
        statements += [NO_STATEMENT] * (line - start - len(statements))
        old_line = line + old_line_offset
        if line >= first_unchanged_line and old_statements[old_line] is not NO_STATEMENT:
            return StatementChange(start, old_line, statements)
        statements.append(statement)
    statements += [NO_STATEMENT] * (len(lines) - start - len(statements))
    return StatementChange(start, len(old_statements), statements)


def _iter_statements(lines: Sequence[str], start: int) -> Iterator[tuple[int, ScannedStatement]]:
    """Yield the first line and the content of each statement from line `start`."""
    scan_line = FastPathScanner().scan_line
    # A fast-path statement is pending until it is known that no later line continues it.
    pending: tuple[int, ScannedStatement] | None = None
    next_unscanned_line = start
    for line in range(start, len(lines)):
        text = lines[line]
        if line < next_unscanned_line or not text or text[0] == "#":
            continue
        if statement := scan_line(text):
            if pending:
                yield pending
            pending = line, statement
        elif not is_trivia_line(text):
            first_line = line
            if pending and is_continuation_line(text):
                first_line = pending[0]
            elif pending:
                yield pending
            pending = None
            syntax = parse_statement(lines, first_line)
            next_unscanned_line = first_line + syntax.line_count
            # A backslash without other tokens is not a statement.
            if syntax.tokens or any(token.text != "\\" for token in syntax.trivia):
                yield first_line, classify_statement(syntax)
    if pending:
        yield pending


def _update_counts[Key](
    old_counts: Counter[Key],
    get_key: Callable[[ScannedStatement], Key],
    removed: Sequence[ScannedStatement],
    added: Sequence[ScannedStatement],
) -> Counter[Key]:
    """Return a copy of `old_counts` after a change. It has no empty key and no zero count."""
    counts = old_counts.copy()
    counts.update(filter(None, map(get_key, added)))
    for key in filter(None, map(get_key, removed)):
        counts[key] -= 1
        if not counts[key]:
            del counts[key]
    return counts


def _update_line_index(
    old_lines: list[int], change: StatementChange, flags: Iterable[object]
) -> list[int]:
    """Return the sorted `old_lines` after `change`. `flags` selects among the new lines."""
    offset = change.start + len(change.statements) - change.end
    lines_before = old_lines[: bisect_left(old_lines, change.start)]
    lines_after = old_lines[bisect_left(old_lines, change.end) :]
    if offset:
        lines_after = [line + offset for line in lines_after]
    return [*lines_before, *compress(count(change.start), flags), *lines_after]
