"""Saving a sentence as an example."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.corpus.sentences import split_inline_sentence
from skeleta.errors import SkeletaError
from skeleta.ide.incomplete_grammar import find_grammar_defect
from skeleta.parsing import parse
from skeleta.parsing.report import resolve_start_symbol
from skeleta.syntax import Document, build_example_edits
from skeleta.text.edit import Edit

_MAX_SAVED_COUNT = 10**9 - 1
"""An example with more trees only expects to parse."""


class SaveOutcome(StrEnum):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"


class SavedExample(NamedTuple):
    edits: list[Edit]
    outcome: SaveOutcome


def save_example(
    document: Document,
    budget: Budget,
    sentence: str,
    start: str | None = None,
    should_parse: bool | None = None,
) -> SavedExample:
    """Return the edits that add `sentence` as an example, or update its existing example.

    Args:
        document: The grammar to edit.
        budget: The time for counting the trees of `sentence`.
        sentence: The text of the sentence.
        start: The nonterminal to parse from. The default is the start symbol.
        should_parse: Whether the example expects a parse. By default it expects the current
            number of trees.

    Raises:
        SkeletaError: `start` has no rules, or the example would expect no parse while the grammar
            has a syntax error or a reachable undefined nonterminal.
    """
    words = split_inline_sentence(sentence, document.tokenizer)
    if start is not None:
        start = resolve_start_symbol(document.grammar, start)
    expected: bool | int | None = should_parse
    if expected is None:
        expected = _compute_expectation(document, budget, words, start)
    if not expected and (defect := find_grammar_defect(document, start)):
        raise SkeletaError(
            f"cannot save an example that expects no parse while the grammar is incomplete: "
            f"{defect.message}"
        )
    edits = build_example_edits(document, words, start, expected or 0)
    if not edits:
        return SavedExample(edits, SaveOutcome.UNCHANGED)
    is_added = len(document.reparse(edits).examples) > len(document.examples)
    return SavedExample(edits, SaveOutcome.ADDED if is_added else SaveOutcome.UPDATED)


def _compute_expectation(
    document: Document, budget: Budget, words: Sequence[str], start: str | None
) -> bool | int:
    count = parse(document.grammar, words, start, budget).count
    return int(count) if count <= _MAX_SAVED_COUNT else True
