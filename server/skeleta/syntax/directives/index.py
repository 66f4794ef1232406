"""The directives of one text, and the statements and examples to which each applies."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from skeleta.syntax.directives.accepts import parse_accept_directive
from skeleta.syntax.directives.examples import Example, parse_example
from skeleta.syntax.directives.suppressions import (
    DIRECTIVE_PREFIX,
    IgnoreDirective,
    iter_ignore_directives,
)
from skeleta.syntax.protocol import ParsedGrammar, Tokenizer
from skeleta.syntax.source_map import Comment, Statement, StatementRole
from skeleta.syntax.tokenizer import select_tokenizer
from skeleta.text.span import Position, Span

PROSE_DIRECTIVE = f"{DIRECTIVE_PREFIX} prose"

_PROSE = re.compile(rf"\s*{DIRECTIVE_PREFIX}\s*prose(?!\S)")
_MAX_DOC_COMMENT_LINES = 12
_RULER_CHARACTERS = "#/=-* \t"


class Suppression(NamedTuple):
    """An `ignore` directive in `comment`, and what it covers if it is not file-wide."""

    comment: Comment
    directive: IgnoreDirective
    statements: Sequence[Statement] = ()
    examples: Sequence[Example] = ()


class DirectiveIndex:
    """Reads directives from the comments of `parsed` on first use. Spans refer to `parsed.text`."""

    def __init__(self, parsed: ParsedGrammar) -> None:
        self._parsed = parsed
        self._source_map = parsed.source_map

    @cached_property
    def is_prose(self) -> bool:
        """Whether a `prose` directive applies. It has no effect on raw text."""
        has_directive = any(_PROSE.match(comment.text) for comment in self.directive_comments)
        return has_directive and not self._parsed.tokenizer.is_raw_text

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return select_tokenizer(self._parsed, is_prose=self.is_prose)

    @cached_property
    def examples(self) -> tuple[Example, ...]:
        comments = self._source_map.search_comments(">")
        examples = (parse_example(comment, self._parsed, self.tokenizer) for comment in comments)
        return tuple(example for example in examples if example)

    def find_examples_in(self, span: Span) -> Sequence[Example]:
        """Return the examples on the lines of `span`."""
        start = bisect_left(self.examples, span.line, key=_get_example_line)
        end = bisect_right(self.examples, span.end_line, key=_get_example_line)
        return self.examples[start:end]

    def find_example(self, line: int) -> Example | None:
        return next(iter(self.find_examples_in(Span(line, 0, line, 0))), None)

    @cached_property
    def directive_comments(self) -> Sequence[Comment]:
        """The comments that may contain a directive other than an example."""
        if DIRECTIVE_PREFIX not in self._parsed.text:
            return ()
        return self._source_map.search_comments(DIRECTIVE_PREFIX)

    @cached_property
    def accepted_keys(self) -> frozenset[str]:
        directives = (parse_accept_directive(comment.text) for comment in self.directive_comments)
        return frozenset(directive.key for directive in directives if directive)

    @cached_property
    def suppressions(self) -> Sequence[Suppression]:
        return [
            self._resolve_suppression(comment, directive)
            for comment in self.directive_comments
            for directive in iter_ignore_directives(comment.text)
        ]

    def _resolve_suppression(self, comment: Comment, directive: IgnoreDirective) -> Suppression:
        """Find what `directive` covers: the statement that contains `comment`, if there is one.

        Otherwise it covers the statements up to and including the next definition, and an example
        that only other directives separate from `comment`.
        """
        if directive.is_file_wide:
            return Suppression(comment, directive)
        if enclosing_statement := self._source_map.find_statement(comment.span.start):
            return Suppression(comment, directive, [enclosing_statement])
        statements = []
        for statement in self._source_map.iter_statements(comment.span.end):
            statements.append(statement)
            if statement.role is StatementRole.DEFINITION:
                break
        first_line = last_line = comment.span.end_line + 1
        while last_line in self._directive_lines:
            last_line += 1
        examples = self.find_examples_in(Span(first_line, 0, last_line, 0))
        return Suppression(comment, directive, statements, examples)

    @cached_property
    def _directive_lines(self) -> frozenset[int]:
        comments = self.directive_comments
        return frozenset(comment.span.line for comment in comments if comment.is_own_line)

    @cached_property
    def _targets_by_code(self) -> Mapping[str, set[Position | None]]:
        """For each code, the starts of the covered statements and examples. None is the file."""
        targets_by_code = defaultdict[str, set[Position | None]](set)
        for _, directive, statements, examples in self.suppressions:
            for code in directive.codes:
                targets = targets_by_code[code]
                targets.update(statement.extent.start for statement in statements)
                targets.update(example.span.start for example in examples)
                if directive.is_file_wide:
                    targets.add(None)
        return dict(targets_by_code)

    def is_suppressed(self, code: str, position: Position | None) -> bool:
        """Return whether `code` is suppressed at `position`, or with None for the entire text."""
        targets = self._targets_by_code.get(code, ())
        if None in targets:
            return True
        if not targets or position is None:
            return False
        if statement := self._source_map.find_statement(position):
            return statement.extent.start in targets
        example = self.find_example(position.line)
        return example is not None and example.span.start in targets

    def find_suppressed_rules(self, code: str) -> list[int]:
        if self.is_suppressed(code, None):
            return list(range(len(self._parsed.grammar.rules)))
        rule_indices = set[int]()
        for suppression in self.suppressions:
            if code in suppression.directive.codes:
                for statement in suppression.statements:
                    rule_indices.update(statement.rule_indices)
        return sorted(rule_indices)

    def find_statement_codes(self, start: Position) -> set[str]:
        """Return the codes that are suppressed for only the statement that starts at `start`."""
        return {code for code, targets in self._targets_by_code.items() if start in targets}

    def get_doc_comment(self, rule_index: int) -> list[str]:
        """Return the prose of the comment lines directly above the statement of a rule."""
        statement_line = self._source_map.get_statement_start(rule_index).line
        first_line = max(statement_line - _MAX_DOC_COMMENT_LINES, 0)
        comments = self._source_map.find_comments_in(Span(first_line, 0, statement_line, 0))
        texts = []
        next_line = statement_line
        for comment in reversed(comments):
            if not comment.is_own_line or comment.span.end_line != next_line - 1:
                break
            next_line = comment.span.line
            if DIRECTIVE_PREFIX not in comment.text and not self.find_example(next_line):
                texts.append(comment.text.strip(_RULER_CHARACTERS))
        return [text for text in reversed(texts) if text]


def _get_example_line(example: Example) -> int:
    return example.span.line
