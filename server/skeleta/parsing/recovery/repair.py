"""Find the sentence at the least edit distance from tokens that do not parse.

An edit inserts, deletes or replaces a word, or transposes two adjacent words. Local repair (after
Burke and Fisher 1987) is tried first: it is fast at any length, and most sentences have one error.
If its result may not be minimal, `covering_grammar` finds one that is.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, count
from typing import NamedTuple

lazy from rapidfuzz.distance import OSA

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.generation.enumeration import WordSequence, iter_shortest_sentences
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.analysis.shortest_yield import compute_shortest_yields
from skeleta.grammar.helpers import splice_helpers
from skeleta.parsing.forest.forest import Forest, parse
from skeleta.parsing.recovery.covering_grammar import find_minimum_distance_sentence
from skeleta.parsing.recovery.vocabulary import Vocabulary, compute_vocabulary
from skeleta.parsing.tagged_input import ANY_WORD, SentenceToken, get_word

_MAX_SPELLING_CORRECTIONS = 20
_MAX_INSERTED_WORDS = 1_000
_FALLBACK_BUDGET_SECONDS = 1

_MIN_BACKTRACK_DISTANCE = 2
_BACKTRACK_TOKEN_BUDGET = 1_000
"""The distance before the error at which edits are tried is this, divided by the length."""


class Repair(NamedTuple):
    """A sentence that is close to the input.

    Attributes:
        words: The sentence.
        tree: Its best parse tree.
        proved: Whether no sentence needs fewer insertions, deletions and replacements.
    """

    words: WordSequence
    tree: Tree
    proved: bool


def find_closest_sentence(
    grammar: Grammar, tokens: Sequence[SentenceToken], start_symbol: str, budget: Budget
) -> Repair | None:
    """Return the closest sentence to `tokens` that is found within `budget`.

    If none is found in time, the result is the shortest sentence. It is None only if
    `start_symbol` is unproductive, or its shortest sentence is too large to display.
    """
    shortest_yield = compute_shortest_yields(grammar).get(start_symbol)
    if shortest_yield is None or shortest_yield.length > len(tokens) + _MAX_INSERTED_WORDS:
        return None
    repair = None
    with suppress(OutOfBudgetError, LimitError):
        repair = _repair_locally(grammar, tokens, start_symbol, budget)
    words = [token for token in tokens if isinstance(token, str)]
    if len(words) == len(tokens) and not (repair and repair.proved):
        with suppress(OutOfBudgetError, LimitError):
            repair = _repair_globally(grammar, words, start_symbol, repair, budget)
    if repair is None:
        with suppress(OutOfBudgetError, LimitError):
            sentence = next(iter_shortest_sentences(grammar, start_symbol))
            forest = parse(grammar, sentence, start_symbol, Budget(_FALLBACK_BUDGET_SECONDS))
            repair = _build_repair(forest)
    return repair


def _repair_locally(
    grammar: Grammar, tokens: Sequence[SentenceToken], start_symbol: str, budget: Budget
) -> Repair:
    """Correct the spelling of the unknown tokens. If that does not parse, edit greedily."""
    vocabulary = compute_vocabulary(grammar, start_symbol)
    masked_tokens = [token if vocabulary.can_match(token) else ANY_WORD for token in tokens]
    unknown_count = masked_tokens.count(ANY_WORD)
    corrected_tokens = masked_tokens
    if unknown_count <= _MAX_SPELLING_CORRECTIONS:
        corrected_tokens = [_correct_spelling(token, vocabulary) for token in tokens]
    forest = parse(grammar, corrected_tokens, start_symbol, budget)
    if not forest.accepted:
        forest = _apply_greedy_edits(grammar, masked_tokens, start_symbol, budget)
    repair = _build_repair(forest)
    distance = OSA.distance([get_word(token) for token in tokens], repair.words)
    return repair._replace(proved=distance <= max(1, unknown_count))


def _repair_globally(
    grammar: Grammar,
    words: Sequence[str],
    start_symbol: str,
    local_repair: Repair | None,
    budget: Budget,
) -> Repair | None:
    """Prove `local_repair` minimal, or replace it. If the input is too long, return it as it is."""
    sentence = find_minimum_distance_sentence(grammar, words, start_symbol, budget)
    if sentence is None:
        return local_repair
    if local_repair and OSA.distance(words, local_repair.words) <= OSA.distance(words, sentence):
        return local_repair._replace(proved=True)
    return _build_repair(parse(grammar, sentence, start_symbol, budget))._replace(proved=True)


def _correct_spelling(token: SentenceToken, vocabulary: Vocabulary) -> SentenceToken:
    """Return `token` if it is known, or else the most similar word, or else `ANY_WORD`."""
    if vocabulary.can_match(token):
        return token
    if isinstance(token, str) and (similar_words := vocabulary.find_similar_words(token)):
        return similar_words[0]
    return ANY_WORD


def _build_repair(forest: Forest) -> Repair:
    tree = next(forest.trees()).tree
    return Repair(tuple(tree.words()), splice_helpers(tree), proved=False)


def _apply_greedy_edits(
    grammar: Grammar, tokens: list[SentenceToken], start_symbol: str, budget: Budget
) -> Forest:
    """Repeat the edit that leaves the fewest tokens unread, and then complete the sentence."""
    forest = parse(grammar, tokens, start_symbol, budget)
    while not forest.accepted:
        unread_count = len(tokens) - forest.position
        candidates = _iter_single_edits(tokens, forest.position)
        if unread_count == 0:
            candidates = chain(candidates, _iter_completions(tokens))
        for candidate in candidates:
            candidate_forest = parse(grammar, candidate, start_symbol, budget)
            if candidate_forest.accepted:
                return candidate_forest
            if len(candidate) - candidate_forest.position < unread_count:
                tokens, forest = candidate, candidate_forest
                unread_count = len(tokens) - forest.position
    return forest


def _iter_single_edits(
    tokens: list[SentenceToken], error_position: int
) -> Iterator[list[SentenceToken]]:
    """Yield each transposition, insertion, replacement and deletion at or before the error."""
    max_distance = max(_MIN_BACKTRACK_DISTANCE, _BACKTRACK_TOKEN_BUDGET // (len(tokens) + 1))
    for index in reversed(range(max(0, error_position - max_distance), error_position + 1)):
        before, after = tokens[:index], tokens[index + 1 :]
        if after:
            yield [*before, after[0], tokens[index], *after[1:]]
        yield [*before, ANY_WORD, *tokens[index:]]
        if index < len(tokens):
            yield [*before, ANY_WORD, *after]
            yield [*before, *after]


def _iter_completions(tokens: list[SentenceToken]) -> Iterator[list[SentenceToken]]:
    """Yield the viable prefix `tokens` with 2, 3, ... wildcards appended. One of these parses."""
    return (tokens + [ANY_WORD] * length for length in count(2))
