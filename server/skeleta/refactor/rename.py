"""Rename a nonterminal or a terminal in the rules, the start declaration and the directives."""

from skeleta.editing import apply_grammar_edit, find_introduced_diagnostics
from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.grammar import Symbol
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax import Document
from skeleta.text.edit import Edit
from skeleta.text.messages import format_source_text


def compute_rename_edits(document: Document, old: Symbol, new: str) -> list[Edit]:
    """Return the edits that rename `old` and change nothing else.

    Args:
        document: The document to edit.
        old: A symbol of its grammar.
        new: The new name as the user typed it, with or without the notation's delimiters.

    Raises:
        SkeletaError: The document has a syntax error, `old` is not in it, or `new` is in use.
        UnsupportedEditError: `new` cannot be written as one symbol, would change how other symbols
            are read, or would make the notation's reference implementation reject the file.
    """
    document.require_no_syntax_errors()
    grammar, printer = document.grammar, document.printer
    symbol = printer.parse_symbol(new, like=old)
    used_symbols = {*grammar.nonterminals, *grammar.rhs_symbols, *document.roots}
    old_text, new_text = (format_source_text(printer.format_symbol(item)) for item in (old, symbol))
    if old not in used_symbols and not document.find_occurrences(old):
        raise SkeletaError(f"the grammar has no symbol {old_text}")
    if symbol == old:
        return []
    if symbol in used_symbols:
        raise SkeletaError(f"{new_text} is already in use, so renaming {old_text} would merge them")

    error_prefix = f"cannot rename {old_text} to {new_text}"
    try:
        edits, edited = apply_grammar_edit(document, GrammarEdit(rename={old: symbol}))
    except UnsupportedEditError as error:
        raise UnsupportedEditError(f"{error_prefix}: {error}") from None
    other_terminals = (terminal for terminal in grammar.terminals if terminal != old)
    if (terminal := next(other_terminals, None)) and _is_respelled(document, edited, terminal):
        raise UnsupportedEditError(
            f"{error_prefix}: the other terminals would be misread unless you quote them first"
        )
    if diagnostics := find_introduced_diagnostics(document, edited):
        raise UnsupportedEditError(f"{error_prefix}: {diagnostics[0].message}")
    return edits


def _is_respelled(original: Document, edited: Document, symbol: Symbol) -> bool:
    """Return whether the first occurrence of `symbol` in a rule has different text in `edited`."""
    return _get_first_spelling(original, symbol) != _get_first_spelling(edited, symbol)


def _get_first_spelling(document: Document, symbol: Symbol) -> str:
    rules = document.grammar.rules
    index = next(index for index, rule in enumerate(rules) if symbol in rule.rhs)
    span = document.get_rule_origin(index).symbols[rules[index].rhs.index(symbol)]
    return document.lines[span.line][span.column : span.end_column]
