"""Detection of defects that make a failed parse inconclusive."""

from typing import NamedTuple

from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.syntax import Document, SymbolKind
from skeleta.text.span import Span


class GrammarDefect(NamedTuple):
    """A reason why the grammar may lack rules. `message` is a clause without a final period."""

    message: str
    span: Span | None


def find_syntax_defect(document: Document) -> GrammarDefect | None:
    """Return the first syntax error of `document`, if there is one."""
    if not document.errors:
        return None
    error = document.errors[0]
    message = f"syntax error in line {error.span.line + 1}: {error.message.removesuffix('.')}"
    return GrammarDefect(message, error.span)


def find_grammar_defect(document: Document, start: str | None = None) -> GrammarDefect | None:
    """Return the first syntax error, or else an undefined nonterminal that `start` reaches.

    With such a defect, the tree count of a sentence is only a lower bound. `start` defaults to
    the start symbol of the grammar.
    """
    grammar = document.grammar
    if syntax_defect := find_syntax_defect(document):
        return syntax_defect
    if not grammar.rules:
        return GrammarDefect("the grammar has no rules", None)
    start = start or grammar.start
    if start not in grammar.rule_indices_by_lhs:
        return _build_undefined_defect(document, start)
    for name in find_reachable_undefined(grammar, [start]):
        if document.get_symbol_info(name).kind is not SymbolKind.EXTERNAL:
            return _build_undefined_defect(document, name)
    return None


def _build_undefined_defect(document: Document, name: str) -> GrammarDefect:
    message = f"undefined nonterminal `{document.printer.format_symbol(name)}`"
    occurrences = document.find_occurrences(name)
    if not occurrences:
        return GrammarDefect(message, None)
    span = occurrences[0].span
    return GrammarDefect(f"{message} in line {span.line + 1}", span)
