"""Updating the tree counts that example lines expect, after an edit that preserves sentences."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.editing.result import EditResult, apply_text_edits, chain_results
from skeleta.grammar import Grammar
from skeleta.syntax import Document, Example, build_example_update_edits
lazy from skeleta.parsing import parse


class CountUpdate(NamedTuple):
    """An example of the original document, and its number of parse trees after the edit."""

    example: Example
    count: int  # type: ignore[assignment]  # It hides `tuple.count`.


def iter_example_count_updates(
    document: Document, grammar: Grammar, names: Mapping[str, str], budget: Budget
) -> Iterator[CountUpdate]:
    """Yield an update for each example whose count is correct before the edit and wrong after it.

    Args:
        document: The document before the edit.
        grammar: The grammar after the edit.
        names: The new name of each renamed nonterminal.
        budget: The time limit for parsing.

    Raises:
        OutOfBudgetError: `budget` expired.
        LimitError: A sentence is too long.
    """
    for example in document.examples:
        if isinstance(example.expected, bool) or example.expected == 0:
            continue
        old_start = example.start or document.grammar.start
        new_start = names.get(old_start, old_start)
        if (
            old_start not in document.grammar.rule_indices_by_lhs
            or new_start not in grammar.rule_indices_by_lhs
        ):
            continue
        count = parse(grammar, example.words, new_start, budget).count
        if count == example.expected or not isinstance(count, int):
            continue
        if parse(document.grammar, example.words, old_start, budget).count == example.expected:
            yield CountUpdate(example, count)


def apply_count_updates(
    document: Document, result: EditResult, updates: Iterable[CountUpdate]
) -> EditResult:
    """Return `result`, an edit of `document` that preserves its examples, with `updates` added."""
    edited = result.document
    count_by_span = {update.example.span: update.count for update in updates}
    edits = []
    for old_example, new_example in zip(document.examples, edited.examples, strict=True):
        if (count := count_by_span.get(old_example.span)) is not None:
            edits += build_example_update_edits(edited, new_example, expected=count)
    return chain_results(document, result, apply_text_edits(edited, edits))
