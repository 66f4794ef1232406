"""The formatter. It changes only whitespace, and keeps each line break inside a statement."""

import re
from itertools import pairwise

from skeleta.syntax.layout import LAYOUT_WHITESPACE
from skeleta.syntax.notations.fcfg.reader import FeatureTokenKind
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.statements import ParsedStatement
from skeleta.text.lines import detect_line_end

_VERBATIM_KINDS = FeatureTokenKind.TERMINAL, FeatureTokenKind.ATOM, FeatureTokenKind.TERM
_SPACING_RULES = [
    (re.compile(r"[ \t]{2,}|\t"), " "),
    (re.compile(r" = ?|= "), "="),
    (re.compile(r" (?:(?<=\[ )|(?=\]))"), ""),
    (re.compile(r" , ?|,(?! )"), ", "),
]
_EXCESS_BLANK_LINES = re.compile(r"\n{4,}")


def format_text(text: str, source_map: FeatureSourceMap) -> str:
    """Return `text` with one space between symbols, after commas and around `->` and `|`."""
    lines = [line.strip(LAYOUT_WHITESPACE) for line in source_map.lines]
    for statement in source_map.statements:
        formatted_text = _format_statement(statement.parsed)
        is_equivalent = (
            formatted_text == statement.parsed.text
            or ParsedStatement(formatted_text).categories == statement.parsed.categories
        )
        line_range = slice(statement.line, statement.end_line + 1)
        new_lines = _split_statement(formatted_text)
        if is_equivalent and _remove_layout(new_lines) == _remove_layout(lines[line_range]):
            lines[line_range] = new_lines
    content = _EXCESS_BLANK_LINES.sub("\n\n\n", "\n".join(lines).strip("\n"))
    return f"{content}\n".replace("\n", detect_line_end(text)) if content else ""


def _remove_layout(lines: list[str]) -> list[str]:
    return [line.replace(" ", "").replace("\t", "") for line in lines]


def _format_statement(statement: ParsedStatement) -> str:
    text, tokens = statement.text, statement.tokens
    if not statement.rules:
        return text
    verbatim_ranges = {(item.start, item.end) for item in tokens if item.kind in _VERBATIM_KINDS}
    spaced_kinds = FeatureTokenKind.CATEGORY, FeatureTokenKind.TERMINAL, FeatureTokenKind.SEPARATOR
    symbol_starts = {token.start for token in tokens if token.kind in spaced_kinds}
    boundaries = {0, len(text), *symbol_starts}.union(*verbatim_ranges)
    parts: list[str] = []
    for start, end in pairwise(sorted(boundaries)):
        if start in symbol_starts and parts and not parts[-1].endswith(" "):
            parts.append(" ")
        part = text[start:end]
        if (start, end) not in verbatim_ranges:
            for pattern, replacement in _SPACING_RULES:
                part = pattern.sub(replacement, part)
        parts.append(part)
    return "".join(parts)


def _split_statement(text: str) -> list[str]:
    """Return the lines of a statement. Continuation lines start under the end of the arrow."""
    first_line, *other_lines = [line.strip(LAYOUT_WHITESPACE) for line in text.split("\n")]
    arrow_column = first_line.find(" -> ")
    indentation = " " * (arrow_column + 2 if arrow_column >= 0 else 4)
    lines = [first_line, *(indentation + line for line in other_lines)]
    return [*(f"{line} \\" for line in lines[:-1]), lines[-1]]
