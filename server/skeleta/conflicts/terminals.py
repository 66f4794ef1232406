"""Finds the terminals that a contextual lexer cannot tell apart."""

from skeleta.automata.bitsets import iter_bits
from skeleta.budget import Budget
from skeleta.lr.tables import LalrTables
from skeleta.syntax import Document
from skeleta.syntax.parser_generator import TerminalLexer, TerminalOverlap, find_terminal_overlap


def find_terminal_collisions(document: Document, budget: Budget) -> list[TerminalOverlap]:
    """Return the overlapping terminals that one LALR(1) state allows, in text order.

    The semantics of `document` must be a `TerminalLexer`.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The automaton is too large.
    """
    lexer = document.semantics
    assert isinstance(lexer, TerminalLexer)
    tables = LalrTables(document.grammar, budget, lists_conflicts=False)
    masks = set()
    for mask, reductions in zip(tables.automaton.shifts, tables.automaton.reductions, strict=True):
        for lookahead in reductions.values():
            mask |= lookahead
        masks.add(mask)
    pairs = set[tuple[str, str]]()
    for mask in masks:
        budget.raise_if_expired()
        words = [word for word in map(tables.get_word, iter_bits(mask)) if word]
        pairs.update(lexer.iter_competing_pairs(words))
    overlaps = []
    for first, second in sorted(pairs):
        budget.raise_if_expired()
        if overlap := find_terminal_overlap(document, first, second):
            overlaps.append(overlap)
    return sorted(overlaps, key=lambda overlap: overlap.spans[::-1])
