"""The syntax of `skeleta: ignore[code, ...]`, `ignore-file[code, ...]` and `keep`."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

DIRECTIVE_PREFIX = "skeleta:"

KEEP_CODE = "keep"
"""The directive `skeleta: keep` covers statements as `ignore` does, and is stored as this code."""

_IGNORE = re.compile(
    rf"\b{DIRECTIVE_PREFIX}\s*(?:ignore(?P<file>-file)?\[(?P<codes>[^\]]*)\]|(?P<keep>keep)\b)"
)


class IgnoreDirective(NamedTuple):
    """An `ignore` or `ignore-file` directive at the offsets `start` to `end` of a comment text."""

    codes: frozenset[str]
    is_file_wide: bool
    start: int
    end: int


def iter_ignore_directives(comment_text: str) -> Iterator[IgnoreDirective]:
    for match in _IGNORE.finditer(comment_text):
        codes = frozenset(code.strip() for code in (match["keep"] or match["codes"]).split(","))
        yield IgnoreDirective(codes, bool(match["file"]), *match.span())


def collect_ignored_codes(comment_texts: Iterable[str]) -> set[str]:
    """Return the codes of the `ignore` directives in `comment_texts`, without `ignore-file`."""
    return {
        code
        for text in comment_texts
        for directive in iter_ignore_directives(text)
        if not directive.is_file_wide
        for code in directive.codes
    }


def format_ignore_directive(codes: Iterable[str], *, is_file_wide: bool = False) -> str:
    """Return the directive for `codes`, without a comment marker."""
    keyword = "ignore-file" if is_file_wide else "ignore"
    all_codes = set(codes)
    ignored_codes = sorted(all_codes - {KEEP_CODE})
    directives = [f"{keyword}[{', '.join(ignored_codes)}]"] if ignored_codes else []
    if KEEP_CODE in all_codes:
        directives.append(KEEP_CODE)
    return " ".join(f"{DIRECTIVE_PREFIX} {directive}" for directive in directives)
