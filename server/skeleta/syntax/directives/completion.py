"""What can be typed in a comment: diagnostic codes, and the parts of an example line."""

import re

from skeleta.syntax.directives.examples import Example
from skeleta.syntax.directives.suppressions import DIRECTIVE_PREFIX
from skeleta.syntax.protocol import CompletionContext, CompletionKind
from skeleta.syntax.source_map import Comment
from skeleta.text.span import Position, Span

_PARTIAL_CODE = re.compile(rf"\b{DIRECTIVE_PREFIX}\s*ignore(?:-file)?\[(?:[^\]]*[,\s])?([\w-]*)$")
_PARTIAL_START_SYMBOL = re.compile(r"[^\s>]+")


def get_comment_completion_context(
    comment: Comment, example: Example | None, position: Position, example_marker: str
) -> CompletionContext | None:
    """Return what can be typed at `position` in `comment`, which contains `example` if any."""
    typed_length = position.column - comment.span.column - len(comment.marker)
    if position.line != comment.span.line or typed_length < 0:
        return None
    typed_text = comment.text[:typed_length]
    if example and not (example.start_span and example.start_span.contains_position(position)):
        return _get_sentence_context(example, typed_text, position)
    if code := _PARTIAL_CODE.search(typed_text):
        span = _make_span_before(position, len(code[1]))
        return CompletionContext(CompletionKind.DIAGNOSTIC_CODE, span, code[1])
    can_be_example = comment.is_own_line and comment.marker == example_marker
    if can_be_example and _PARTIAL_START_SYMBOL.fullmatch(typed_text):
        span = _make_span_before(position, len(typed_text))
        return CompletionContext(CompletionKind.NONTERMINAL, span, typed_text.removeprefix("<"))
    return None


def _get_sentence_context(
    example: Example, typed_text: str, position: Position
) -> CompletionContext | None:
    """Return the context in the sentence. `typed_text` is the comment's text up to `position`."""
    text_column = position.column - len(typed_text)
    if example.expected_span and not example.is_starred:
        is_in_sentence = ":" in typed_text[example.expected_span.column - text_column :]
    else:
        is_in_sentence = ">" in typed_text
    if not is_in_sentence or example.raw_text is not None:
        return None
    finished_count = sum(span.end_column < position.column for span in example.word_spans)
    start_column = position.column
    if finished_count < len(example.word_spans):
        start_column = min(start_column, example.word_spans[finished_count].column)
    return CompletionContext(
        CompletionKind.SENTENCE,
        _make_span_before(position, position.column - start_column),
        prefix=typed_text[start_column - text_column :].lstrip("'\""),
        example=example,
        preceding_words=example.words[:finished_count],
    )


def _make_span_before(position: Position, length: int) -> Span:
    return Span(position.line, position.column - length, *position)
