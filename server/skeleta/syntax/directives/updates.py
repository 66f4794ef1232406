"""Keeping directives consistent with a `GrammarEdit`. Results refer to the file."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.edit import GrammarEdit
from skeleta.syntax.directives.accepts import (
    compute_key_updates,
    format_accept_directive,
    parse_accept_directive,
)
from skeleta.syntax.directives.edits import build_comment_insertion
from skeleta.syntax.directives.examples import has_expectation_prefix
from skeleta.syntax.directives.suppressions import format_ignore_directive
from skeleta.syntax.document import Document
from skeleta.syntax.layout import LAYOUT_WHITESPACE
from skeleta.syntax.protocol import ParsedGrammar
from skeleta.syntax.source_map import Comment, Statement
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex
from skeleta.text.span import Position, Span


class _CommentChange(NamedTuple):
    """A replacement of `comment.text[start:end]` by `text`, with `extra_comments` above it."""

    comment: Comment
    start: int
    end: int
    text: str
    extra_comments: Sequence[str] = ()


def build_directive_updates(document: Document, edit: GrammarEdit) -> list[Edit]:
    """Return the edits of comments that must precede the text edits of `edit`.

    They rename symbols in examples, update `accept` keys, and remove the `ignore` directives of
    deleted statements, which would otherwise cover the next statement.
    """
    changes_by_comment = defaultdict[Comment, list[_CommentChange]](list)
    for change in (*_iter_accept_changes(document, edit), *_iter_ignore_changes(document, edit)):
        # The words of an example are a sentence, even if they resemble a directive.
        if not document.directives.find_example(change.comment.span.line):
            changes_by_comment[change.comment].append(change)
    edits = list(_iter_example_renames(document, edit))
    for comment, changes in changes_by_comment.items():
        edits += _iter_comment_edits(document.parsed, comment, changes)
    return document.region.encode_edits(sorted(edits, key=lambda text_edit: text_edit.span))


def _iter_example_renames(document: Document, edit: GrammarEdit) -> Iterator[Edit]:
    if not edit.rename:
        return
    printer, tokenizer = document.printer, document.tokenizer
    for example in document.directives.examples:
        if example.start and example.start_span and example.start in edit.rename:
            new_start = edit.rename_symbol(example.start)
            yield Edit(example.start_span, printer.format_source_symbol(new_start))
        if tokenizer.is_raw_text:
            continue
        words = [_rename_word(word, edit) for word in example.words]
        is_misread = has_expectation_prefix(tokenizer.join_tokens(words))
        for index, span in enumerate(example.word_spans):
            prefix = "true : " if is_misread and index == 0 and not example.expected_span else ""
            if prefix or words[index] != example.words[index]:
                yield Edit(span, prefix + tokenizer.join_tokens([words[index]]))


def _rename_word(word: str, edit: GrammarEdit) -> str:
    """Return the new text of the terminal `word`, unless `edit` turns it into a nonterminal."""
    symbol: Symbol = Terminal(word)
    new_symbol = edit.rename_symbol(symbol)
    return new_symbol.word if isinstance(new_symbol, Terminal) else word


def _iter_accept_changes(document: Document, edit: GrammarEdit) -> Iterator[_CommentChange]:
    key_updates = compute_key_updates(document.directives.accepted_keys, document.grammar, edit)
    present_keys = set(document.directives.accepted_keys.difference(key_updates))
    for comment in document.directives.directive_comments:
        directive = parse_accept_directive(comment.text)
        if directive and directive.key in key_updates:
            new_keys = [key for key in key_updates[directive.key] if key not in present_keys]
            present_keys.update(new_keys)
            *extra_comments, text = [format_accept_directive(key) for key in new_keys] or [""]
            yield _CommentChange(comment, directive.start, directive.end, text, extra_comments)


def _iter_ignore_changes(document: Document, edit: GrammarEdit) -> Iterator[_CommentChange]:
    for comment, directive, statements, examples in document.directives.suppressions:
        if statements and _is_deleted(statements[-1], edit):
            codes = [code for code in directive.codes if examples and "example" in code]
            text = format_ignore_directive(codes) if codes else ""
            yield _CommentChange(comment, directive.start, directive.end, text)


def _is_deleted(statement: Statement, edit: GrammarEdit) -> bool:
    return bool(statement.rule_indices) and all(
        index in edit.replace and not edit.replace[index] for index in statement.rule_indices
    )


def _iter_comment_edits(
    parsed: ParsedGrammar, comment: Comment, changes: Sequence[_CommentChange]
) -> Iterator[Edit]:
    """Yield the edits for `changes`, or the deletion of `comment` if they leave it empty."""
    edits = []
    retained_parts = []
    offset = 0
    for _, start, end, text, extra_comments in sorted(changes):
        if start < offset:  # An `accept` key extends to the last `]`, over any other directive.
            continue
        for extra_comment in extra_comments:
            yield build_comment_insertion(parsed, _get_anchor(parsed, comment), extra_comment)
        edits.append(Edit(_get_text_span(comment, start, end), text))
        retained_parts += [comment.text[offset:start], text]
        offset = end
    retained_text = "".join([*retained_parts, comment.text[offset:]])
    if retained_text.strip(comment.marker + LAYOUT_WHITESPACE):
        yield from edits
    else:
        yield Edit(_get_deletion_span(parsed.lines, comment), "")


def _get_anchor(parsed: ParsedGrammar, comment: Comment) -> Position:
    """Return a position near `comment` before which a comment line can be inserted."""
    statement = parsed.source_map.find_statement(comment.span.start)
    return statement.span.start if statement else comment.span.start


def _get_text_span(comment: Comment, start: int, end: int) -> Span:
    """Return the span of `comment.text[start:end]`. A block comment can have several lines."""
    prefix = " " * comment.span.column + comment.marker
    span = LineIndex(prefix + comment.text).get_span(len(prefix) + start, len(prefix) + end)
    return span.shift_lines(comment.span.line)


def _get_deletion_span(lines: Sequence[str], comment: Comment) -> Span:
    """Return the span of `comment` with the layout before it, and its line end if it is alone."""
    line, column, end_line, end_column = comment.span
    start_column = len(lines[line][:column].rstrip(LAYOUT_WHITESPACE))
    if start_column == 0 and end_column == len(lines[end_line]) and end_line + 1 < len(lines):
        return Span(line, 0, end_line + 1, 0)
    return Span(line, start_column, end_line, end_column)


def build_inherited_suppressions(
    original: Document, edited: Document, edit: GrammarEdit
) -> list[Edit]:
    """Return edits of `edited` that copy `ignore` directives to the statements that rules moved to.

    A statement inherits a code only if all of its rules succeed rules for which the code was
    suppressed, so that no directive starts to cover an unrelated rule.
    """
    successors_by_code = defaultdict[str, set[tuple[str, tuple[Symbol, ...]]]](set)
    for suppression in original.directives.suppressions:
        for statement in suppression.statements:
            for index in statement.rule_indices:
                rules = (*edit.replace.get(index, ()), *edit.successors.get(index, ()))
                for code in suppression.directive.codes:
                    successors_by_code[code].update((rule.lhs, rule.rhs) for rule in rules)
    source_map, grammar = edited.parsed.source_map, edited.grammar
    old_rules = (
        {(rule.lhs, rule.rhs) for rule in original.grammar.rules} if successors_by_code else ()
    )
    codes_by_position = defaultdict[Position, set[str]](set)
    for code, successors in successors_by_code.items():
        inheriting_indices = {
            index
            for name in {lhs for lhs, _ in successors}
            for index in grammar.rule_indices_by_lhs.get(name, ())
            if (rule_key := (name, grammar.rules[index].rhs)) in successors
            and rule_key not in old_rules
        }
        for start in {source_map.get_statement_start(index) for index in inheriting_indices}:
            new_statement = source_map.find_statement(start)
            if (
                new_statement
                and inheriting_indices.issuperset(new_statement.rule_indices)
                and not edited.directives.is_suppressed(code, start)
            ):
                codes_by_position[new_statement.span.start].add(code)
    edits = [
        build_comment_insertion(edited.parsed, position, format_ignore_directive(codes))
        for position, codes in sorted(codes_by_position.items())
    ]
    return edited.region.encode_edits(edits)
