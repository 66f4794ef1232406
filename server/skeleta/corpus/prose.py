"""Tokenization of ordinary writing: case is ignored, and punctuation is separated from words.

The grammar's vocabulary guides the split, so `Mr.` and `o'clock` stay whole if they are terminals.
Sentence punctuation that the grammar lacks is dropped.
"""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from skeleta.corpus.sentences import iter_sentence_tokens
from skeleta.corpus.unknown_words import match_signature
from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.grammar.lexeme import Lexeme, get_terminal_words
from skeleta.grammar.unicode_names import compute_vocabulary

_MAX_SPLIT_LENGTH = 200
_OPERATOR_CHARACTERS = "*/\\%&@#_-"
"""Unicode classes these as punctuation, but dropping one would change what a sentence says."""
_TYPOGRAPHIC_QUOTES = str.maketrans("‘’“”", "''\"\"")
_NEGATIVE_CLITIC = "n't"

# The cost of each kind of segment. A split of least total cost is chosen.
_TERMINAL_COST = 1
_OUTER_PUNCTUATION_COST = 2
_INNER_PUNCTUATION_COST = 500
_UNKNOWN_WORD_COST = 1_000


class _Token(NamedTuple):
    word: str
    start: int
    end: int


def iter_prose_tokens(text: str, start: int, grammar: Grammar) -> Iterator[tuple[str, int, int]]:
    """Yield `(word, start offset, end offset)` for each token of `text` from offset `start`.

    A word is spelled as its terminal is. If several terminals differ only by case, it matches all.
    """
    tokens: list[_Token] = []
    for word, word_start, word_end in iter_sentence_tokens(text, start, grammar):
        if _fold_word(word) in _index_folded_words(grammar) or len(word) > _MAX_SPLIT_LENGTH:
            tokens.append(_Token(str(word), word_start, word_end))
        else:
            tokens += _split_word(text, word_start, word_end, grammar)
    for word, word_start, word_end in _join_multiword_terminals(tokens, grammar):
        match _index_folded_words(grammar).get(_fold_word(word), ()):
            case []:
                yield match_signature(word, grammar), word_start, word_end
            case [terminal_word]:
                yield terminal_word, word_start, word_end
            case terminal_words:
                yield Lexeme(word, tuple(terminal_words)), word_start, word_end


def requires_prose_tokenization(words: Sequence[str], grammar: Grammar) -> bool:
    """Return whether `grammar` lacks one of `words`, but has every token of their prose reading."""
    vocabulary = compute_vocabulary(grammar)
    if any(isinstance(word, Lexeme) for word in words) or vocabulary.issuperset(words):
        return False
    tokens = iter_prose_tokens(" ".join(words), 0, grammar)
    return all(vocabulary.issuperset(get_terminal_words(word)) for word, _, _ in tokens)


def _fold_word(word: str) -> str:
    return unicodedata.normalize("NFC", word.casefold()).translate(_TYPOGRAPHIC_QUOTES)


@cache_per_grammar
def _index_folded_words(grammar: Grammar) -> Mapping[str, Sequence[str]]:
    words_by_folded_form = defaultdict[str, list[str]](list)
    for terminal in grammar.terminals:
        words_by_folded_form[_fold_word(terminal.word)].append(terminal.word)
    return dict(words_by_folded_form)


@cache_per_grammar
def _count_max_terminal_parts(grammar: Grammar) -> int:
    return max((len(terminal.word.split()) for terminal in grammar.terminals), default=1)


def _is_separator(character: str) -> bool:
    """Return whether `character` is punctuation, a symbol or an invisible format character."""
    category = unicodedata.category(character)
    return category[0] in "PS" or category == "Cf"


def _is_droppable(character: str) -> bool:
    is_symbol = unicodedata.category(character)[0] == "S" or character in _OPERATOR_CHARACTERS
    return _is_separator(character) and not is_symbol


def _split_word(text: str, start: int, end: int, grammar: Grammar) -> list[_Token]:
    """Split `text[start:end]` at punctuation, into as many terminals of `grammar` as needed."""
    boundaries = [
        offset
        for offset in range(start + 1, end)
        if _is_separator(text[offset - 1])
        or _is_separator(text[offset])
        or _fold_word(text[offset:end]).startswith(_NEGATIVE_CLITIC)
    ]
    best_splits: dict[int, tuple[int, list[_Token]]] = {start: (0, [])}
    for segment_end in [*boundaries, end]:
        candidates = []
        for segment_start, (cost, tokens) in best_splits.items():
            token = _Token(text[segment_start:segment_end], segment_start, segment_end)
            if _fold_word(token.word) in _index_folded_words(grammar):
                candidates.append((cost + _TERMINAL_COST, [*tokens, token]))
            elif len(token.word) == 1 and _is_droppable(token.word):
                outer_parts = text[start:segment_start], text[segment_end:end]
                is_outer = any(all(map(_is_separator, part)) for part in outer_parts)
                drop_cost = _OUTER_PUNCTUATION_COST if is_outer else _INNER_PUNCTUATION_COST
                candidates.append((cost + drop_cost, tokens))
            else:
                # The length makes it cheaper to separate punctuation than to include it.
                unknown_cost = _UNKNOWN_WORD_COST + (_OUTER_PUNCTUATION_COST + 1) * len(token.word)
                candidates.append((cost + unknown_cost, [*tokens, token]))
        best_splits[segment_end] = min(candidates)
    return best_splits[end][1]


def _join_multiword_terminals(tokens: Sequence[_Token], grammar: Grammar) -> Iterator[_Token]:
    """Join the tokens that spell a terminal such as `'New York'`, unless each is a terminal."""
    folded_words = _index_folded_words(grammar)
    index = 0
    while index < len(tokens):
        token, part_count = tokens[index], 1
        for end in range(
            index + 2, min(index + _count_max_terminal_parts(grammar), len(tokens)) + 1
        ):
            parts = [part.word for part in tokens[index:end]]
            has_unknown_part = any(_fold_word(part) not in folded_words for part in parts)
            if has_unknown_part and _fold_word(" ".join(parts)) in folded_words:
                token = _Token(" ".join(parts), token.start, tokens[end - 1].end)
                part_count = end - index
        yield token
        index += part_count
