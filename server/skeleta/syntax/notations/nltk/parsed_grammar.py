"""The `ParsedGrammar` of NLTK's notation, over the line-based parse state."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain

from skeleta.diagnostics import Diagnostic
from skeleta.grammar import Grammar
from skeleta.grammar.cache import inherit_caches
from skeleta.syntax.notations.nltk.compatibility import NltkCompatibility, check_nltk_compatibility
from skeleta.syntax.notations.nltk.completion import get_completion_context
from skeleta.syntax.notations.nltk.diagnostics import compute_diagnostics
from skeleta.syntax.notations.nltk.edit.editor import NltkEditor
from skeleta.syntax.notations.nltk.edit.printer import NltkPrinter
from skeleta.syntax.notations.nltk.errors.collect import collect_syntax_errors
from skeleta.syntax.notations.nltk.errors.messages import SyntaxDiagnostic
from skeleta.syntax.notations.nltk.errors.operators import (
    describe_unread_operator,
    find_operator_obstacle,
)
from skeleta.syntax.notations.nltk.errors.unsupported_notations import UnsupportedNotation
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import ANGLE_BRACKET_NAME, ARROW_PATTERN, TokenKind
from skeleta.syntax.notations.nltk.parser.resolver import strip_angle_brackets
from skeleta.syntax.notations.nltk.source_map import NltkSourceMap, find_start_symbol
from skeleta.syntax.protocol import CompletionContext, SourceInfo
from skeleta.syntax.semantics import ContextFreeSemantics
from skeleta.syntax.tokenizer import WhitespaceTokenizer
from skeleta.text.span import Position

_RULE_PREFIX = re.compile(rf"(?:{ANGLE_BRACKET_NAME.pattern}|\S*?)\s*{ARROW_PATTERN}")
_EBNF_PUNCTUATION = "()[]{},;*+?"


class NltkParsedGrammar:
    """One version of a text. It has no reference cycle, so an old version is freed at once."""

    def __init__(self, text: str, info: SourceInfo, previous: NltkParsedGrammar | None) -> None:
        self.text = text
        self.info = info
        self.parse_state: NltkParse = NltkParse(
            text,
            previous.parse_state if previous else None,
            info.extension,
            is_strict=bool(info.loader),
        )
        self.lines = self.parse_state.lines
        rules = tuple(chain.from_iterable(self.parse_state.rules))
        grammar = Grammar(find_start_symbol(self.parse_state), rules)
        if previous and previous.grammar == grammar:
            grammar = previous.grammar
        elif previous:
            inherit_caches(grammar, previous.grammar)
        self.grammar: Grammar = grammar
        self.source_map = NltkSourceMap(self.parse_state, grammar)
        self.tokenizer = WhitespaceTokenizer(grammar)
        self.printer = NltkPrinter(self.parse_state)
        self.editor = NltkEditor(self.parse_state, grammar, self.source_map)

    @cached_property
    def semantics(self) -> ContextFreeSemantics:
        return ContextFreeSemantics(has_relative_weights=bool(self.parse_state.weight_totals))

    @cached_property
    def _error_summary(self) -> tuple[list[SyntaxDiagnostic], UnsupportedNotation | None]:
        return collect_syntax_errors(
            self.parse_state,
            lambda: describe_unread_operator(self.parse_state, self.operator_obstacle),
        )

    @cached_property
    def operator_obstacle(self) -> str | None:
        """Why the text cannot have operators, if it cannot."""
        is_strict = bool(self.info.loader)
        return find_operator_obstacle(self.parse_state, self.grammar, is_strict=is_strict)

    @property
    def syntax_errors(self) -> Sequence[SyntaxDiagnostic]:
        """At most one error for each line, and one for all lines in another notation."""
        errors, _ = self._error_summary
        return errors

    @property
    def unsupported_notation(self) -> str | None:
        _, notation = self._error_summary
        return notation.name if notation else None

    @cached_property
    def compatibility(self) -> NltkCompatibility:
        if self.unsupported_notation:
            return NltkCompatibility(unsupported_notation=self.unsupported_notation)
        return check_nltk_compatibility(
            self.parse_state, self.grammar, is_error_free=not self.syntax_errors, info=self.info
        )

    @property
    def assumptions(self) -> tuple[str, ...]:
        return self.compatibility.assumptions

    @property
    def load_error(self) -> str | None:
        return self.compatibility.load_error

    @cached_property
    def names_in_invalid_statements(self) -> frozenset[str]:
        return frozenset(
            strip_angle_brackets(text)
            for _, statement in self.parse_state.tokenized_statements
            if statement.errors
            for token in statement.syntax.tokens
            if token.kind is TokenKind.SYMBOL
            for text in (token.text, token.text.strip(_EBNF_PUNCTUATION) or token.text)
        )

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        return compute_diagnostics(self, code)

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        return get_completion_context(self.parse_state, position)

    def is_rule_prefix(self, text: str) -> bool:
        return _RULE_PREFIX.match(text) is not None
