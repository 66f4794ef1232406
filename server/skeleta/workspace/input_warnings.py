"""Warnings about a grammar that was read successfully, but perhaps not as its author meant.

`check` and the editor report these as diagnostics. Every other command prints them, so that no
result rests silently on a guess or on an undefined symbol.
"""

from collections.abc import Iterable, Iterator

from skeleta.diagnostics import Severity
from skeleta.grammar import Terminal
from skeleta.grammar.analysis.reachability import find_reachable_undefined
from skeleta.syntax import Document, SourceFile, SymbolKind, get_notation_rules
from skeleta.text.messages import format_source_text, format_symbol_list

_MAX_WARNINGS_PER_CODE = 5


def iter_document_warnings(document: Document) -> Iterator[str]:
    """Yield the notation's warnings about `document`, then its reachable undefined symbols."""
    for rule in get_notation_rules():
        if not rule.affects_reading:
            continue
        diagnostics = [
            diagnostic
            for diagnostic in document.get_diagnostics(rule.code)
            if diagnostic.severity is not Severity.INFORMATION
            and not document.is_suppressed(rule.code, diagnostic.span)
        ]
        for diagnostic in diagnostics[:_MAX_WARNINGS_PER_CODE]:
            yield f"line {diagnostic.span.line + 1}: {diagnostic.message}"
        if (omitted_count := len(diagnostics) - _MAX_WARNINGS_PER_CODE) > 0:
            yield f"`skeleta check` lists {omitted_count:,} more `{rule.code}` warnings"
    names = [
        name
        for name in find_reachable_undefined(document.grammar, document.roots)
        if document.get_symbol_info(name).kind is not SymbolKind.EXTERNAL
    ]
    if names:
        noun = "nonterminal" if len(names) == 1 else "nonterminals"
        yield f"undefined {noun} {format_symbol_list(names)}"


def iter_symbol_texts(source_file: SourceFile) -> Iterator[str]:
    """Yield the name of each nonterminal and the word of each terminal in `source_file`."""
    for document in source_file.documents:
        for rule in document.grammar.rules:
            for symbol in (rule.lhs, *rule.rhs):
                yield symbol.word if isinstance(symbol, Terminal) else symbol


def find_encoding_warning(words: Iterable[str]) -> str | None:
    """Return a warning if one of `words`, from a file whose encoding is guessed, is not ASCII."""
    for word in words:
        if not word.isascii():
            return f"read {format_source_text(word)} as Windows-1252"
    return None
