"""The tokenizers of notations whose terminals are words or characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from skeleta.corpus.sentences import iter_sentence_tokens, join_sentence, split_sentence
from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.grammar.characters import split_characters
from skeleta.limits import MAX_SENTENCE_LENGTH
from skeleta.syntax.protocol import InputToken, ParsedGrammar, Tokenizer
lazy from skeleta.corpus.prose import iter_prose_tokens


@dataclass(frozen=True)
class WhitespaceTokenizer:
    """A `Tokenizer` in which quotes group only a terminal of `grammar` that contains a space."""

    grammar: Grammar
    is_raw_text = False

    def split_sentence(self, text: str) -> list[str]:
        return split_sentence(text, self.grammar)

    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        return map(InputToken._make, iter_sentence_tokens(text, start, self.grammar))

    def join_tokens(self, words: Sequence[str]) -> str:
        return join_sentence(words)


class ProseTokenizer(WhitespaceTokenizer):
    """A `Tokenizer` that also ignores case and separates punctuation."""

    def split_sentence(self, text: str) -> list[str]:
        MAX_SENTENCE_LENGTH.check_size(len(text.split()))
        return [token.word for token in self.iter_tokens(text)]

    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        return map(InputToken._make, iter_prose_tokens(text, start, self.grammar))


def select_tokenizer(parsed: ParsedGrammar, *, is_prose: bool) -> Tokenizer:
    """Return the notation's tokenizer, or if `is_prose` a `ProseTokenizer`.

    Raises:
        SkeletaError: `is_prose` is true, and the notation's sentences are raw text.
    """
    if is_prose and parsed.tokenizer.is_raw_text:
        raise SkeletaError("this notation reads raw text, so it cannot ignore case and punctuation")
    return ProseTokenizer(parsed.grammar) if is_prose else parsed.tokenizer


@dataclass(frozen=True)
class CharacterTokenizer:
    """A `Tokenizer` whose tokens are the characters of the text, for a character-level grammar."""

    grammar: Grammar
    is_raw_text = True

    def split_sentence(self, text: str) -> list[str]:
        return split_characters(text, self.grammar)

    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        characters = enumerate(self.split_sentence(text[start:]), start)
        return (InputToken(character, offset, offset + 1) for offset, character in characters)

    def join_tokens(self, words: Sequence[str]) -> str:
        return "".join(words)
