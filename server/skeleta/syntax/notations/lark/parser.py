"""Parses one Lark file. Names stay unresolved, and a string or regexp is an `ast.Literal`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic
from skeleta.errors import LimitError
from skeleta.grammar import Terminal
from skeleta.limits import MAX_NESTING_DEPTH, MAX_REPETITION_COUNT
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import (
    SUFFIX_BOUNDS,
    AlternativesBuilder,
    StatementError,
    parse_count,
)
from skeleta.syntax.notations.lark.lexer import LarkToken, iter_statement_tokens
from skeleta.syntax.source_map import Comment
from skeleta.text.messages import format_source_text
from skeleta.text.span import Position, Span

_NAME_KINDS = ("rule", "terminal")
_VALUE_KINDS = (*_NAME_KINDS, "string", "regexp")
_INVALID_TOKEN_MESSAGES = {
    '"': "this string is not closed on its line",
    "/": "this regular expression is not closed on its line",
    "'": "a string must be in double quotes",
}


class LarkDefinition(NamedTuple):
    """A rule, a template or a terminal. `directive` is `%extend`, `%override` or empty."""

    name: LarkToken
    node: ast.Definition
    parameters: tuple[LarkToken, ...]
    priority: int
    modifiers: str
    directive: str


class ImportStatement(NamedTuple):
    """`names` pairs each name in the module with its name here, which can be the same token."""

    span: Span
    module_path: tuple[str, ...]
    is_relative: bool
    names: tuple[tuple[LarkToken, LarkToken], ...]
    is_list: bool


class IgnoreStatement(NamedTuple):
    span: Span
    alternatives: tuple[ast.Alternative, ...]


class DeclareStatement(NamedTuple):
    span: Span
    names: tuple[LarkToken, ...]


type LarkStatement = (
    LarkDefinition | ImportStatement | IgnoreStatement | DeclareStatement | ast.InvalidStatement
)


class TemplateUse(NamedTuple):
    name_span: Span
    arguments: tuple[ast.Expression, ...]


@dataclass(frozen=True, eq=False)
class LarkModule:
    """The statements of one file. `template_uses` has each `Reference` with arguments, by span."""

    statements: list[LarkStatement] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    errors: list[Diagnostic] = field(default_factory=list)
    template_uses: dict[Span, TemplateUse] = field(default_factory=dict)


def parse_lark(text: str) -> LarkModule:
    module = LarkModule()
    for tokens in iter_statement_tokens(text, module.comments):
        parser = _StatementParser(tokens, module.template_uses)
        try:
            module.statements.append(parser.parse_statement())
        except StatementError as error:
            module.errors.append(error.diagnostic)
            names = frozenset(token.text for token in tokens if token.kind in _NAME_KINDS)
            statement = ast.InvalidStatement(parser.span, names)
            if (name := parser.name) and name.kind == "rule":
                statement = statement._replace(name=name.text, name_span=name.span)
            module.statements.append(statement)
    return module


class _StatementParser:
    """`name` is the name of the definition, once it has been read."""

    def __init__(self, tokens: Sequence[LarkToken], template_uses: dict[Span, TemplateUse]) -> None:
        self.span = tokens[0].span.extend_to(tokens[-1].span)
        self.name: LarkToken | None = None
        self._tokens = [*tokens, LarkToken("end", "", Span(*self.span.end, *self.span.end))]
        self._index = 0
        self._template_uses = template_uses

    def parse_statement(self) -> LarkStatement:
        statement: LarkStatement
        keyword = self._accept("directive")
        if keyword is None or keyword.text in ("%extend", "%override"):
            statement = self._parse_definition(keyword.text if keyword else "")
        elif keyword.text == "%import":
            statement = self._parse_import()
        elif keyword.text == "%ignore":
            statement = IgnoreStatement(self.span, self._parse_alternatives(keyword.span))
        elif keyword.text == "%declare":
            names = [self._expect("a name", *_NAME_KINDS)]
            while name := self._accept(*_NAME_KINDS):
                names.append(name)
            statement = DeclareStatement(self.span, tuple(names))
        else:
            directives = "`%import`, `%ignore`, `%declare`, `%extend` or `%override`"
            raise StatementError(f"expected {directives}, not `{keyword.text}`", keyword.span)
        self._expect("the end of the line", "end")
        return statement

    def _accept(self, *kinds: str) -> LarkToken | None:
        if (token := self._tokens[self._index]).kind not in kinds:
            return None
        self._index += 1
        return token

    def _expect(self, description: str, *kinds: str) -> LarkToken:
        if token := self._accept(*kinds):
            return token
        token, previous = self._tokens[self._index], self._tokens[self._index - 1]
        if token.kind == "invalid" and token.text in _INVALID_TOKEN_MESSAGES:
            raise StatementError(_INVALID_TOKEN_MESSAGES[token.text], token.span)
        if {token.kind, previous.kind} == set(
            _NAME_KINDS
        ) and previous.span.end == token.span.start:
            message = "a rule's name must be all in lower case, and a terminal's in upper case"
            raise StatementError(message, previous.span.extend_to(token.span))
        actual = "the end of the line" if token.kind == "end" else format_source_text(token.text)
        span = previous.span if token.kind == "end" else token.span
        raise StatementError(f"expected {description}, not {actual}", span)

    def _parse_definition(self, directive: str) -> LarkDefinition:
        modifiers = self._accept("modifiers")
        name = self._expect("a rule, a terminal or a directive", *_NAME_KINDS)
        parameters: list[LarkToken] = []
        if name.kind == "rule" and self._accept("{"):
            while not parameters or self._accept(","):
                parameters.append(self._expect("a parameter in lower case", "rule"))
            self._expect("`,` or `}`", "}")
        priority = self._parse_number("a priority") if self._accept(".") else 0
        colon = self._expect(f"`:` after `{name.text}`", ":")
        self.name = name
        if modifiers and name.kind == "terminal":
            raise StatementError(f"a terminal cannot have `{modifiers.text}`", modifiers.span)
        if modifiers and "?" in modifiers.text and name.text.startswith("_"):
            message = f"`{name.text}` is always inlined, so it cannot have `?`"
            raise StatementError(message, modifiers.span)
        alternatives = self._parse_alternatives(colon.span)
        node = ast.Definition(name.text, name.span, colon.span, alternatives, self.span)
        modifier_text = modifiers.text if modifiers else ""
        return LarkDefinition(name, node, tuple(parameters), priority, modifier_text, directive)

    def _parse_number(self, description: str) -> int:
        text = self._expect(description, "number").text
        return parse_count(text.lstrip("+-")) * (-1 if text[0] == "-" else 1)

    def _parse_import(self) -> ImportStatement:
        is_relative = bool(self._accept("."))
        path = [self._expect("a module name", *_NAME_KINDS)]
        while self._accept("."):
            path.append(self._expect("a name", *_NAME_KINDS))
        names: list[tuple[LarkToken, LarkToken]] = []
        if is_list := bool(self._accept("(")):
            while not names or self._accept(","):
                name = self._expect("a name", *_NAME_KINDS)
                names.append((name, name))
            self._expect("`,` or `)`", ")")
        else:
            name = path.pop()
            if not path:
                message = f"nothing is imported from `{name.text}`: write `{name.text}.NAME`"
                raise StatementError(message, name.span)
            names.append((name, self._expect("a name", name.kind) if self._accept("->") else name))
        module_path = tuple(token.text for token in path)
        return ImportStatement(self.span, module_path, is_relative, tuple(names), is_list)

    def _parse_alternatives(self, operator_span: Span) -> tuple[ast.Alternative, ...]:
        builder = AlternativesBuilder(operator_span)
        aliases: dict[Position, ast.Attachment] = {}
        depth = 0
        while (token := self._tokens[self._index]).kind != "end":
            if token.kind in _VALUE_KINDS:
                builder.current.items.append(self._parse_value(depth))
                self._parse_operator(builder)
            elif self._accept("(", "["):
                depth += 1
                _enforce_depth(depth, token.span)
                builder.open_group(token.kind, token.span)
            elif self._accept(")", "]"):
                depth -= 1
                group = builder.close_group("()" if token.kind == ")" else "[]", token.span)
                group = group._replace(alternatives=_attach_aliases(group.alternatives, aliases))
                is_optional = token.kind == "]"
                item = ast.Repeat(group, 0, 1, group.span, "[", "]") if is_optional else group
                builder.current.items.append(item)
                self._parse_operator(builder)
            elif self._accept("|"):
                builder.current.end_alternative(token.span)
            elif self._accept("->"):
                alias = self._expect("an alias in lower case", "rule")
                if self._tokens[self._index].kind not in ("|", ")", "]"):
                    self._expect("`|` or the end of the line after the alias", "end")
                    self._index -= 1
                current = builder.current
                end = (
                    current.items[-1].span if current.items else current.separator or current.span
                ).end
                aliases[end] = ast.Attachment(f"-> {alias.text}", token.span.extend_to(alias.span))
            elif token.kind == "modifiers" and token.text == "?":
                raise StatementError("put a space after `?`", token.span)
            else:
                self._expect("a name, a string, a regular expression or `(`")
        return _attach_aliases(builder.finish_definition(), aliases)

    def _parse_operator(self, builder: AlternativesBuilder) -> None:
        if operator := self._accept(*SUFFIX_BOUNDS):
            builder.apply_suffix(operator.kind, *SUFFIX_BOUNDS[operator.kind], operator.span)
        elif operator := self._accept("~"):
            minimum = self._parse_number("a count after `~`")
            is_range = self._accept("..")
            maximum = self._parse_number("a count after `..`") if is_range else minimum
            span = operator.span.extend_to(self._tokens[self._index - 1].span)
            if minimum < 0:
                raise StatementError("a count cannot be negative", span)
            try:
                MAX_REPETITION_COUNT.check_size(maximum)
            except LimitError as error:
                raise StatementError(str(error), span) from None
            suffix = f"~{minimum}..{maximum}" if is_range else f"~{minimum}"
            builder.apply_suffix(suffix, minimum, maximum, span)

    def _parse_value(self, depth: int) -> ast.Expression:
        token = self._expect("a name, a string or a regular expression", *_VALUE_KINDS)
        if token.kind == "terminal":
            return ast.Token(Terminal(token.text), token.span)
        if token.kind == "string" and self._accept(".."):
            last = self._expect("a string after `..`", "string")
            return ast.Literal(
                token.text, f"{token.text}..{last.text}", token.span.extend_to(last.span)
            )
        if token.kind != "rule":
            return ast.Literal(token.text, token.text, token.span)
        if not self._accept("{"):
            return ast.Reference(token.text, token.span)
        _enforce_depth(depth + 1, token.span)
        arguments = [self._parse_value(depth + 1)]
        while self._accept(","):
            arguments.append(self._parse_value(depth + 1))
        span = token.span.extend_to(self._expect("`,` or `}`", "}").span)
        self._template_uses[span] = TemplateUse(token.span, tuple(arguments))
        return ast.Reference(token.text, span)


def _enforce_depth(depth: int, span: Span) -> None:
    """Later passes recurse on expressions, and rely on this limit."""
    try:
        MAX_NESTING_DEPTH.check_size(depth)
    except LimitError as error:
        raise StatementError(str(error), span) from None


def _attach_aliases(
    alternatives: tuple[ast.Alternative, ...], aliases: Mapping[Position, ast.Attachment]
) -> tuple[ast.Alternative, ...]:
    """Attach to each alternative the alias that follows the position where it ends."""
    if not aliases:
        return alternatives
    attached = []
    for alternative in alternatives:
        if alias := aliases.get(alternative.span.end):
            span = alternative.span.extend_to(alias.span) if alternative.items else alias.span
            alternative = alternative._replace(span=span, attachments=(alias,))
        attached.append(alternative)
    return tuple(attached)
