"""Parses ABNF into the shared syntax tree. An invalid statement gets one error."""

import re
import sys
from collections.abc import Sequence

from skeleta.diagnostics import Diagnostic, Fix
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import (
    AlternativesBuilder,
    StatementError,
    parse_count,
    require_ordered_bounds,
)
from skeleta.syntax.notations.abnf.core_rules import CORE_RULE_NAMES, build_core_definition
from skeleta.syntax.notations.abnf.lexer import Token, split_statements
from skeleta.syntax.notations.abnf.printer import AbnfPrinter
from skeleta.text.edit import Edit
from skeleta.text.lines import split_lines
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span

_BASES = {"b": (2, "[01]+"), "d": (10, "[0-9]+"), "x": (16, "[0-9a-f]+")}
_MAX_NUMBER_DIGITS = 64
_BRACKETS_BY_CLOSER = {")": "()", "]": "[]"}
_ADVICE_BY_TEXT = {
    "+": "write `1*item` for one or more items",
    "?": "write `[item]` for an optional item",
    "{": "write `*item` or `2*5item` for a repetition",
    ",": "separate the items of a sequence by spaces",
    '"': "the string is not closed on its line",
}
_REPLACEMENT_BY_TEXT = {"|": "/", "::=": "=", ":=": "=", ":": "="}


def parse_abnf(text: str) -> ast.SyntaxTree:
    """Return the tree of `text`, with the core rules that it uses. The first rule is the start."""
    token_lists, comments = split_statements(split_lines(text))
    parser = _Parser(token_lists)
    statements = [parser.parse_statement(tokens) for tokens in token_lists]
    start = next((statement.name for statement in statements if statement.name), "")
    statements += [build_core_definition(*item) for item in parser.core_rule_spans.items()]
    external_names = frozenset(parser.prose_values)
    return ast.SyntaxTree(statements, comments, parser.errors, start, None, external_names)


class _Parser:
    """Names ignore case, so each is replaced by its spelling in its first definition.

    Attributes:
        core_rule_spans: The first occurrence of each core rule that the text does not define.
    """

    def __init__(self, token_lists: Sequence[Sequence[Token]]) -> None:
        self.errors: list[Diagnostic] = []
        self.core_rule_spans: dict[str, Span] = {}
        self.prose_values = set[str]()
        self._definition_lines: dict[str, int] = {}
        self._name_by_key: dict[str, str] = {}
        for name, *tokens in token_lists:
            operator = tokens[0].text if tokens else ""
            if operator == "=" or (operator == "=/" and name.text.upper() not in CORE_RULE_NAMES):
                self._name_by_key.setdefault(name.text.upper(), name.text)

    def parse_statement(self, tokens: Sequence[Token]) -> ast.StatementNode:
        span = tokens[0].span.extend_to(tokens[-1].span)
        try:
            return self._parse_definition(tokens, span)
        except StatementError as error:
            self.errors.append(error.diagnostic)
        names = [self._resolve_name(token) for token in tokens if token.kind == "name"]
        if tokens[0].kind == "name" and tokens[1:] and tokens[1].text.endswith(("=", "=/")):
            return ast.InvalidStatement(span, frozenset(names), names[0], tokens[0].span)
        return ast.InvalidStatement(span, frozenset(names))

    def _parse_definition(self, tokens: Sequence[Token], span: Span) -> ast.Definition:
        if len(tokens) > 1 and tokens[0].kind == "name" and tokens[1].text in _REPLACEMENT_BY_TEXT:
            raise _build_token_error(tokens[1])
        if [token.kind for token in tokens[:2]] != ["name", "operator"]:
            message = "expected `name = elements`: a line that continues a rule must be indented"
            raise StatementError(message, tokens[0].span)
        name_token, operator, *body = tokens
        name = self._parse_reference(name_token).name
        if operator.text == "=":
            line = self._definition_lines.setdefault(name, span.line)
            if line != span.line:
                fix = Fix.from_edits("Change `=` to `=/`", [Edit(operator.span, "=/")])
                message = f"`{name}` is already defined on line {line + 1}: `=/` adds alternatives"
                raise StatementError(message, operator.span, [fix])
        alternatives = self._parse_alternatives(operator, body)
        return ast.Definition(name, name_token.span, operator.span, alternatives, span)

    def _parse_alternatives(
        self, operator: Token, tokens: Sequence[Token]
    ) -> tuple[ast.Alternative, ...]:
        builder = AlternativesBuilder(operator.span)
        group_repeats: list[Token | None] = []
        previous = operator
        for token in tokens:
            repeat = previous if previous.kind == "repeat" else None
            if token.kind == "repeat" or token.text in ("/", ")", "]"):
                if repeat or token.kind != "repeat":
                    _require_element(previous)
            elif repeat and repeat.span.end != token.span.start:
                _require_element(repeat)
            previous = token
            if token.text == "/":
                builder.current.end_alternative(token.span)
            elif token.text in ("(", "["):
                builder.open_group(token.text, token.span)
                group_repeats.append(repeat)
            elif token.text in _BRACKETS_BY_CLOSER:
                item: ast.Expression = builder.close_group(
                    _BRACKETS_BY_CLOSER[token.text], token.span
                )
                if token.text == "]":
                    item = ast.Repeat(item, 0, 1, item.span, "[", "]")
                builder.current.items.append(_apply_repeat(group_repeats.pop(), item))
            elif token.kind != "repeat":
                builder.current.items.append(_apply_repeat(repeat, self._parse_element(token)))
        builder.require_closed_groups()
        _require_element(previous)
        return builder.finish_definition()

    def _parse_element(self, token: Token) -> ast.Expression:
        match token.kind:
            case "name":
                return self._parse_reference(token)
            case "string":
                return _parse_string(token)
            case "number":
                return _parse_number(token)
            case "prose":
                # Angle brackets can also enclose the name of a rule (RFC 5234, section 2.1).
                key = token.text[1:-1].upper()
                if key in self._name_by_key or key in CORE_RULE_NAMES:
                    return self._parse_reference(token._replace(text=token.text[1:-1]))
                self.prose_values.add(token.text)
                return ast.Reference(token.text, token.span, occurrences=())
        raise _build_token_error(token)

    def _resolve_name(self, token: Token) -> str:
        key = token.text.upper()
        if key in CORE_RULE_NAMES and key not in self._name_by_key:
            return key
        return self._name_by_key.setdefault(key, token.text)

    def _parse_reference(self, token: Token) -> ast.Reference:
        if not AbnfPrinter.name_pattern.fullmatch(token.text):
            description = AbnfPrinter.name_description
            message = f"{format_source_text(token.text)} is not a valid name: use {description}"
            raise StatementError(message, token.span)
        name = self._resolve_name(token)
        if name.upper() not in self._name_by_key:
            self.core_rule_spans.setdefault(name, token.span)
        return ast.Reference(name, token.span)


def _require_element(previous: Token) -> None:
    """Raise `StatementError` if an element must follow the token `previous`."""
    if previous.kind == "repeat":
        message = f"`{previous.text}` must directly precede the item that it repeats, as in `*item`"
        raise StatementError(message, previous.span)
    if previous.kind == "operator" or previous.text in ("/", "(", "["):
        message = f'expected an element after `{previous.text}`: `""` is the empty string'
        raise StatementError(message, previous.span)


def _apply_repeat(repeat: Token | None, item: ast.Expression) -> ast.Expression:
    if repeat is None:
        return item
    lower, star, upper = repeat.text.partition("*")
    minimum = parse_count(lower)
    maximum = (parse_count(upper) if upper else None) if star else minimum
    require_ordered_bounds(minimum, maximum, repeat.span)
    return ast.Repeat(item, minimum, maximum, repeat.span.extend_to(item.span), prefix=repeat.text)


def _parse_string(token: Token) -> ast.Literal:
    prefix, text, _ = token.text.split('"')
    if match := re.search(r"[^ -~]", text):
        message = (
            f"a string can contain only printable ASCII: write `%x{ord(match[0]):02X}` instead"
        )
        raise StatementError(message, token.span)
    return ast.Literal(text, token.text, token.span, ignores_case=prefix.lower() != "%s")


def _parse_number(token: Token) -> ast.Literal | ast.CharacterClass:
    base, digits = _BASES.get(token.text[1:2].lower(), (0, ""))
    values = token.text[2:].lower()
    if not (base and re.fullmatch(rf"{digits}(?:-{digits}|(?:\.{digits})*)", values)):
        message = (
            f"{format_source_text(token.text)} is not a valid value: write it as `%x41`, `%d65`,"
            " `%x41-5A` or `%x0D.0A`"
        )
        raise StatementError(message, token.span)
    parts = re.split("[.-]", values)
    codes = [int(part.lstrip("0")[:_MAX_NUMBER_DIGITS] or "0", base) for part in parts]
    is_range = "-" in values
    if (codes[0] if is_range else max(codes)) > sys.maxunicode:
        raise StatementError("the value exceeds `%x10FFFF`, the last Unicode character", token.span)
    if not is_range:
        return ast.Literal("".join(map(chr, codes)), token.text, token.span)
    if codes[0] > codes[1]:
        raise StatementError("the range ends before it starts", token.span)
    return ast.CharacterClass(((codes[0], min(codes[1], sys.maxunicode)),), token.text, token.span)


def _build_token_error(token: Token) -> StatementError:
    if token.text.startswith("<"):
        return StatementError("the prose value is not closed on its line", token.span)
    replacement = _REPLACEMENT_BY_TEXT.get(token.text)
    if len(token.text) > 1 and token.text.startswith("'"):
        replacement = f'%s"{token.text[1:-1]}"'
    message = f"unexpected {format_source_text(token.text)}"
    if replacement:
        quoted_text = format_source_text(replacement)
        fix = Fix.from_edits(f"Change it to {quoted_text}", [Edit(token.span, replacement)])
        return StatementError(f"{message}: write {quoted_text}", token.span, [fix])
    if "#" in token.text:
        message += ': comments start with `;`, and the list `1#item` is `item *("," item)`'
    elif token.kind == "operator":
        message += ": each rule starts on its own line"
    elif token.text in _ADVICE_BY_TEXT:
        message += f": {_ADVICE_BY_TEXT[token.text]}"
    return StatementError(message, token.span)
