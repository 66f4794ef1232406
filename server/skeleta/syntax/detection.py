"""Notation-neutral detection of grammar text, for extensions that other programs use too.

The VS Code extension implements the same rules. `tests/syntax/detection_fixtures.json` holds the
cases on which the two implementations must agree.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, takewhile

_MAX_SAMPLE_LINES = 200
_MAX_SAMPLE_COLUMNS = 500
_BINARY_SAMPLE_LENGTH = 8192
_SUFFICIENT_REFERENCE_COUNT = 10

_LINE = re.compile(r"[^\r\n]+")
_BLANK_OR_COMMENT = re.compile(r"[\s\ufeff\u200b]*+(?:$|[#;]|//|--(?!-?>))")
_SECTION_HEADER = re.compile(r"\s*\[[^\[\]]+\]\s*(?:$|[#;])")
_GRAMMAR_LINE = re.compile(
    r"""\s*+(?:
        (?![~.]*/\w|\w+://)  # A path or a URL is not a left-hand side.
        (?:[\d.,/eE\[\]()-]++\s++)? (?:<[^<>]*+>|[^\s=]*?(?:\[[^\]]*+\])?) \s*+
            (?:-{1,3}>|[–—]>|::=|[→⟶⇒]|\|\|\|)
        | \|(?:\s|$) | %\s*start\s | %token\s | %%\s*$ | Grammar\ with\ \d+\ productions
    )""",
    re.VERBOSE,
)
_DEFINITION = re.compile(
    r"""\s*+(?:
        [\d.]++\s++(?P<weighted_name>[\w-]++)(?!\S) | <?(?P<name>[\w-]++)>?\s*+(?:[:=←]|<-)
    )(?P<value>.*)""",
    re.VERBOSE,
)
_IDENTIFIER = re.compile(r"(?<![\w$/.{-])[\w-]++(?![/.]\w)")


def is_grammar_text(text: str) -> bool:
    """Return whether `text` is a grammar in any notation, as opposed to a configuration file.

    Text with only comments and blank lines counts as a grammar. Only the lines before the first
    INI section header are considered.
    """
    if "\0" in text[:_BINARY_SAMPLE_LENGTH]:
        return False
    lines = sample_code_lines(text)
    if not lines:
        return True
    lines = list(takewhile(lambda line: not _SECTION_HEADER.match(line), lines))
    if not lines:
        return False
    grammar_line_count = sum(1 for line in lines if _GRAMMAR_LINE.match(line))
    return grammar_line_count * 4 >= len(lines) or _has_cross_references(lines)


def sample_code_lines(text: str) -> list[str]:
    """Return the first lines of `text`, truncated, without blanks, comments and continuations."""
    return list(islice(_iter_code_lines(text), _MAX_SAMPLE_LINES))


def _iter_code_lines(text: str) -> Iterator[str]:
    is_continuation = False
    for match in _LINE.finditer(text):
        line = match[0][:_MAX_SAMPLE_COLUMNS]
        if _BLANK_OR_COMMENT.match(line):
            continue
        if not is_continuation:
            yield line
        is_continuation = match[0].endswith("\\")


def _has_cross_references(lines: Sequence[str]) -> bool:
    """Return whether `lines` are definitions that refer to each other.

    Settings have the forms `name = …`, `name: …` and `1 name …` too, but seldom use other keys.
    """
    definitions = list(filter(None, map(_DEFINITION.match, lines)))
    if len(definitions) * 2 < len(lines):
        return False
    names = {match["weighted_name"] or match["name"] for match in definitions}
    reference_count = sum(
        1 for match in definitions if not names.isdisjoint(_IDENTIFIER.findall(match["value"]))
    )
    return reference_count * 4 >= len(definitions) or reference_count >= _SUFFICIENT_REFERENCE_COUNT


def mentions_loader(text: str) -> bool:
    """Return False if the Python source or notebook `text` certainly loads no grammar."""
    return "Lark" in text or ("fromstring" in text and ("CFG" in text or "FeatureGrammar" in text))
