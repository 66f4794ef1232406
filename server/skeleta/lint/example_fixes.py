"""Fixes that edit an example line, for the rules that report on examples."""

from collections.abc import Iterator, Sequence
from functools import partial

from skeleta.diagnostics import Fix
from skeleta.grammar.edit import EditCapability
from skeleta.syntax import Document, Example, build_example_update_edits
from skeleta.text.messages import format_token_span
from skeleta.text.span import Span
lazy from skeleta.parsing.recovery.diagnosis import ParseFailure


def get_token_span(example: Example, token_range: range) -> Span:
    """Return the span of the tokens in `token_range`, or of all of `example` if it is empty."""
    if not token_range:
        return example.span
    return example.word_spans[token_range[0]].extend_to(example.word_spans[token_range[-1]])


def build_example_fix(
    title: str,
    example: Example,
    *,
    words: Sequence[str] | None = None,
    expected: bool | int | None = None,
) -> Fix:
    """Return a fix that changes the `words` or the `expected` result of `example`."""
    change = partial(build_example_update_edits, example=example, words=words, expected=expected)
    return Fix(title, change, requires=EditCapability.COMMENT)


def iter_correction_fixes(
    document: Document, example: Example, failure: ParseFailure
) -> Iterator[Fix]:
    """Yield a fix for each correction of tokens that `failure` suggests."""
    for start, end, words in failure.corrections:
        old_text = format_token_span(example.words[start:end])
        new_text = format_token_span([document.tokenizer.join_tokens(words)])
        corrected_words = (*example.words[:start], *words, *example.words[end:])
        yield build_example_fix(f"Change {old_text} to {new_text}", example, words=corrected_words)
