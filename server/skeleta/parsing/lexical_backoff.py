"""The last step of the unknown-word model: known words with parts of speech that they never had."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from skeleta.budget import Budget
from skeleta.corpus.unknown_words import has_unknown_word_model, list_signatures
from skeleta.grammar import Grammar, Terminal, cache_per_grammar
from skeleta.grammar.probability.weights import convert_to_float
from skeleta.parsing.forest.forest import Forest, parse
from skeleta.parsing.tagged_input import SentenceToken, TaggedToken

_UNSEEN_TAG_FACTOR = 1e-6
"""Multiplies the probability of a word's signature, so that few words get an unseen tag."""


def parse_with_backoff(
    grammar: Grammar, tokens: Sequence[SentenceToken], start: str | None, budget: Budget
) -> Forest:
    """Parse `tokens`. If that fails under an unknown-word model, retry with unseen tags."""
    forest = parse(grammar, tokens, start, budget)
    if forest.accepted or not grammar.is_weighted or not has_unknown_word_model(grammar):
        return forest
    tagged_tokens = [_add_unseen_tags(token, grammar) for token in tokens]
    tagged_forest = parse(grammar, tagged_tokens, start, budget)
    return tagged_forest if tagged_forest.accepted else forest


def _add_unseen_tags(token: SentenceToken, grammar: Grammar) -> SentenceToken:
    lexicon = _index_lexical_weights(grammar)
    if not isinstance(token, str) or token not in lexicon:
        return token
    signature_weights = next(filter(None, map(lexicon.get, list_signatures(token))), {})
    weights = {tag: _UNSEEN_TAG_FACTOR * weight for tag, weight in signature_weights.items()}
    return TaggedToken(token, tuple({**weights, **lexicon[token]}.items()))


@cache_per_grammar
def _index_lexical_weights(grammar: Grammar) -> Mapping[str, dict[str, float]]:
    """Map each word to its probability under each of its preterminals."""
    lexicon = defaultdict[str, dict[str, float]](dict)
    for index, weight in grammar.distinct_rule_weights.items():
        lhs, rhs, _ = grammar.rules[index]
        if len(rhs) == 1 and isinstance(terminal := rhs[0], Terminal):
            lexicon[terminal.word][lhs] = convert_to_float(weight)
    return dict(lexicon)
