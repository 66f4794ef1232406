"""Inference of the intended start symbol, for the lint rules and the warnings of commands."""

from skeleta.grammar.analysis import unreachable
from skeleta.lint.locations import get_definition_span
from skeleta.lint.spelling_suggestions import suggest_defined_names
from skeleta.syntax import Document

SUSPICIOUS_START_CODE = "suspicious-start"


def infer_start_symbol(document: Document) -> str | None:
    """Return the evidently intended start symbol, if it differs from the actual one.

    The result is None if the start symbol is declared, or has `suspicious-start` suppressed.
    """
    grammar = document.grammar
    is_declared = document.start_declaration_span or document.has_start_override
    if is_declared or grammar.start not in grammar.rule_indices_by_lhs:
        return None
    if document.is_suppressed(SUSPICIOUS_START_CODE, get_definition_span(document, grammar.start)):
        return None
    return unreachable.infer_start_symbol(grammar, find_assumed_roots(document))


def find_assumed_roots(document: Document) -> list[str]:
    """Return the roots, and the names that only a syntax error or a typo may make unreachable."""
    return [
        *document.roots,
        *document.names_in_invalid_statements,
        *suggest_defined_names(document.grammar).values(),
    ]
