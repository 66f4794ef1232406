"""The parser's input tokens: plain words, or words with weighted candidate tags."""

import math
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Final, NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar, Rule, Terminal, cache_per_grammar

WILDCARD_TAG: Final = "*"

_WEIGHTED_TAG_PATTERN = re.compile(r"(.+):([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)")
_TAG_TERMINAL_PREFIX = "\n"
"""No terminal in a grammar file contains a line break, so tag terminals cannot collide with one."""


class TaggedToken(NamedTuple):
    """A word with its candidates, as a tagger or a speech recognizer gives them.

    Attributes:
        word: The text of the token.
        tags: Pairs of a tag and a weight. A tag that names a nonterminal covers the word, whatever
            the nonterminal's rules. Any other tag names a terminal, which is read instead of the
            word. `*` stands for every preterminal. Without tags, the token is the plain word.
    """

    word: str
    tags: tuple[tuple[str, float], ...] = ()


type SentenceToken = str | TaggedToken

ANY_WORD: Final = TaggedToken("\0")
"""A token that matches every terminal. A parse tree shows the terminal that it matched."""


def read_tagged(sentence: str | Iterable[str]) -> list[TaggedToken]:
    """Read tokens such as `time`, `time/N`, `time/N:0.8|V:0.2`, `time/*` and `time:0.7|thyme:0.3`.

    Args:
        sentence: Text to split at whitespace, or the text of each token.

    Returns:
        Tokens that `parse` accepts instead of words. A tag without a weight has weight 1.

    Raises:
        SkeletaError: A tag is empty, or its weight is negative or not finite.

    Example:
        >>> read_tagged("flies/N:0.2|V")
        [TaggedToken(word='flies', tags=(('N', 0.2), ('V', 1.0)))]
    """
    token_texts = sentence.split() if isinstance(sentence, str) else sentence
    return [_parse_token(text) for text in token_texts]


def get_word(token: SentenceToken) -> str:
    return token if isinstance(token, str) else token.word


def get_tags(token: SentenceToken) -> tuple[tuple[str, float], ...]:
    return () if isinstance(token, str) else token.tags


def iter_expanded_tags(grammar: Grammar, token: SentenceToken) -> Iterator[tuple[str, float]]:
    """Yield the tags of `token` with their weights, with `*` replaced by every preterminal."""
    for tag, weight in get_tags(token):
        for name in compute_preterminals(grammar) if tag == WILDCARD_TAG else [tag]:
            yield name, weight


def make_tag_terminal(nonterminal: str) -> Terminal:
    """Return the terminal that matches a token tagged `nonterminal`. See `add_tag_rules`."""
    return Terminal(_TAG_TERMINAL_PREFIX + nonterminal)


def get_tagged_nonterminal(word: str) -> str | None:
    """Return the nonterminal whose tag terminal has `word`, or None for an ordinary word."""
    return word[1:] if word.startswith(_TAG_TERMINAL_PREFIX) else None


@cache_per_grammar
def add_tag_rules(grammar: Grammar) -> Grammar:
    """Return `grammar` with an appended rule from each nonterminal to its tag terminal."""
    weight = Fraction(1) if grammar.is_weighted else None
    names = (*grammar.nonterminals, *grammar.undefined_nonterminals)
    tag_rules = (Rule(name, (make_tag_terminal(name),), weight) for name in names)
    return Grammar(grammar.start, (*grammar.rules, *tag_rules))


@cache_per_grammar
def compute_preterminals(grammar: Grammar) -> tuple[str, ...]:
    """Return the nonterminals that have a rule with a single terminal, and the undefined ones."""
    names = (lhs for lhs, rhs, _ in grammar.rules if len(rhs) == 1 and type(rhs[0]) is Terminal)
    return (*dict.fromkeys(names), *grammar.undefined_nonterminals)


def _parse_token(text: str) -> TaggedToken:
    word, _, tags_text = text.rpartition("/")
    if word and tags_text:
        return TaggedToken(word, tuple(_parse_tag(tag, text) for tag in tags_text.split("|")))
    alternatives = text.split("|")
    if len(alternatives) > 1 and all(map(_WEIGHTED_TAG_PATTERN.fullmatch, alternatives)):
        weighted_words = tuple(_parse_tag(alternative, text) for alternative in alternatives)
        first_word, _ = weighted_words[0]
        return TaggedToken(first_word, weighted_words)
    return TaggedToken(text)


def _parse_tag(text: str, token_text: str) -> tuple[str, float]:
    match = _WEIGHTED_TAG_PATTERN.fullmatch(text)
    tag, weight = (match[1], float(match[2])) if match else (text, 1.0)
    if not tag:
        raise SkeletaError(f"`{token_text}` has an empty tag: write tags as in `time/N|V`")
    if not 0 <= weight < math.inf:
        raise SkeletaError(f"the weight of `{tag}` in `{token_text}` must be a number, 0 or more")
    return tag, weight
