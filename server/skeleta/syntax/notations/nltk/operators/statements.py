"""Parses the statements that have operators. Every pair of brackets is still a plain group."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skeleta.grammar import Terminal
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import SUFFIX_BOUNDS, AlternativesBuilder, StatementError
from skeleta.syntax.notations.nltk.errors.unsupported_notations import EBNF
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import (
    ANGLE_BRACKET_NAME,
    SourceToken,
    StatementKind,
    TokenKind,
    get_indentation,
)
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement
from skeleta.syntax.notations.nltk.parser.resolver import SymbolResolver
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span

_BRACKETS_BY_CLOSER = {")": "()", "]": "[]", "}": "{}"}
_OPENERS = ("(", "[", "{")
_OPERATOR_CHARACTER = re.compile(r"[()\[\]{}*+?]")
# A `+` between two letters is a part of a name, as in the treebank's `S+VP`.
_PART = re.compile(rf"{ANGLE_BRACKET_NAME.pattern}|(?:[^()\[\]{{}}*+?]|(?<=\w)\+(?=\w))+|.")
_NAME = re.compile(rf"{ANGLE_BRACKET_NAME.pattern}|(?![\d.]+$|//)[\w/][\w/^<>'’+.$-]*")


class OperatorStatement(NamedTuple):
    """A statement with operators, which ends before `end_line`. Spans refer to the file."""

    definition: ast.Definition
    end_line: int


def parse_operator_statements(parse: NltkParse) -> dict[int, OperatorStatement]:
    """Return, by first line, the invalid statements of `parse` that are valid with operators."""
    statements = {}
    invalid_statements = [item for item in parse.tokenized_statements if item[1].errors]
    for index, (line, statement) in enumerate(invalid_statements):
        if not _may_have_operators(statement):
            continue
        tokens = list(_iter_file_tokens(statement, line))
        end_line = line + statement.syntax.line_count
        # An indented line without an arrow continues the rule, as it does in EBNF.
        for next_index in range(index + 1, len(invalid_statements)):
            next_line, following = invalid_statements[next_index]
            if (
                next_line != end_line
                or following.name
                or not get_indentation(parse.lines[next_line])
            ):
                break
            tokens += _iter_file_tokens(following, next_line)
            end_line += following.syntax.line_count
        try:
            definition = _parse_definition(statement, tokens, parse.resolver)
        except StatementError:
            continue  # The plain reading has an error for it.
        statements[line] = OperatorStatement(definition, end_line)
    return statements


def _may_have_operators(statement: ResolvedStatement) -> bool:
    return (
        statement.kind is StatementKind.RULE
        and all(error.unsupported_notation in (None, EBNF) for error in statement.errors)
        and any(
            token.kind is TokenKind.SYMBOL and _OPERATOR_CHARACTER.search(token.text)
            for token in statement.syntax.tokens
        )
    )


def _iter_file_tokens(statement: ResolvedStatement, line: int) -> Iterator[SourceToken]:
    return (token._replace(span=token.span.shift_lines(line)) for token in statement.syntax.tokens)


def _parse_definition(
    statement: ResolvedStatement, tokens: Sequence[SourceToken], resolver: SymbolResolver
) -> ast.Definition:
    body_start = statement.alternatives[0].token_indices.start
    name, arrow, *body = tokens[body_start - 2 :]
    if body and body[-1].text == ";":
        body.pop()
    builder = AlternativesBuilder(arrow.span)
    parts = [part for token in body for part in _split_token(token, resolver)]
    for index, token in enumerate(parts):
        if token.text in resolver.defined_names or token.kind is TokenKind.STRING:
            builder.current.items.append(build_symbol_node(resolver, token))
        elif token.kind is TokenKind.BAR:
            builder.current.end_alternative(token.span)
        elif token.text in _OPENERS or token.text in SUFFIX_BOUNDS:
            _parse_operator(parts, index, builder, resolver)
        elif token.text in _BRACKETS_BY_CLOSER:
            brackets = _BRACKETS_BY_CLOSER[token.text]
            group = builder.close_group(brackets, token.span)
            if not any(alternative.items for alternative in group.alternatives):
                raise StatementError("the brackets are empty", group.span)
            builder.current.items.append(group._replace(brackets=brackets))
        elif not resolver.is_epsilon(token.text, is_standalone=False):
            is_sum = "+" in token.text and resolver.dialect.has_unquoted_terminals
            if token.kind is TokenKind.WEIGHT or is_sum or not _NAME.fullmatch(token.text):
                raise StatementError(f"unexpected {format_source_text(token.text)}", token.span)
            builder.current.items.append(_build_operand(resolver, token))
    span = tokens[0].span.extend_to(tokens[-1].span)
    return ast.Definition(statement.name, name.span, arrow.span, builder.finish_definition(), span)


def _parse_operator(
    tokens: Sequence[SourceToken],
    index: int,
    builder: AlternativesBuilder,
    resolver: SymbolResolver,
) -> None:
    """Parse an opening bracket or a suffix, unless its spacing is that of a terminal."""
    _, text, span = tokens[index]
    previous = tokens[index - 1] if index else None
    following = tokens[index + 1] if index + 1 < len(tokens) else None
    touches_previous = previous is not None and previous.span.end == span.start
    touches_following = following is not None and following.span.start == span.end
    if text in _OPENERS:
        follows_name = touches_previous and previous and _NAME.fullmatch(previous.text)
        is_terminal = follows_name or (
            resolver.dialect.has_unquoted_terminals and not touches_following
        )
    else:
        precedes_name = touches_following and following and _NAME.fullmatch(following.text)
        is_terminal = precedes_name or not touches_previous
    if is_terminal:
        raise StatementError(f"`{text}` may be a terminal", span)
    if text in _OPENERS:
        builder.open_group(text, span)
    else:
        builder.apply_suffix(text, *SUFFIX_BOUNDS[text], span)


def _split_token(token: SourceToken, resolver: SymbolResolver) -> Iterator[SourceToken]:
    if token.kind is not TokenKind.SYMBOL or token.text in resolver.defined_names:
        yield token
        return
    line, column = token.span.start
    for match in _PART.finditer(token.text):
        span = Span(line, column + match.start(), line, column + match.end())
        if match[0] in resolver.defined_names and _OPERATOR_CHARACTER.fullmatch(match[0]):
            raise StatementError(f"`{match[0]}` may be a nonterminal", span)
        yield SourceToken(TokenKind.SYMBOL, match[0], span)


def _build_operand(resolver: SymbolResolver, token: SourceToken) -> ast.Expression:
    """Return the node of an unquoted symbol without rules. A capitalized one is not a word."""
    if token.text[0].isupper() and resolver.dialect.has_unquoted_terminals:
        return ast.Reference(resolver.find_canonical_name(token.text) or token.text, token.span)
    return build_symbol_node(resolver, token)


def build_symbol_node(resolver: SymbolResolver, token: SourceToken) -> ast.Expression:
    symbol = resolver.resolve_token(token)
    if isinstance(symbol, Terminal):
        return ast.Token(symbol, token.span)
    return ast.Reference(symbol, token.span)
