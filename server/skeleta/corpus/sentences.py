"""Tokenization of sentences, and NLTK's sentence file format.

A sentence file has one sentence per line. A line can start with an expectation: a parse count
(`2 :`) or a Boolean (`true :`, `false :`). A leading `*` means `false :`, unless it is a word of
the grammar. A line that starts with `#`, `%` or `;` is a comment.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple, Protocol

from skeleta.corpus.raw_text import decode_raw_text, encode_raw_text
from skeleta.corpus.unknown_words import has_unknown_word_model, match_signature
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.characters import list_character_sets, split_characters
from skeleta.grammar.lexeme import get_terminal_words
from skeleta.grammar.unicode_names import compute_vocabulary, resolve_word
from skeleta.limits import MAX_SENTENCE_LENGTH
from skeleta.text.characters import INVISIBLE_CHARACTERS, is_character_sequence

_COMMENT_MARKERS = ("#", "%", ";")
_EXPECTATION = re.compile(
    r"\s*(?:(?P<boolean>[Tt]rue|[Ff]alse)\s*:|(?P<count>[0-9]+)\s*:(?![0-9]))"
)
_STAR_MARKER = re.compile(r"\s*(?P<word>(?P<star>\*)\S*)")
# Matches up to the next whitespace. The lookahead captures a quoted string that starts there.
_TOKEN = re.compile(r"""(?='([^']*)'(?!\S)|"([^"]*)"(?!\S)|)\S+""")


class SentenceTokenizer(Protocol):
    """Converts between the text of a sentence and its tokens. `Document.tokenizer` is one."""

    @property
    def is_raw_text(self) -> bool:
        """Whether whitespace can be significant, so that a line may need `corpus.raw_text`."""

    def split_sentence(self, text: str) -> list[str]: ...

    def join_tokens(self, words: Sequence[str]) -> str:
        """Return the text that `split_sentence` splits into `words`."""


class SentenceLine(NamedTuple):
    """A sentence in a sentence file.

    Attributes:
        line: The line index, from 0.
        words: The tokens of the sentence.
        expected: The parse count, whether the sentence must parse, or None without a prefix.
    """

    line: int
    words: tuple[str, ...]
    expected: bool | int | None


class ExpectationPrefix(NamedTuple):
    """The prefix of a sentence. `value` and `value_offsets` are None if there is no prefix."""

    value: bool | int | None
    value_offsets: tuple[int, int] | None
    sentence_offset: int


def iter_sentence_tokens(text: str, start: int, grammar: Grammar) -> Iterator[tuple[str, int, int]]:
    """Yield `(word, start offset, end offset)` for each token of `text` from offset `start`.

    Each word is in the Unicode normalization form that `grammar` uses for it.
    """
    offset = start
    while match := _TOKEN.search(text, offset):
        word, offset = match[0], match.end()
        if match.lastindex:
            terminal = _match_quoted_terminal(match[match.lastindex], word, grammar)
            if terminal is not None:
                word, offset = terminal, match.end(match.lastindex) + 1
        if not word.isascii():
            word = _normalize_word(word, grammar)
            if not word:
                continue
        yield match_signature(word, grammar), match.start(), offset


def _match_quoted_terminal(content: str, unquoted_word: str, grammar: Grammar) -> str | None:
    """Return the terminal that a quoted `content` denotes, or None if the quotes are literal."""
    if not _requires_quotes(content):
        return None
    vocabulary = compute_vocabulary(grammar)
    if not content and unquoted_word in vocabulary:  # The Penn Treebank's closing quote, `''`.
        return None
    word = resolve_word(content, grammar)
    return word if word in vocabulary else None


def _normalize_word(word: str, grammar: Grammar) -> str:
    """Return the grammar's form of `word`. An unknown word is stripped of invisible characters."""
    word = resolve_word(word, grammar)
    if word in compute_vocabulary(grammar):
        return word
    return resolve_word(word.strip(INVISIBLE_CHARACTERS), grammar)


def _requires_quotes(word: str) -> bool:
    """Return whether `word` is empty or contains whitespace."""
    return word.split() != [word]


def split_sentence(text: str, grammar: Grammar) -> list[str]:
    """Split `text` at whitespace. Quotes group only a terminal of `grammar` that has whitespace.

    For a character-level grammar, each character is a token.

    Raises:
        LimitError: The sentence exceeds `MAX_SENTENCE_LENGTH`.
    """
    if list_character_sets(grammar):
        return split_characters(text, grammar)
    words = text.split()
    MAX_SENTENCE_LENGTH.check_size(len(words))
    if text.isascii() and "'" not in text and '"' not in text:
        if has_unknown_word_model(grammar):
            return [match_signature(word, grammar) for word in words]
        return words
    return [word for word, _, _ in iter_sentence_tokens(text, 0, grammar)]


def resolve_token(word: str, grammar: Grammar) -> str:
    """Return the token for `word`: in the Unicode form of `grammar`, or as an unknown word."""
    return match_signature(resolve_word(word, grammar), grammar)


def join_sentence(words: Sequence[str]) -> str:
    """Return the text that `split_sentence` splits into `words`."""
    if is_character_sequence(words):
        return "".join(words)
    return " ".join(_format_word(word) for word in words)


def _format_word(word: str) -> str:
    has_both_quotes = "'" in word and '"' in word
    return str(Terminal(word)) if _requires_quotes(word) and not has_both_quotes else word


def format_inline_sentence(words: Sequence[str], tokenizer: SentenceTokenizer | None = None) -> str:
    """Return the sentence on one line. Raw text is quoted if `corpus.raw_text` requires it."""
    text = tokenizer.join_tokens(words) if tokenizer else join_sentence(words)
    is_raw_text = tokenizer.is_raw_text if tokenizer else is_character_sequence(words)
    return encode_raw_text(text) if is_raw_text else text


def split_inline_sentence(text: str, tokenizer: SentenceTokenizer) -> list[str]:
    """Return the tokens of a sentence in the form that `format_inline_sentence` returns."""
    return tokenizer.split_sentence(decode_raw_text(text).text if tokenizer.is_raw_text else text)


def format_sentence_line(words: Sequence[str], tokenizer: SentenceTokenizer | None = None) -> str:
    """Return the line of a sentence file that `read_sentences` reads as `words`.

    The line has the prefix `true :` if it would otherwise be blank, a comment or an expectation.
    """
    sentence = format_inline_sentence(words, tokenizer)
    if _is_sentence_line(sentence) and not _EXPECTATION.match(sentence):
        return sentence
    return f"true : {sentence}".rstrip()


def parse_expectation(text: str, start: int = 0) -> ExpectationPrefix:
    """Parse an optional prefix such as `2 :` or `false :` at offset `start` of `text`."""
    match = _EXPECTATION.match(text, start)
    if match is None:
        return ExpectationPrefix(None, None, start)
    if match["boolean"]:
        must_parse = match["boolean"].lower() == "true"
        return ExpectationPrefix(must_parse, match.span("boolean"), match.end())
    # `int` refuses a string of more than 4,300 digits, and a parse count can be longer.
    return ExpectationPrefix(int(Decimal(match["count"])), match.span("count"), match.end())


def parse_star_marker(
    text: str, start: int, grammar: Grammar, tokenizer: SentenceTokenizer | None
) -> ExpectationPrefix | None:
    """Parse the `*` of an ungrammatical sentence at offset `start`, unless it can be a token."""
    if (match := _STAR_MARKER.match(text, start)) is None:
        return None
    words = ["*", match["word"]]
    if tokenizer and tokenizer.is_raw_text:
        first_tokens = tokenizer.split_sentence(match["word"])[:1]
        words = [word for token in first_tokens for word in get_terminal_words(token)]
    return _make_star_prefix(match) if compute_vocabulary(grammar).isdisjoint(words) else None


def _make_star_prefix(match: re.Match[str]) -> ExpectationPrefix:
    return ExpectationPrefix(False, match.span("star"), match.end("star"))


def iter_sentence_lines(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Yield the index and the text of each of `lines` that is neither blank nor a comment."""
    return ((index, line) for index, line in enumerate(lines) if _is_sentence_line(line))


def _is_sentence_line(line: str) -> bool:
    return bool(line.strip()) and not line.startswith(_COMMENT_MARKERS)


def read_sentences(
    lines: Iterable[str],
    grammar: Grammar,
    tokenizer: SentenceTokenizer | None = None,
    *,
    has_star_marker: bool | None = None,
) -> Iterator[SentenceLine]:
    """Yield the sentences in the `lines` of a sentence file, tokenized for `grammar`.

    Pass the `tokenizer` of the grammar's document, if it has one. In raw text all whitespace is
    significant, apart from one space after an expectation. `has_star_marker` says whether a leading
    `*` is an expectation. By default it is one unless `grammar` has such a word.
    """
    for line_index, line in iter_sentence_lines(lines):
        prefix = parse_expectation(line)
        if has_star_marker is None:
            prefix = parse_star_marker(line, 0, grammar, tokenizer) or prefix
        elif has_star_marker and (match := _STAR_MARKER.match(line)):
            prefix = _make_star_prefix(match)
        text = line[prefix.sentence_offset :]
        if prefix.value is not None:
            text = text.removeprefix(" ")
        words = (
            split_inline_sentence(text, tokenizer) if tokenizer else split_sentence(text, grammar)
        )
        yield SentenceLine(line_index, tuple(words), prefix.value)


def read_positive_sentences(
    lines: Iterable[str], grammar: Grammar, tokenizer: SentenceTokenizer | None = None
) -> list[tuple[str, ...]]:
    """Return the tokens of each sentence in `lines` that is not marked `0 :` or `false :`."""
    sentences = read_sentences(lines, grammar, tokenizer)
    return [words for _, words, expected in sentences if expected is None or expected]
