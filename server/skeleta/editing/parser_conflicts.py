"""Checks that an edit gives a parser generator no additional or differently resolved conflict."""

from contextlib import suppress

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError, UnsupportedEditError
from skeleta.lr.tables import compute_lalr_tables
from skeleta.syntax import Document
from skeleta.syntax.parser_generator import build_generator_grammar, find_conflict_policy


def count_document_conflicts(document: Document, budget: Budget) -> tuple[int, int]:
    """Return the numbers of shift/reduce and reduce/reduce conflicts of the generator's rules.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: The automaton is too large.
    """
    grammar = build_generator_grammar(document).grammar
    return compute_lalr_tables(grammar, grammar.start, budget).count_conflicts()


def require_same_parser(document: Document, edited_text: str, budget: Budget) -> None:
    """Raise `UnsupportedEditError` if a parser for `edited_text` could accept fewer sentences."""
    if adds_conflicts(document, edited_text, budget):
        raise UnsupportedEditError("it has more LALR(1) conflicts")
    if depends_on_rule_order(document, edited_text, budget):
        raise UnsupportedEditError("it could resolve a reduce/reduce conflict differently")


def adds_conflicts(document: Document, edited_text: str, budget: Budget) -> bool:
    """Return whether `document` may be used with LALR(1), and `edited_text` has more conflicts.

    Without a conflict policy, the parser is unknown. It may be LALR(1) if the tables can be built
    within `budget` and have no reduce/reduce conflict.
    """
    if edited_text == document.text:
        return False
    if find_conflict_policy(document):
        old_counts = count_document_conflicts(document, budget)
        return _exceeds_counts(document, edited_text, old_counts, budget)
    with suppress(LimitError, OutOfBudgetError):
        _, reduce_reduce_count = old_counts = count_document_conflicts(document, budget)
        if not reduce_reduce_count:
            return _exceeds_counts(document, edited_text, old_counts, budget)
    return False


def depends_on_rule_order(document: Document, edited_text: str, budget: Budget) -> bool:
    """Return whether the generator resolves a conflict of a changed `edited_text` by rule order.

    A merge changes that order, and with it the sentences that the generated parser accepts.
    """
    policy = find_conflict_policy(document)
    if edited_text == document.text or not policy or policy.is_glr or policy.rejects_reduce_reduce:
        return False
    _, reduce_reduce_count = count_document_conflicts(document.reparse_text(edited_text), budget)
    return reduce_reduce_count > 0


def _exceeds_counts(
    document: Document, edited_text: str, old_counts: tuple[int, int], budget: Budget
) -> bool:
    new_counts = count_document_conflicts(document.reparse_text(edited_text), budget)
    return any(new > old for old, new in zip(old_counts, new_counts, strict=True))
