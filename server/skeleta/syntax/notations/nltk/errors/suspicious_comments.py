"""Detection of trailing comments that are more likely a part of their rule."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skeleta.grammar import Grammar
from skeleta.grammar.unicode_names import compute_vocabulary
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import SourceToken, TokenKind
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement
from skeleta.text.edit import Edit
from skeleta.text.messages import format_list, format_source_text
from skeleta.text.span import Span

_WEIGHT_COMMENT = re.compile(
    r"""(?:\#|//) \s* (?:(?:p|prob|probability|weight)\s*[=:]?\s*)?
    [\[(]? (?P<numeral>\d*\.?\d+(?:[eE]-?\d{1,3}|/[1-9]\d*|%)?) [\])]? \s*""",
    re.VERBOSE | re.IGNORECASE,
)
_MAX_SYMBOLIC_WORD_LENGTH = 2
"""An unknown word of up to this length, such as `b` or `id`, is not evidence of prose."""


class SuspiciousComment(NamedTuple):
    """A warning. `edits`, if any, turn the comments into weights."""

    span: Span
    message: str
    edits: tuple[Edit, ...] = ()


class _TrailingComment(NamedTuple):
    line: int
    statement: ResolvedStatement
    token: SourceToken

    @property
    def span(self) -> Span:
        return self.token.span.shift_lines(self.line)


def find_suspicious_comments(parse: NltkParse, grammar: Grammar) -> list[SuspiciousComment]:
    """Return warnings for comments that contain the weights, or the rest of a right-hand side."""
    comments = [
        _TrailingComment(line, statement, token)
        for line, statement in parse.tokenized_statements
        for token in statement.syntax.trivia
        if token.kind is TokenKind.COMMENT and statement.valid_alternatives
    ]
    warnings = list(_check_weight_comments(parse, comments))
    if parse.dialect.has_unquoted_terminals and comments:
        warnings += _check_symbol_comments(parse, grammar, comments)
    return warnings


def _check_weight_comments(
    parse: NltkParse, comments: list[_TrailingComment]
) -> Iterator[SuspiciousComment]:
    """Yield one warning for all comments such as `# 0.25` after an alternative with no weight."""
    numerals: list[str] = []
    spans: list[Span] = []
    edits: list[Edit] = []
    for comment in comments:
        if not (match := _WEIGHT_COMMENT.fullmatch(comment.token.text)):
            continue
        row = comment.token.span.line
        alternatives = [
            item for item in comment.statement.alternatives if item.body.end_line == row
        ]
        if not alternatives or alternatives[-1].weight:
            continue
        numerals.append(match["numeral"])
        spans.append(comment.span)
        if len(alternatives) == 1:
            end = alternatives[0].body.shift_lines(comment.line).end
            terminator = ";" if _is_terminated_on(comment.statement, row) else ""
            text = f" [{match['numeral']}]{terminator}"
            edits.append(Edit(Span(*end, *comment.span.end), text))
    # Integers alone are more likely rule numbers, and a few decimals are more likely references.
    has_probability = any(not numeral.isdigit() for numeral in numerals)
    is_expected = parse.extension == ".pcfg" or len(numerals) * 2 >= parse.rule_statement_count
    if has_probability and is_expected:
        numeral_list = format_list(map(format_source_text, numerals), max_count=4)
        message = (
            f"Comments are ignored, so the grammar does not have the weights {numeral_list}: write"
            f" a weight in square brackets, as in `[{numerals[0]}]`"
        )
        yield SuspiciousComment(spans[0], message, tuple(edits))


def _is_terminated_on(statement: ResolvedStatement, row: int) -> bool:
    return statement.terminator is not None and statement.terminator.span.line == row


def _check_symbol_comments(
    parse: NltkParse, grammar: Grammar, comments: list[_TrailingComment]
) -> Iterator[SuspiciousComment]:
    """Yield a warning for each comment whose marker could be an unquoted terminal."""
    vocabulary = compute_vocabulary(grammar)
    defined_names = parse.resolver.defined_names
    has_slash_comment_line = any(
        parse.lines[line].lstrip().startswith("//") for line in parse.trivia_lines
    )

    def is_symbol(word: str) -> bool:
        is_short = len(word) <= _MAX_SYMBOLIC_WORD_LENGTH
        return is_short or word in defined_names or word in vocabulary

    for comment in comments:
        marker, *words = comment.token.text.split()
        # A comment that starts with a bar is an alternative that the author disabled.
        if marker not in ("#", "//") or not words or words[0] == "|" or "->" in words:
            continue
        has_bar = "|" in words
        has_only_symbols = all(map(is_symbol, words)) and not any(map(str.isdigit, words[:1]))
        if marker == "//" and not has_slash_comment_line:
            is_suspicious = has_bar or has_only_symbols
        else:
            is_suspicious = has_bar and has_only_symbols
        if is_suspicious and not _WEIGHT_COMMENT.fullmatch(comment.token.text):
            message = (
                f"{format_source_text(comment.token.text)} is read as a comment: if `{marker}` is a"
                " terminal, quote the terminals, and otherwise move the comment to its own line"
            )
            yield SuspiciousComment(comment.span, message)
