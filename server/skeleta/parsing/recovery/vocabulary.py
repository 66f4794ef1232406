"""The words that occur in the sentences of a start symbol, with lookups for near matches."""

from collections.abc import Sequence
from functools import cached_property

from skeleta.grammar import Grammar, Terminal, cache_per_grammar
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.analysis.reachability import find_useful_rules
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.parsing.tagged_input import WILDCARD_TAG, SentenceToken, get_tags, get_word
from skeleta.text.spelling import SpellingIndex

_MAX_SIMILAR_WORDS = 3
_MAX_EDIT_DISTANCE = 2
_CHARACTERS_PER_EDIT = 3


class Vocabulary:
    """The words of the useful rules under `start_symbol`. `compute_vocabulary` caches one.

    Attributes:
        words: The words, as an ordered set.
        has_sentences: Whether `start_symbol` is productive.
    """

    def __init__(self, grammar: Grammar, start_symbol: str) -> None:
        self.grammar = grammar
        self.start_symbol = start_symbol
        rules = [grammar.rules[index] for index in find_useful_rules(grammar, [start_symbol])]
        self.words = dict.fromkeys(
            symbol.word for rule in rules for symbol in rule.rhs if isinstance(symbol, Terminal)
        )
        self.has_sentences = bool(rules)
        self._word_by_casefold: dict[str, str] = {}
        for word in self.words:
            self._word_by_casefold.setdefault(word.casefold(), word)
        self._multiword_terminals: dict[str, list[str]] = {}
        for word in sorted(self.words, key=len, reverse=True):
            if len(parts := word.split()) > 1:
                self._multiword_terminals.setdefault(parts[0], []).append(word)

    def can_match(self, token: SentenceToken) -> bool:
        """Return whether `token` is a word of the vocabulary, or has a tag that some rule has."""
        if get_tags(token):
            return not self.is_absent_from_grammar(token)
        return any(word in self.words for word in get_terminal_words(get_word(token)))

    def is_absent_from_grammar(self, token: SentenceToken) -> bool:
        """Return whether no rule, even a useless one, has the word or any tag of `token`."""
        used_symbols = index_symbol_uses(self.grammar)
        if not (tags := get_tags(token)):
            return all(
                Terminal(word) not in used_symbols for word in get_terminal_words(get_word(token))
            )
        return not any(
            tag == WILDCARD_TAG
            or tag in self.grammar.rule_indices_by_lhs
            or tag in used_symbols
            or Terminal(tag) in used_symbols
            for tag, _ in tags
        )

    def find_ignoring_case(self, word: str) -> str | None:
        """Return the first word of the vocabulary that equals `word` apart from case."""
        return self._word_by_casefold.get(word.casefold())

    def find_similar_words(self, word: str) -> list[str]:
        """Return the nearest words within one edit of `word`, or within two of a long `word`.

        Words at the same distance are in the order of the grammar.
        """
        max_distance = min(_MAX_EDIT_DISTANCE, len(word) // _CHARACTERS_PER_EDIT)
        if not (matches := self._spelling_index.find_similar(word, max_distance)):
            return []
        nearest_words = {match.word for match in matches if match.distance == matches[0].distance}
        return [other for other in self.words if other in nearest_words][:_MAX_SIMILAR_WORDS]

    def get_multiword_terminals(self, first_word: str) -> Sequence[str]:
        """Return the words that contain whitespace and start with `first_word`, longest first."""
        return self._multiword_terminals.get(first_word, ())

    def segment_word(self, word: str) -> tuple[str, ...] | None:
        """Split `word` into the fewest words of the vocabulary, ignoring case, or return None.

        It is never split between two alphanumeric characters.
        """
        best_by_end: dict[int, tuple[str, ...]] = {0: ()}
        for end in range(1, len(word) + 1):
            if end < len(word) and word[end - 1 : end + 1].isalnum():
                continue
            segmentations = []
            for start, previous_segments in best_by_end.items():
                segment = word[start:end]
                if match := segment if segment in self.words else self.find_ignoring_case(segment):
                    segmentations.append((*previous_segments, match))
            if segmentations:
                best_by_end[end] = min(segmentations, key=len)
        return best_by_end.get(len(word))

    @cached_property
    def _spelling_index(self) -> SpellingIndex:
        return SpellingIndex(self._word_by_casefold.values())


@cache_per_grammar
def compute_vocabulary(grammar: Grammar, start_symbol: str) -> Vocabulary:
    return Vocabulary(grammar, start_symbol)
