"""Split a text into statements and comments. An unchanged statement is not read again."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from skeleta.grammar.features import (
    SLASH_FEATURE,
    TYPE_FEATURE,
    Category,
    FeatureRule,
    Structure,
    iter_variables,
)
from skeleta.syntax.notations.fcfg.reader import (
    FeatureToken,
    FeatureTokenKind,
    StatementError,
    StatementReader,
)
from skeleta.syntax.source_map import Comment
from skeleta.text.span import Span

COMMENT_MARKER = "#"


class AlternativeOffsets(NamedTuple):
    """The offsets of an alternative, and of each terminal and category name in it."""

    start: int
    end: int
    symbols: tuple[tuple[int, int], ...]


class FeatureUse(NamedTuple):
    """A feature inside `parent`, which is a category or, if `is_nested`, another feature."""

    parent: str
    feature: str
    atom: str | None
    is_nested: bool
    is_lhs: bool


_intern_use = lru_cache(maxsize=1 << 14)(FeatureUse)


class ParsedStatement:
    """The result of reading `text`, which is independent of its position in the file.

    Attributes:
        text: The statement from its first token on. A space replaces each continuing backslash.
        lhs: The left-hand side, even if a syntax error follows it.
        start_category: The category that a start declaration names.
    """

    def __init__(self, text: str) -> None:
        self.text = text
        self.rules: tuple[FeatureRule, ...] = ()
        self.start_category: Category | None = None
        self.error: StatementError | None = None
        reader = StatementReader(text)
        try:
            result = reader.read_statement()
        except StatementError as error:
            self.error = error.with_traceback(None)
        else:
            if isinstance(result, Category):
                self.start_category = result
            else:
                self.rules = result
        self.lhs = reader.lhs
        self.name_offsets = reader.name_offsets
        self.backbone_rules = tuple(rule.build_backbone_rule() for rule in self.rules)

    @cached_property
    def tokens(self) -> Sequence[FeatureToken]:
        """The tokens of a valid statement."""
        if self.error:
            return ()
        reader = StatementReader(self.text, records_tokens=True)
        reader.read_statement()
        return reader.tokens

    @cached_property
    def categories(self) -> Sequence[Category]:
        """The categories of a valid statement, by `FeatureToken.category_index`."""
        if not self.rules:
            return [self.start_category] if self.start_category else []
        return [self.rules[0].lhs, *(item for rule in self.rules for item in rule.rhs_categories)]

    @cached_property
    def alternatives(self) -> Sequence[AlternativeOffsets]:
        """The offsets of each rule. An empty alternative is at the end of its separator."""
        groups: list[list[FeatureToken]] = []
        for token in self.tokens:
            if token.kind is FeatureTokenKind.SEPARATOR:
                groups.append([token])
            elif groups and not token.path:
                groups[-1].append(token)
        return [
            AlternativeOffsets(
                min((token.start for token in tokens), default=separator.end),
                tokens[-1].end if tokens else separator.end,
                tuple(
                    (token.start, token.end)
                    for token in tokens
                    if token.kind is not FeatureTokenKind.CATEGORY
                ),
            )
            for separator, *tokens in groups
        ]

    @cached_property
    def feature_uses(self) -> Sequence[FeatureUse]:
        """The features of all categories, at any depth."""
        uses = []
        for index, category in enumerate(self.categories):
            is_lhs = index == 0 and bool(self.rules)
            queue = [(category.name, category.structure, False)]
            for parent, structure, is_nested in queue:
                for feature, value in structure.features:
                    if isinstance(value, Structure):
                        queue.append((feature, value, True))
                    if feature not in (TYPE_FEATURE, SLASH_FEATURE):
                        atom = value if isinstance(value, str) else None
                        uses.append(_intern_use(parent, feature, atom, is_nested, is_lhs))
        return uses

    @cached_property
    def single_variables(self) -> frozenset[str]:
        """The variables that no rule of the statement has twice, unless all its rules are words."""
        if not any(rule.rhs_categories for rule in self.rules):
            return frozenset()
        names, shared_names = set[str](), set[str]()
        for rule in self.rules:
            categories = rule.lhs, *rule.rhs_categories
            counts = Counter(name for item in categories for name in iter_variables(item.structure))
            names.update(counts)
            shared_names.update(name for name, use_count in counts.items() if use_count > 1)
        return frozenset(name for name in names - shared_names if not name.startswith("?_"))


class LocatedStatement(NamedTuple):
    """A statement whose text starts at `column` of `line`, and its last line and first rule."""

    parsed: ParsedStatement
    line: int
    column: int
    end_line: int
    first_rule_index: int

    @property
    def rule_indices(self) -> range:
        return range(self.first_rule_index, self.first_rule_index + len(self.parsed.rules))

    def get_span(self, start: int, end: int) -> Span:
        """Return the span of the statement's text between two offsets."""
        return Span(*self._get_position(start), *self._get_position(end))

    def _get_position(self, offset: int) -> tuple[int, int]:
        text = self.parsed.text
        if self.line == self.end_line or (line_break := text.rfind("\n", 0, offset)) < 0:
            return self.line, self.column + offset
        return self.line + text.count("\n", 0, offset), offset - line_break - 1


def iter_statements_and_comments(
    lines: Sequence[str], previous: Mapping[str, ParsedStatement]
) -> Iterator[LocatedStatement | Comment]:
    """Yield the parts of `lines`. `previous` has statements that were read before, by text."""
    rule_count = 0
    numbered_lines = enumerate(lines)
    for index, line in numbered_lines:
        content = (line.removeprefix("\ufeff") if index == 0 else line).lstrip()
        column = len(line) - len(content)
        if content.startswith(COMMENT_MARKER):
            span = Span(index, column, index, len(line))
            yield Comment(span, content[1:], COMMENT_MARKER, is_own_line=True)
            continue
        parts, end_index = [content], index
        while (stripped := parts[-1].rstrip()).endswith("\\"):
            parts[-1] = f"{stripped[:-1]} "
            if end_index + 1 < len(lines):
                end_index, next_line = next(numbered_lines)
                parts.append(next_line)
            else:
                break
        if text := "\n".join(parts).rstrip():
            parsed = previous.get(text) or ParsedStatement(text)
            yield LocatedStatement(parsed, index, column, end_index, rule_count)
            rule_count += len(parsed.rules)
