"""Find the closest sentence that a feature grammar accepts."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA, Levenshtein

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Terminal, cache_per_grammar
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.features import FeatureGrammar
from skeleta.parsing.recovery.repair import Repair, find_closest_sentence
from skeleta.unification.approximation import DEFAULT_MAX_STEPS, compute_approximation
from skeleta.unification.chart import parse_words

_MAX_REPLACEMENTS_PER_WORD = 6
_MAX_EDITED_POSITIONS = 40


def find_closest_feature_sentence(
    grammar: FeatureGrammar, words: Sequence[str], start: str, error_range: range, budget: Budget
) -> Repair | None:
    """Return the closest sentence to `words` that is found within `budget`.

    Another form of one word is tried first, since that repairs most agreement errors. Any other
    edit is searched for in a context-free approximation. The feature parser confirms each result.
    """
    with suppress(OutOfBudgetError, LimitError):
        share = budget.allocate_share(0.5)
        for candidate in _iter_single_edits(grammar, words, error_range):
            if tree := next(parse_words(grammar, candidate, start, share).iter_trees(), None):
                return Repair(tuple(candidate), tree, proved=True)
    with suppress(OutOfBudgetError, LimitError):
        approximation = compute_approximation(grammar, start, DEFAULT_MAX_STEPS, budget)
        share = budget.allocate_share(0.7)
        if repair := find_closest_sentence(approximation.grammar, words, start, share):
            sentence = _prefer_similar_words(grammar, words, repair.words, start, budget)
            tree = next(parse_words(grammar, sentence, start, budget).iter_trees())
            return Repair(tuple(sentence), tree, repair.proved and approximation.is_exact)
    return None


def _iter_single_edits(
    grammar: FeatureGrammar, words: Sequence[str], error_range: range
) -> Iterator[list[str]]:
    """Yield `words` with one word replaced: in `error_range` first, and the most similar first."""
    positions = sorted(range(len(words)), key=lambda position: position not in error_range)
    replacements = [
        (position not in error_range, -similarity, -position, word)
        for position in positions[:_MAX_EDITED_POSITIONS]
        for word, similarity in _rank_alternative_words(grammar, words[position])
    ]
    for _, _, negated_position, word in sorted(replacements):
        yield _replace_word(words, -negated_position, word)


def _prefer_similar_words(
    grammar: FeatureGrammar,
    words: Sequence[str],
    sentence: Sequence[str],
    start: str,
    budget: Budget,
) -> Sequence[str]:
    """Where `sentence` replaces one of `words`, use the most similar word that also parses."""
    for edit in islice(Levenshtein.editops(words, sentence), _MAX_EDITED_POSITIONS):
        if edit.tag == "replace":
            for word, _ in _rank_alternative_words(grammar, words[edit.src_pos]):
                candidate = _replace_word(sentence, edit.dest_pos, word)
                if not parse_words(grammar, candidate, start, budget).is_empty:
                    sentence = candidate
                    break
    return sentence


def _replace_word(words: Sequence[str], position: int, word: str) -> list[str]:
    return [*words[:position], word, *words[position + 1 :]]


def _rank_alternative_words(grammar: Grammar, word: str) -> list[tuple[str, float]]:
    """Return the alternatives that are spelled most like `word`, each with its similarity."""
    candidates = _list_alternative_words(grammar, word)
    matches = process.extract(
        word, candidates, scorer=OSA.normalized_similarity, limit=_MAX_REPLACEMENTS_PER_WORD
    )
    return [(match, similarity) for match, similarity, _ in matches]


def _list_alternative_words(grammar: Grammar, word: str) -> list[str]:
    """Return the other words of the nonterminals that have `word`, or all words if none has."""
    rule_indices = index_symbol_uses(grammar).get(Terminal(word))
    if not rule_indices:
        return [terminal.word for terminal in grammar.terminals]
    words_by_lhs = _index_words_by_lhs(grammar)
    names = dict.fromkeys(grammar.rules[index].lhs for index in rule_indices)
    words = dict.fromkeys(other for name in names for other in words_by_lhs[name])
    return [other for other in words if other != word]


@cache_per_grammar
def _index_words_by_lhs(grammar: Grammar) -> dict[str, list[str]]:
    words_by_lhs: dict[str, list[str]] = {}
    for lhs, rhs, _ in grammar.rules:
        words = (symbol.word for symbol in rhs if isinstance(symbol, Terminal))
        words_by_lhs.setdefault(lhs, []).extend(words)
    return words_by_lhs
