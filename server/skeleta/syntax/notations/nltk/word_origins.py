"""The origins of the rules on a strict fast-path line, whose tokens are its words."""

import re
from collections.abc import Iterable

from skeleta.grammar import Rule
from skeleta.syntax.source_map import RuleOrigin
from skeleta.text.span import Span

_WORD = re.compile(r"\S+")


def locate_rules(text: str, line: int, rules: Iterable[Rule]) -> list[RuleOrigin]:
    """Return the origin of each of `rules`, which are those of `text`, the content of `line`."""
    spans = tuple([Span(line, word.start(), line, word.end()) for word in _WORD.finditer(text)])
    lhs = spans[0]
    statement = lhs.extend_to(spans[-1])
    origins = []
    start = 2  # The first words are the left-hand side and the arrow.
    for _, rhs, weight in rules:
        symbols_end = start + len(rhs)
        end = symbols_end if weight is None else symbols_end + 1
        if end == start + 1:
            body = spans[start]
        elif end > start:
            body = spans[start].extend_to(spans[end - 1])
        else:
            body = Span(*spans[start - 1].end, *spans[start - 1].end)
        weight_span = None if weight is None else spans[symbols_end]
        origins.append(RuleOrigin(statement, lhs, body, spans[start:symbols_end], weight_span))
        start = end + 1
    return origins
