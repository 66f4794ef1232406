"""Assigns each comment of a document to a name, so that a rewritten grammar can keep it."""

from collections import defaultdict

from skeleta.syntax import Document
from skeleta.syntax.directives.suppressions import DIRECTIVE_PREFIX
from skeleta.text.lines import split_lines
from skeleta.text.span import Position

_AFTER_RULES = ""


def collect_comments(document: Document) -> dict[str, list[str]]:
    """Return, for the name of each statement in text order, the prose in and before it.

    Example lines and directives are omitted. The comments after the last statement have the key "".
    """
    lines_by_name = defaultdict[str, list[str]](list)
    source_map = document.parsed.source_map
    for statement in source_map.iter_statements(Position(0, 0)):
        lines_by_name.setdefault(statement.name, [])
    for comment in source_map.search_comments(""):
        if document.directives.find_example(comment.span.line):
            continue
        start = Position(comment.span.line, 0) if comment.is_own_line else comment.span.start
        following_statements = source_map.iter_statements(start)
        owner = source_map.find_statement(comment.span.start) or next(following_statements, None)
        text = comment.text.removesuffix("*/") if comment.marker == "/*" else comment.text
        lines = (line.partition(DIRECTIVE_PREFIX)[0].strip() for line in split_lines(text))
        lines_by_name[owner.name if owner else _AFTER_RULES] += filter(None, lines)
    return lines_by_name
