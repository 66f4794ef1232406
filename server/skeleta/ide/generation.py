"""Sentence generation."""

from itertools import islice

from skeleta.budget import Budget
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.errors import SkeletaError
from skeleta.generation.enumeration import iter_shortest_sentences
from skeleta.generation.sampling import iter_sampled_sentences
from skeleta.ide.incomplete_grammar import find_syntax_defect
from skeleta.syntax import Document


def generate_sentences(
    document: Document, budget: Budget, max_count: int, seed: int | None = None
) -> list[str]:
    """Return up to `max_count` sentences: the shortest ones, or with a `seed` a random sample.

    Raises:
        SkeletaError: `document` has a syntax error.
    """
    if defect := find_syntax_defect(document):
        raise SkeletaError(f"cannot generate sentences: {defect.message}")
    if seed is None:
        sentences = iter_shortest_sentences(document.grammar, None, budget)
    else:
        sentences = iter_sampled_sentences(document.grammar, seed, None, budget)
    return [
        format_inline_sentence(words, document.tokenizer) for words in islice(sentences, max_count)
    ]
