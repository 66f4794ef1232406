"""The lowering stage for one statement: from tokens to rules, spans and syntax errors."""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from skeleta.errors import SkeletaError
from skeleta.grammar import Rule
from skeleta.limits import MAX_RULE_LENGTH
from skeleta.syntax.notations.nltk.dialect import Dialect, NumberRole
from skeleta.syntax.notations.nltk.errors.messages import (
    SyntaxDiagnostic,
    diagnose_invalid_statement,
    diagnose_second_weight,
    diagnose_shared_weight,
)
from skeleta.syntax.notations.nltk.errors.unexpected_tokens import UnexpectedTokenChecker
from skeleta.syntax.notations.nltk.errors.unsupported_notations import identify_unsupported_notation
from skeleta.syntax.notations.nltk.parser.lexer import (
    SourceToken,
    StatementKind,
    StatementStructure,
    TokenKind,
)
from skeleta.syntax.notations.nltk.parser.resolver import SymbolResolver, strip_angle_brackets
from skeleta.syntax.notations.nltk.parser.statement import LEADING_INTEGER, StatementTokens
from skeleta.syntax.notations.nltk.parser.weight_literals import is_ambiguous_weight, parse_weight
from skeleta.text.span import Span

_WEIGHT_INDEX_BY_ROLE = {NumberRole.WEIGHTS_FIRST: 0, NumberRole.WEIGHTS_LAST: -1}
_WEIGHT_PART = re.compile(r"[\[\]();:]|[^\s\[\]();:]+")
_SYMBOL_WITH_WEIGHT = re.compile(r"(?P<symbol>.*[^\d:])(?P<weight>:\d+(?:\.\d+)?)")
_APOSTROPHE_NAME = re.compile(r"'\w+")


class ResolvedAlternative(NamedTuple):
    """One alternative of a statement.

    Attributes:
        rule: The rule, with its weight as written.
        token_indices: The indices of the alternative's tokens in the statement.
        body: The span of those tokens.
        symbols: The token of each symbol of `rule.rhs`.
        weight: The token of the weight, which may precede the left-hand side.
        has_error: The alternative is on a line with a syntax error.
    """

    rule: Rule
    token_indices: range
    body: Span
    symbols: tuple[SourceToken, ...]
    weight: SourceToken | None
    has_error: bool


class ResolvedStatement(NamedTuple):
    """A lowered statement.

    Attributes:
        syntax: The tokens.
        name: The left-hand side or the declared start symbol, or "" if the statement is invalid.
        name_token: The token of `name`, or the first token if the statement is invalid.
        alternatives: All alternatives.
        valid_alternatives: The alternatives without an error, which are part of the grammar.
        errors: At most one syntax error per line.
        rule_number: The rule number before the left-hand side.
    """

    syntax: StatementTokens
    name: str
    name_token: SourceToken
    alternatives: tuple[ResolvedAlternative, ...] = ()
    valid_alternatives: tuple[ResolvedAlternative, ...] = ()
    errors: tuple[SyntaxDiagnostic, ...] = ()
    rule_number: SourceToken | None = None

    @property
    def kind(self) -> StatementKind | None:
        """The kind of statement, or None if it is invalid."""
        return self.syntax.structure.kind if self.name and self.syntax.structure else None

    @property
    def has_leading_weight(self) -> bool:
        """Whether a weight precedes the left-hand side."""
        has_prefix = bool(self.alternatives) and self.name_token is not self.syntax.tokens[0]
        return has_prefix and self.rule_number is None

    @property
    def terminator(self) -> SourceToken | None:
        """The `;` that ends the statement."""
        tokens = self.syntax.tokens
        if self.alternatives and self.alternatives[-1].token_indices.stop < len(tokens):
            return tokens[-1]
        return None

    @property
    def trailing_continuation(self) -> SourceToken | None:
        """A backslash on the last line, which would join a line inserted below to the statement."""
        return self.syntax.find_line_continuation(self.syntax.line_count - 1)


def lower_statement(
    syntax: StatementTokens, lines: Sequence[str], resolver: SymbolResolver
) -> ResolvedStatement:
    """Lower the statement with the tokens `syntax` and the source text `lines`."""
    tokens, dialect = syntax.tokens, resolver.dialect
    if len(tokens) == 1 and tokens[0].text == dialect.start_line_text:
        syntax = syntax._replace(structure=StatementStructure(StatementKind.DIRECTIVE, 0, ()))
    structure = syntax.structure
    if structure is None or not _is_valid_in_dialect(tokens, structure, dialect):
        error = diagnose_invalid_statement(syntax, lines[0])
        return ResolvedStatement(syntax, "", (tokens or syntax.trivia)[0], errors=(error,))
    name_token = tokens[structure.name_index]
    name = strip_angle_brackets(resolver.find_canonical_name(name_token.text) or name_token.text)
    if structure.kind is StatementKind.DIRECTIVE:
        return ResolvedStatement(syntax, name, name_token)

    leading_weight = tokens[0] if structure.name_index else None
    rule_number = None
    is_numbered = dialect.has_rule_numbers and structure.kind is StatementKind.RULE
    if is_numbered and leading_weight and LEADING_INTEGER.fullmatch(leading_weight.text):
        leading_weight, rule_number = None, leading_weight
    lowerer = _AlternativeLowerer(syntax, structure, lines, resolver, leading_weight)
    alternatives = tuple(
        [lowerer.lower_alternative(name, indices) for indices in structure.alternatives]
    )
    errors_by_row = lowerer.errors_by_row
    if leading_weight and len(alternatives) > 1:
        errors_by_row = {0: diagnose_shared_weight(leading_weight)}
        alternatives = tuple(alternative._replace(has_error=True) for alternative in alternatives)
    statement = ResolvedStatement(
        syntax, name, name_token, alternatives, alternatives, (), rule_number
    )
    return _attach_errors(statement, errors_by_row) if errors_by_row else statement


def _is_valid_in_dialect(
    tokens: Sequence[SourceToken], structure: StatementStructure, dialect: Dialect
) -> bool:
    if structure.kind is StatementKind.COLUMNS:
        return dialect.has_column_rules
    # Where terminals are quoted, `'S` lacks a closing quote.
    name = tokens[structure.name_index].text
    return dialect.has_unquoted_terminals or not _APOSTROPHE_NAME.fullmatch(name)


def _attach_errors(
    statement: ResolvedStatement, errors_by_row: dict[int, SyntaxDiagnostic]
) -> ResolvedStatement:
    """Return `statement` with its errors, and with each alternative on their lines invalid."""
    alternatives = tuple(
        alternative._replace(has_error=True)
        if alternative.body.line in errors_by_row
        else alternative
        for alternative in statement.alternatives
    )
    errors = tuple(errors_by_row.values())
    if notation := identify_unsupported_notation(statement.syntax.tokens):
        errors = tuple(error._replace(unsupported_notation=notation) for error in errors)
    return statement._replace(
        alternatives=alternatives,
        valid_alternatives=tuple(item for item in alternatives if not item.has_error),
        errors=errors,
    )


class _AlternativeLowerer:
    """Lowers the alternatives of one statement, and records the first error on each line."""

    def __init__(
        self,
        syntax: StatementTokens,
        structure: StatementStructure,
        lines: Sequence[str],
        resolver: SymbolResolver,
        leading_weight: SourceToken | None,
    ) -> None:
        self._tokens = syntax.tokens
        self._leading_weight = leading_weight
        self._resolver = resolver
        self._dialect = resolver.dialect
        self._checker = UnexpectedTokenChecker(syntax, structure, lines, resolver)
        self.errors_by_row: dict[int, SyntaxDiagnostic] = {}

    def lower_alternative(self, lhs: str, indices: range) -> ResolvedAlternative:
        if indices and indices.stop == len(self._tokens) and self._is_terminator(self._tokens[-1]):
            indices = indices[:-1]
        tokens = self._tokens[indices.start : indices.stop]
        symbols, weights = self._separate_weights(tokens)
        MAX_RULE_LENGTH.check_size(len(symbols))
        if tokens:
            body = tokens[0].span.extend_to(tokens[-1].span)
        else:
            position = self._tokens[indices.start - 1].span.end
            body = Span(*position, *position)
        weight, has_error = None, True
        if (error_index := self._checker.find_unexpected_token(symbols)) is not None:
            if (row := symbols[error_index].span.line) not in self.errors_by_row:
                self.errors_by_row[row] = self._checker.diagnose_token(symbols, error_index)
        elif not tokens and (error := self._checker.diagnose_double_bar(indices.start)):
            self.errors_by_row.setdefault(error.span.line, error)
        elif isinstance(result := _evaluate_weights(weights), SyntaxDiagnostic):
            self.errors_by_row.setdefault(result.span.line, result)
        else:
            weight, has_error = result, False
        rule = Rule(lhs, tuple(map(self._resolver.resolve_token, symbols)), weight)
        weight_token = weights[0] if weights else None
        return ResolvedAlternative(rule, indices, body, symbols, weight_token, has_error)

    def _is_terminator(self, token: SourceToken) -> bool:
        is_semicolon = token.text == ";" and ";" not in self._resolver.defined_names
        return is_semicolon and self._dialect.has_terminators

    def _separate_weights(
        self, tokens: Sequence[SourceToken]
    ) -> tuple[tuple[SourceToken, ...], list[SourceToken]]:
        """Return the symbols of an alternative, without spellings of ε, and its weights."""
        symbols: list[SourceToken] = []
        weights = [self._leading_weight] if self._leading_weight else []
        for token in tokens:
            if token.kind is not TokenKind.WEIGHT:
                symbols.append(token)
            elif self._is_weight(token, is_last=token is tokens[-1]):
                weights.append(token)
            else:
                symbols += _split_into_symbols(token)
        if symbols and not weights:
            index = _WEIGHT_INDEX_BY_ROLE.get(self._dialect.number_role)
            if index is not None and symbols[index].kind is TokenKind.NUMBER:
                weights.append(symbols.pop(index))
            elif self._dialect.has_colon_weights and (parts := self._split_weight(symbols[-1])):
                symbols[-1], weights = parts[0], [parts[1]]
        is_epsilon, is_standalone = self._resolver.is_epsilon, len(symbols) == 1
        return tuple(
            [item for item in symbols if not is_epsilon(item.text, is_standalone=is_standalone)]
        ), weights

    def _is_weight(self, token: SourceToken, *, is_last: bool) -> bool:
        """Return whether a `WEIGHT` token is a weight, and not terminals as in `array [ 0 ]`."""
        if not self._dialect.has_unquoted_terminals or not is_ambiguous_weight(token.text):
            return True
        return self._dialect.accepts_ambiguous_weights and is_last and not self._leading_weight

    def _split_weight(self, token: SourceToken) -> tuple[SourceToken, SourceToken] | None:
        """Split `soup:1` into a symbol and a weight."""
        match = _SYMBOL_WITH_WEIGHT.fullmatch(token.text)
        if not match or token.text in self._resolver.defined_names:
            return None
        return (
            _slice_token(token, TokenKind.SYMBOL, *match.span("symbol")),
            _slice_token(token, TokenKind.WEIGHT, *match.span("weight")),
        )


def _evaluate_weights(weights: Sequence[SourceToken]) -> Fraction | SyntaxDiagnostic | None:
    """Return the value of the only weight, None if there is no weight, or else an error."""
    if len(weights) > 1:
        return diagnose_second_weight(weights[0], weights[1])
    try:
        return parse_weight(weights[0].text) if weights else None
    except SkeletaError as error:
        return SyntaxDiagnostic(weights[0].span, str(error))


def _split_into_symbols(token: SourceToken) -> list[SourceToken]:
    matches = _WEIGHT_PART.finditer(token.text)
    return [_slice_token(token, TokenKind.SYMBOL, *match.span()) for match in matches]


def _slice_token(token: SourceToken, kind: TokenKind, start: int, end: int) -> SourceToken:
    row, column = token.span.start
    return SourceToken(kind, token.text[start:end], Span(row, column + start, row, column + end))
