"""Find the preterminals to which a word could be added so that its sentence parses."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.parsing.forest.forest import parse
from skeleta.parsing.tagged_input import (
    WILDCARD_TAG,
    SentenceToken,
    TaggedToken,
    compute_preterminals,
)

_MAX_PRETERMINALS_PER_WORD = 3


class LexicalSuggestion(NamedTuple):
    """Add the rule that derives `word` from `preterminal`."""

    word: str
    preterminal: str


def find_lexical_suggestions(
    grammar: Grammar,
    tokens: Sequence[SentenceToken],
    start_symbol: str,
    positions: Sequence[int],
    budget: Budget,
) -> tuple[LexicalSuggestion, ...]:
    """Suggest preterminals for each untagged word at `positions`, as far as `budget` allows.

    While one of these words is tested, the others may be any preterminal.
    """
    wildcard_tokens = list(tokens)
    words = []
    for position in positions:
        if isinstance(word := tokens[position], str):
            wildcard_tokens[position] = _make_wildcard_token(word)
            words.append(word)
    suggestions = []
    with suppress(OutOfBudgetError, LimitError):
        for word in dict.fromkeys(words):
            names = _iter_valid_preterminals(grammar, wildcard_tokens, start_symbol, word, budget)
            for name in islice(names, _MAX_PRETERMINALS_PER_WORD):
                suggestions.append(LexicalSuggestion(word, name))
    return tuple(suggestions)


def _iter_valid_preterminals(
    grammar: Grammar, tokens: Sequence[SentenceToken], start_symbol: str, word: str, budget: Budget
) -> Iterator[str]:
    """Yield the tags for the wildcard tokens of `word` with which `tokens` parse.

    Preterminals with more rules come first. This is group testing: a set of tags is tried in one
    parse, and is bisected only if that parse succeeds.
    """
    wildcard_token, rule_indices_by_lhs = _make_wildcard_token(word), grammar.rule_indices_by_lhs
    preterminals = sorted(
        compute_preterminals(grammar), key=lambda name: -len(rule_indices_by_lhs.get(name, ()))
    )
    stack = [preterminals] if preterminals else []
    while stack:
        names = stack.pop()
        tagged_token = TaggedToken(word, tuple((name, 1) for name in names))
        sentence = [tagged_token if token == wildcard_token else token for token in tokens]
        if not parse(grammar, sentence, start_symbol, budget).accepted:
            continue
        if len(names) == 1:
            yield names[0]
        else:
            middle = len(names) // 2
            stack += [names[middle:], names[:middle]]


def _make_wildcard_token(word: str) -> TaggedToken:
    return TaggedToken(word, ((WILDCARD_TAG, 1),))
