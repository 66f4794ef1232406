"""Collection of a file's syntax errors. Errors that share one cause are merged."""

import re
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import NamedTuple

from skeleta.syntax.detection import is_grammar_text
from skeleta.syntax.notations.nltk.dialect import NumberRole
from skeleta.syntax.notations.nltk.errors.messages import SyntaxDiagnostic, make_empty_span
from skeleta.syntax.notations.nltk.errors.unsupported_notations import (
    EBNF,
    NOT_A_GRAMMAR,
    PYTHON,
    UnsupportedNotation,
)
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import TokenKind
from skeleta.text.edit import Edit
from skeleta.text.messages import format_count, format_source_text
from skeleta.text.span import Span

_PYTHON_STRING_DELIMITER = re.compile(
    r"""^.*?[(=]\s*[rf]?(["'])\1\1|^\s*(["'])\2\2\)?|(["'])\3\3\)?\s*$"""
)
_ARROW_SUBSTITUTES = ("-", "--", "–", "—", ">", "~")
_IDENTIFIER = re.compile(r"<?\w[\w'^/-]*>?")


class SyntaxErrors(NamedTuple):
    """The syntax errors of a file, and its notation if the file as a whole is in another one."""

    errors: list[SyntaxDiagnostic]
    unsupported_notation: UnsupportedNotation | None = None


def collect_syntax_errors(parse: NltkParse, describe_operator: Callable[[], str]) -> SyntaxErrors:
    """Return the syntax errors of `parse`, sorted and with spans in file coordinates.

    `describe_operator` returns the message for text that resembles an operator.
    """
    errors = [
        _shift_error(error, line)
        for line, statement in parse.tokenized_statements
        for error in statement.errors
    ]
    for index, item in enumerate(errors):
        if item.unsupported_notation is EBNF:
            errors[index] = SyntaxDiagnostic(item.span, describe_operator())
    if parse.dialect.number_role is NumberRole.UNCLEAR:
        errors = sorted([_diagnose_unclear_numbers(parse), *errors], key=attrgetter("span"))
    if not errors:
        return SyntaxErrors([])
    rule_count = parse.rule_statement_count
    result = _merge_notation_errors(errors, parse.lines, rule_count)
    if not rule_count and not result.unsupported_notation and (error := _diagnose_no_arrows(parse)):
        return SyntaxErrors([error])
    has_rules_in_python = result.unsupported_notation is PYTHON and rule_count > 0
    is_mostly_invalid = len(errors) > max(rule_count, 1) and not has_rules_in_python
    if is_mostly_invalid and not is_grammar_text(parse.text):
        return SyntaxErrors(
            [SyntaxDiagnostic(errors[0].span, NOT_A_GRAMMAR.message)], NOT_A_GRAMMAR
        )
    return result


def _shift_error(error: SyntaxDiagnostic, line: int) -> SyntaxDiagnostic:
    edits = tuple(Edit(span.shift_lines(line), text) for span, text in error.edits)
    return error._replace(span=error.span.shift_lines(line), edits=edits)


def _diagnose_unclear_numbers(parse: NltkParse) -> SyntaxDiagnostic:
    number = next(token for token in parse.iter_rhs_tokens() if token.kind is TokenKind.NUMBER)
    return SyntaxDiagnostic(
        number.span,
        f"numbers such as {format_source_text(number.text)} could be weights or terminals: put"
        " weights in square brackets, or quote the terminals",
    )


def _diagnose_no_arrows(parse: NltkParse) -> SyntaxDiagnostic | None:
    """Return one error for a file of lines such as `S NP VP`, if their first words recur."""
    statements = [
        (line, statement.syntax.tokens)
        for line, statement in parse.tokenized_statements
        if statement.errors and statement.syntax.tokens
    ]
    if not all(_IDENTIFIER.fullmatch(tokens[0].text) for _, tokens in statements):
        return None
    names = {tokens[0].text for _, tokens in statements}
    referenced_names = names & {token.text for _, tokens in statements for token in tokens[1:]}
    if not referenced_names or len(referenced_names) * 2 < len(names):
        return None
    first_symbols = {tokens[1].text if len(tokens) > 1 else "" for _, tokens in statements}
    if len(first_symbols) == 1 and (substitute := first_symbols.pop()) in _ARROW_SUBSTITUTES:
        edits = tuple(Edit(tokens[1].span.shift_lines(line), "->") for line, tokens in statements)
        message = f"the rules have `{substitute}` instead of an arrow: write `->`"
        return SyntaxDiagnostic(edits[0].span, message, edits, "Change them to `->`")
    edits = tuple(
        Edit(make_empty_span(tokens[0].span.shift_lines(line).end), " ->")
        for line, tokens in statements
    )
    line, (lhs, *rhs) = statements[0]
    example = format_source_text(" ".join([lhs.text, "->", *(token.text for token in rhs)]))
    message = f"the rules have no arrows: write `->` after each left-hand side, as in {example}"
    return SyntaxDiagnostic(lhs.span.shift_lines(line), message, edits, "Insert the arrows")


def _merge_notation_errors(
    errors: list[SyntaxDiagnostic], lines: Sequence[str], rule_count: int
) -> SyntaxErrors:
    """Replace the errors of the most frequent unsupported notation by one.

    Among many valid rules (`rule_count`), a line that resembles a typo retains its own error.
    """
    groups: dict[UnsupportedNotation, list[SyntaxDiagnostic]] = {}
    for error in errors:
        if error.unsupported_notation:
            groups.setdefault(error.unsupported_notation, []).append(error)
    if not groups:
        return SyntaxErrors(errors)
    if group := groups.get(PYTHON):
        edits = _build_python_removal_edits(group, lines)
        title = "Remove the Python code"
        summary = SyntaxDiagnostic(group[0].span, PYTHON.message, edits, title, PYTHON)
        return SyntaxErrors([summary], PYTHON)

    notation, group = max(groups.items(), key=lambda item: len(item[1]))
    if notation.resembles_typo and (len(group) <= rule_count or len(group) * 10 < len(errors)):
        return SyntaxErrors(errors)
    message = notation.message
    if len(group) > 1:
        message += f" ({format_count(len(group), 'line')})"
    summary = SyntaxDiagnostic(group[0].span, message, unsupported_notation=notation)
    if len(group) * 10 >= rule_count:
        return SyntaxErrors([summary], notation)
    other_errors = [error for error in errors if error.unsupported_notation != notation]
    return SyntaxErrors(sorted([summary, *other_errors], key=attrgetter("span")))


def _build_python_removal_edits(
    errors: Sequence[SyntaxDiagnostic], lines: Sequence[str]
) -> tuple[Edit, ...]:
    """Return edits that delete the imports, and the call and quotes around the rules."""
    edits = []
    for line in dict.fromkeys(error.span.line for error in errors):
        ranges = [match.span() for match in _PYTHON_STRING_DELIMITER.finditer(lines[line])]
        for start, end in ranges or [(0, len(lines[line]))]:
            edits.append(Edit(Span(line, start, line, end), ""))
    return tuple(edits)
