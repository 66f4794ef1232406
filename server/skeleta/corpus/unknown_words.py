"""Word signatures: the terminals that stand for the words which a grammar lacks.

A signature such as `<unk-cap-s>` records the shape and the suffix of a word, as in the lexicon of
Klein and Manning (2003). The suffixes are English. In other languages only the shape applies.
"""

from skeleta.grammar import Grammar
from skeleta.grammar.lexeme import Lexeme
from skeleta.grammar.unicode_names import compute_vocabulary

GENERIC_SIGNATURE = "<unk>"
"""A grammar has an unknown-word model if it has this terminal."""

_SUFFIXES = ("ing", "ed", "ly", "ion", "er", "est", "al", "ity", "ive", "ble", "ss", "s", "y")
_MIN_STEM_LENGTH = 2


def list_signatures(word: str) -> list[str]:
    """Return the signatures of `word`, from the most specific to `GENERIC_SIGNATURE`."""
    features = []
    if any(map(str.isdigit, word)):
        features.append("num")
    elif not any(map(str.isalpha, word)):
        features.append("sym")
    elif word[0].isupper():
        features.append("cap")
    if "-" in word[1:-1]:
        features.append("dash")
    suffixes = (suffix for suffix in _SUFFIXES if word[_MIN_STEM_LENGTH:].endswith(suffix))
    if suffix := next(suffixes, None):
        features.append(suffix)
    return [f"<{'-'.join(['unk', *features[:count]])}>" for count in range(len(features), -1, -1)]


def has_unknown_word_model(grammar: Grammar) -> bool:
    return GENERIC_SIGNATURE in compute_vocabulary(grammar)


def match_signature(word: str, grammar: Grammar) -> str:
    """Return `word`, as a token of its most specific signature if `grammar` has only that."""
    vocabulary = compute_vocabulary(grammar)
    if word in vocabulary or GENERIC_SIGNATURE not in vocabulary:
        return word
    signature = next(signature for signature in list_signatures(word) if signature in vocabulary)
    return Lexeme(word, (signature,))
