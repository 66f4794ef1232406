"""The `ParsedGrammar` of the notation of feature grammars."""

import re
from collections.abc import Sequence
from functools import cached_property

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Fix, Severity
from skeleta.grammar.features import Category, FeatureGrammar
from skeleta.syntax.notations.fcfg import renaming
from skeleta.syntax.notations.fcfg.completion import get_completion_context
from skeleta.syntax.notations.fcfg.editor import FeatureEditor
from skeleta.syntax.notations.fcfg.printer import FeaturePrinter
from skeleta.syntax.notations.fcfg.reader import NAME, StatementError
from skeleta.syntax.notations.fcfg.source_map import FeatureSourceMap
from skeleta.syntax.notations.fcfg.statements import LocatedStatement, iter_statements_and_comments
from skeleta.syntax.notations.fcfg.suspicious_features import find_suspicious_features
from skeleta.syntax.notations.fcfg.vocabulary import FeatureVocabulary
from skeleta.syntax.protocol import CompletionContext
from skeleta.syntax.semantics import ContextFreeSemantics
from skeleta.syntax.source_map import Comment
from skeleta.syntax.tokenizer import WhitespaceTokenizer
from skeleta.text.edit import Edit
from skeleta.text.lines import split_lines
from skeleta.text.span import Position, Span

_RULE_PREFIX = re.compile(r"[\w-]+(?:[\[/].*?)?\s*->")


class FeatureParsedGrammar:
    """One version of a text. It also implements `FeatureRenamer`."""

    unsupported_notation = None
    assumptions = ()
    load_error = None
    semantics = ContextFreeSemantics(precision="superset", allows_weights=False)

    def __init__(self, text: str, previous: FeatureParsedGrammar | None) -> None:
        self.text = text
        self.lines = split_lines(text)
        previous_statements = previous.source_map.statements if previous else ()
        reusable = {item.parsed.text: item.parsed for item in previous_statements}
        parts = list(iter_statements_and_comments(self.lines, reusable))
        statements = [part for part in parts if isinstance(part, LocatedStatement)]
        comments = [part for part in parts if isinstance(part, Comment)]
        self.source_map: FeatureSourceMap = FeatureSourceMap(self.lines, statements, comments)
        self.grammar: FeatureGrammar = _build_grammar(self.source_map)
        if previous and previous.grammar == self.grammar:
            self.grammar.analysis_cache.update(previous.grammar.analysis_cache)
        self.tokenizer = WhitespaceTokenizer(self.grammar)
        self.printer = FeaturePrinter(self.grammar)
        self.editor = FeatureEditor(text, self.grammar, self.source_map, self.printer)

    @cached_property
    def _vocabulary(self) -> FeatureVocabulary:
        return FeatureVocabulary(statement.parsed for statement in self.source_map.statements)

    @cached_property
    def names_in_invalid_statements(self) -> frozenset[str]:
        statements = (statement.parsed for statement in self.source_map.statements)
        texts = (parsed.text.replace("->", " ") for parsed in statements if parsed.error)
        return frozenset(NAME.findall(" ".join(texts)))

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        errors = [
            _build_syntax_error(statement, error)
            for statement in self.source_map.statements
            if (error := statement.parsed.error)
        ]
        if code == SYNTAX_ERROR_CODE:
            return errors
        if errors:  # An invalid statement may set any feature.
            return ()
        return find_suspicious_features(self.grammar, self.source_map, self._vocabulary)

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        return get_completion_context(self.source_map, position, lambda: self._vocabulary)

    def is_rule_prefix(self, text: str) -> bool:
        return _RULE_PREFIX.match(text) is not None

    def find_feature_name(self, position: Position) -> Span | None:
        if (result := renaming.find_name_at(self.source_map, position)) is None:
            return None
        statement, token = result
        return statement.get_span(token.start, token.end)

    def compute_feature_rename_edits(self, position: Position, new_name: str) -> list[Edit]:
        result = renaming.find_name_at(self.source_map, position)
        return renaming.compute_rename_edits(self.source_map, *result, new_name) if result else []


def _build_grammar(source_map: FeatureSourceMap) -> FeatureGrammar:
    statements = source_map.statements
    declaration = source_map.start_declaration
    start = declaration.parsed.start_category if declaration else None
    left_hand_sides = (statement.parsed.lhs for statement in statements)
    start = start or next(filter(None, left_hand_sides), Category.from_name(""))
    return FeatureGrammar(
        start.name,
        tuple([rule for statement in statements for rule in statement.parsed.backbone_rules]),
        feature_rules=tuple([rule for item in statements for rule in item.parsed.rules]),
        start_category=start,
        line_numbers=tuple([item.line + 1 for item in statements for _ in item.parsed.rules]),
    )


def _build_syntax_error(statement: LocatedStatement, error: StatementError) -> Diagnostic:
    span = statement.get_span(error.start, error.end)
    fixes: tuple[Fix, ...] = ()
    if (text := error.replacement) is not None:
        title = "Move the comment to the next line" if "\n" in text else f"Write `{text}`"
        fixes = (Fix.from_edits(title, [Edit(span, text)]),)
    return Diagnostic(SYNTAX_ERROR_CODE, Severity.ERROR, error.message, span, fixes=fixes)
