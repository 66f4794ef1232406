"""Edits that add or change a directive. Arguments and results refer to the file.

Each function raises `UnsupportedEditError` if the document lacks `EditCapability.COMMENT`.
"""

from collections.abc import Sequence
from itertools import pairwise

from skeleta.corpus.sentences import format_inline_sentence
from skeleta.errors import UnsupportedEditError
from skeleta.grammar.edit import EditCapability
from skeleta.syntax.directives.accepts import format_accept_directive
from skeleta.syntax.directives.examples import (
    Example,
    format_example,
    format_expectation,
    has_expectation_prefix,
)
from skeleta.syntax.directives.index import PROSE_DIRECTIVE
from skeleta.syntax.directives.suppressions import format_ignore_directive
from skeleta.syntax.document import Document
from skeleta.syntax.layout import count_common_ends
from skeleta.syntax.protocol import ParsedGrammar
from skeleta.text.characters import INVISIBLE_CHARACTERS
from skeleta.text.edit import Edit
from skeleta.text.span import Position, Span

_TEXT_START = Position(0, 0)


def build_example_edits(
    document: Document, words: Sequence[str], start: str | None = None, expected: bool | int = True
) -> list[Edit]:
    """Return edits after which the document has an example for `words` that expects `expected`.

    Existing examples with the same sentence and start symbol are updated. Otherwise a line is added
    below the last example, or after a blank line at the end of the grammar.

    Args:
        document: The document to edit.
        words: The tokens of the sentence.
        start: The nonterminal to parse the sentence as. The default is the start symbol.
        expected: Whether the sentence must parse, or its exact number of parse trees. True leaves
            an existing positive count unchanged, because the count implies it.
    """
    _require_comment_capability(document)
    parsed, examples = document.parsed, document.directives.examples
    default_start = document.grammar.start
    start = start or default_start
    read_back_words = parsed.tokenizer.split_sentence(parsed.tokenizer.join_tokens(words))
    matches = [
        example
        for example in examples
        if list(example.words) == read_back_words and (example.start or default_start) == start
    ]
    if matches:
        edits = [
            _build_expectation_edit(parsed, example, expected)
            for example in matches
            if not _implies(example.expected, expected)
        ]
    else:
        sentence = format_inline_sentence(words, parsed.tokenizer)
        line = format_example(parsed, sentence, None if start == default_start else start, expected)
        return _build_new_example_edits(document, line)
    return document.region.encode_edits(edits)


def _build_new_example_edits(document: Document, text: str) -> list[Edit]:
    """Append the line `text`, or put it before a last statement that would absorb it."""
    parsed, examples = document.parsed, document.directives.examples
    insertion = _build_example_insertion(parsed.lines, examples, text)
    edits = document.region.encode_edits([insertion])
    if len(document.reparse(edits).examples) > len(examples):
        return edits
    # The statement extends to the end of the text, as the C code after Bison's second `%%` does.
    line = insertion.span.line
    statement = parsed.source_map.find_statement(Position(line, len(parsed.lines[line].rstrip())))
    position = statement.span.start if statement else _TEXT_START
    return document.region.encode_edits([_build_line_insertion(parsed, position, text)])


def _implies(existing: bool | int, expected: bool | int) -> bool:
    """Return whether every sentence that meets the expectation `existing` meets `expected`."""
    if expected is True:
        return bool(existing)
    return existing is not True and existing == expected


def _build_example_insertion(lines: Sequence[str], examples: Sequence[Example], text: str) -> Edit:
    if examples:
        line, separator = examples[-1].span.line, "\n"
    else:
        nonblank_lines = (line for line in reversed(range(len(lines))) if lines[line].strip())
        if (last_line := next(nonblank_lines, None)) is None:
            return Edit(Span(*_TEXT_START, *_TEXT_START), f"{text}\n")
        line, separator = last_line, "\n\n"
    return Edit(Span(line, len(lines[line]), line, len(lines[line])), separator + text)


def build_example_update_edits(
    document: Document,
    example: Example,
    words: Sequence[str] | None = None,
    expected: bool | int | None = None,
) -> list[Edit]:
    """Return edits that change the `words` or the `expected` result of one of `document.examples`.

    An argument that is None leaves its part unchanged.
    """
    _require_comment_capability(document)
    parsed = document.parsed
    local = document.directives.examples[document.examples.index(example)]
    expected = local.expected if expected is None else expected
    if words is None:
        edit = _build_expectation_edit(parsed, local, expected)
    else:
        edit = _build_sentence_edit(parsed, local, words, expected)
    return document.region.encode_edits([edit])


def _build_sentence_edit(
    parsed: ParsedGrammar, example: Example, words: Sequence[str], expected: bool | int
) -> Edit:
    """Return the edit that replaces only the tokens that differ, or else the entire example."""
    old_words, spans = example.words, example.word_spans
    sentence = format_inline_sentence(words, parsed.tokenizer)
    has_same_expectation = format_expectation(expected) == format_expectation(example.expected)
    changes_header = not example.expected_span and _starts_like_header(sentence)
    has_attached_tokens = any(left.end == right.start for left, right in pairwise(spans))
    is_word_sequence = (
        old_words and words and not (parsed.tokenizer.is_raw_text or has_attached_tokens)
    )
    if not (is_word_sequence and has_same_expectation) or changes_header:
        return Edit(example.span, format_example(parsed, sentence, example.start, expected))
    prefix, suffix = count_common_ends(old_words, words, min(len(old_words), len(words)) - 1)
    span = spans[prefix].extend_to(spans[len(spans) - suffix - 1])
    return Edit(span, parsed.tokenizer.join_tokens(words[prefix : len(words) - suffix]))


def _starts_like_header(sentence: str) -> bool:
    """Return whether `sentence` could be misread as part of the header or as an expectation."""
    return sentence.startswith((">", "=")) or has_expectation_prefix(sentence)


def _build_expectation_edit(parsed: ParsedGrammar, example: Example, expected: bool | int) -> Edit:
    """Return the edit that makes `example` expect `expected`, and preserves its sentence's text."""
    if not example.words or example.raw_text:
        return Edit(example.span, format_example(parsed, example.sentence, example.start, expected))
    sentence_start = example.word_spans[0].start
    if example.expected_span is None:
        prefix = "" if expected is True else f"{format_expectation(expected)} : "
        return Edit(Span(*sentence_start, *sentence_start), prefix)
    sentence = parsed.lines[sentence_start.line][sentence_start.column :]
    if expected is True and not _starts_like_header(sentence):
        return Edit(Span(*example.expected_span.start, *sentence_start), "")
    if example.is_starred:
        span = Span(*example.expected_span.start, *sentence_start)
        return Edit(span, f"{format_expectation(expected)} : ")
    return Edit(example.expected_span, format_expectation(expected))


def build_suppression_edits(document: Document, code: str, span: Span | None) -> list[Edit]:
    """Return edits that suppress `code` for the statement or example at the start of `span`.

    If `span` is None or starts in neither, `code` is suppressed for the entire document.
    """
    target = _find_directive_target(document, span)
    directive = format_ignore_directive([code], is_file_wide=target is None)
    return _build_directive_edits(document, target, directive)


def build_prose_edits(document: Document) -> list[Edit]:
    """Return edits that make the document ignore case and separate punctuation in sentences."""
    return _build_directive_edits(document, None, PROSE_DIRECTIVE)


def build_accept_edits(document: Document, key: str, span: Span) -> list[Edit]:
    """Return edits that accept the ambiguity cause with `key`, above the statement at `span`."""
    target = _find_directive_target(document, span)
    return _build_directive_edits(document, target, format_accept_directive(key))


def _find_directive_target(document: Document, span: Span | None) -> Position | None:
    """Return the start, in the region, of the statement or example at the start of `span`."""
    if span is None or (position := document.find_region_position(span.start)) is None:
        return None
    target = document.parsed.source_map.find_statement(position)
    example = document.directives.find_example(position.line)
    if target:
        return target.span.start
    return example.span.start if example else None


def _build_directive_edits(document: Document, target: Position | None, text: str) -> list[Edit]:
    _require_comment_capability(document)
    edit = build_comment_insertion(document.parsed, target or _TEXT_START, text)
    return document.region.encode_edits([edit])


def build_comment_insertion(parsed: ParsedGrammar, position: Position, text: str) -> Edit:
    """Return a region edit that inserts a comment line with `text` directly before `position`.

    If another statement precedes `position` on its line, the line is broken there.
    """
    return _build_line_insertion(parsed, position, parsed.printer.format_comment(text))


def _build_line_insertion(parsed: ParsedGrammar, position: Position, comment: str) -> Edit:
    preceding_text = parsed.lines[position.line][: position.column]
    indentation = "".join(
        character for character in preceding_text if character not in INVISIBLE_CHARACTERS
    )
    if indentation.strip():
        return Edit(Span(*position, *position), f"\n{comment}\n")
    return Edit(Span(position.line, 0, position.line, 0), f"{indentation}{comment}\n")


def _require_comment_capability(document: Document) -> None:
    if EditCapability.COMMENT not in document.capabilities:
        name = document.unsupported_notation or document.notation.name
        raise UnsupportedEditError(f"skeleta cannot write comments in {name} notation")
