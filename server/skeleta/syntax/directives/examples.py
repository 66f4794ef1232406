"""Example lines: comments that contain a sentence and its expected parse result."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skeleta.corpus.raw_text import decode_raw_text
from skeleta.corpus.sentences import join_sentence, parse_expectation, parse_star_marker
from skeleta.grammar import Terminal
from skeleta.grammar.unicode_names import resolve_nonterminal
from skeleta.syntax.layout import LAYOUT_WHITESPACE
from skeleta.syntax.protocol import InputToken, ParsedGrammar, Tokenizer
from skeleta.syntax.source_map import Comment, Occurrence, OccurrenceRole
from skeleta.text.span import Span

_HEADER = re.compile(
    r"""
    >(?![>=])                                           # `>>>` is a Python prompt
    | (?P<start>
        <(?P<bracketed_name>\w(?:[^<>|]*[^\s<>|])?)>    # a name that may contain spaces
        | [^\s#<>]\S*?
    )>(?!\S)
    """,
    re.VERBOSE,
)
"""The text between the comment marker and the sentence: `>`, or `NP>` with a start symbol."""


class Example(NamedTuple):
    """An example line.

    Attributes:
        span: The line from its comment marker, without trailing whitespace.
        start: The nonterminal to parse the sentence as, or None for the start symbol.
        words: The tokens of the sentence.
        word_spans: The location of each token.
        expected: Whether the sentence must parse, or its exact number of parse trees.
        start_span: The location of `start`, if it is written.
        expected_span: The location of `expected`, if it is written.
        raw_text: The sentence as it is written, in a notation whose sentences are raw text.
        is_starred: Whether `expected` is written as a leading `*`.
    """

    span: Span
    start: str | None
    words: tuple[str, ...]
    word_spans: tuple[Span, ...]
    expected: bool | int
    start_span: Span | None = None
    expected_span: Span | None = None
    raw_text: str | None = None
    is_starred: bool = False

    @property
    def sentence(self) -> str:
        """The sentence on one line: `raw_text`, or else the tokens separated by spaces."""
        return join_sentence(self.words) if self.raw_text is None else self.raw_text


def has_example_header(comment_text: str) -> bool:
    """Return whether a comment with this text after its marker could be read as an example."""
    return _HEADER.match(comment_text) is not None


def parse_example(comment: Comment, parsed: ParsedGrammar, tokenizer: Tokenizer) -> Example | None:
    """Return the example in `comment`, or None if it is an ordinary comment."""
    text = comment.text
    header = _HEADER.match(text)
    if not (header and comment.is_own_line and comment.marker == parsed.printer.comment_marker):
        return None
    start = header["bracketed_name"] or header["start"]
    # `S-> NP VP` is a rule that was commented out, unless the grammar defines `S-`.
    is_undefined = start and start not in parsed.grammar.rule_indices_by_lhs
    if is_undefined and parsed.is_rule_prefix(header[0]):
        return None
    line, text_column = comment.span.line, comment.span.column + len(comment.marker)

    def make_span(start_offset: int, end_offset: int) -> Span:
        return Span(line, text_column + start_offset, line, text_column + end_offset)

    star_prefix = parse_star_marker(text, header.end(), parsed.grammar, tokenizer)
    expected, expected_offsets, sentence_offset = star_prefix or parse_expectation(
        text, header.end()
    )
    raw_text = None
    if parsed.tokenizer.is_raw_text:
        start = start and resolve_nonterminal(start, parsed.grammar)
        raw_text = text[sentence_offset:].strip(LAYOUT_WHITESPACE)
        tokens = list(_iter_raw_tokens(raw_text, text.index(raw_text, sentence_offset), parsed))
    else:
        tokens = list(tokenizer.iter_tokens(text, sentence_offset))
    return Example(
        span=make_span(-len(comment.marker), len(text.rstrip(LAYOUT_WHITESPACE))),
        start=start,
        words=tuple(token.word for token in tokens),
        word_spans=tuple(make_span(token.start, token.end) for token in tokens),
        expected=True if expected is None else expected,
        start_span=make_span(*header.span("start")) if start else None,
        expected_span=make_span(*expected_offsets) if expected_offsets else None,
        raw_text=raw_text,
        is_starred=star_prefix is not None,
    )


def _iter_raw_tokens(raw_text: str, offset: int, parsed: ParsedGrammar) -> Iterator[InputToken]:
    """Yield the tokens of `raw_text`, with offsets in a comment in which it starts at `offset`."""
    text, offsets = decode_raw_text(raw_text)
    for word, start, end in parsed.tokenizer.iter_tokens(text):
        yield InputToken(word, offset + offsets[start], offset + offsets[end])


def iter_example_occurrences(example: Example) -> Iterator[Occurrence]:
    """Yield the start symbol of `example`, if it is written, and then its tokens, unless raw."""
    if example.start and example.start_span:
        yield Occurrence(example.start, example.start_span, OccurrenceRole.EXAMPLE)
    if example.raw_text is None:
        for word, span in zip(example.words, example.word_spans, strict=True):
            yield Occurrence(Terminal(word), span, OccurrenceRole.EXAMPLE)


def format_expectation(expected: bool | int) -> str:
    """Return `true`, `false` or the count."""
    return str(expected).lower()


def has_expectation_prefix(sentence: str) -> bool:
    """Return whether the start of `sentence`, as in `1 : 2`, would be read as an expectation."""
    expected, _, _ = parse_expectation(sentence)
    return expected is not None


def format_example(
    parsed: ParsedGrammar, sentence: str, start: str | None, expected: bool | int
) -> str:
    """Return an example line, with the expectation only where it is needed."""
    start_text = parsed.printer.format_source_symbol(start) if start else ""
    is_star_marker = parse_star_marker(sentence, 0, parsed.grammar, parsed.tokenizer) is not None
    parts = [f"{parsed.printer.comment_marker}{start_text}>"]
    if expected is not True or not sentence or has_expectation_prefix(sentence) or is_star_marker:
        parts.append(f"{format_expectation(expected)} :")
    if sentence:
        parts.append(sentence)
    return " ".join(parts)
