"""Parses GBNF as llama.cpp does. After an error, parsing resumes at the next rule.

A line end terminates a rule, except after `::=` or `|` and inside parentheses.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from skeleta.diagnostics import Diagnostic, Fix
from skeleta.grammar.characters import ALL_CHARACTERS
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import (
    SUFFIX_BOUNDS,
    AlternativesBuilder,
    StatementError,
    make_line_comment,
    parse_count,
)
from skeleta.syntax.notations.gbnf.terminals import parse_class, parse_literal
from skeleta.syntax.source_map import Comment, Occurrence, OccurrenceRole, StatementRole
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex, split_lines
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span

START_NAME = "root"

_NAME_PATTERN = r"[A-Za-z0-9_-]++"
_HEAD_PATTERN = rf"[ \t]*+{_NAME_PATTERN}[ \t]*+::="
# llama.cpp lets a string span lines. One that spans the start of a rule is taken to be unclosed.
_LINE_END_PATTERN = rf"[\r\n](?!{_HEAD_PATTERN})"
_OPEN_LITERAL_PATTERN = rf'"(?:[^"\\\r\n]|\\[^\r\n]|{_LINE_END_PATTERN})*+'
_OPEN_CLASS_PATTERN = rf"\[(?:[^\]\\\r\n]|\\[^\r\n]|{_LINE_END_PATTERN})*+"
_TOKEN = re.compile(
    rf"""[ \t]*+(?:
        (?P<line_end>\r\n?|\n) | (?P<comment>\#[^\r\n]*) | (?P<name>{_NAME_PATTERN})
        | (?P<operator>::=)
        | (?P<literal>{_OPEN_LITERAL_PATTERN}") | (?P<class>{_OPEN_CLASS_PATTERN}\])
        | (?P<unclosed>{_OPEN_LITERAL_PATTERN}|{_OPEN_CLASS_PATTERN})
        | (?P<model_token>!?<[^<>\r\n]+>)
        | (?P<count>\{{[ \t0-9,]*\}})
        | (?P<other>'[^'\r\n]*'|[^ \t])
    )""",
    re.VERBOSE,
)
_COUNT = re.compile(r"\{([0-9]+)(,([0-9]*))?\}")
_ADVICE_BY_TEXT = {
    '"': "the string is not closed",
    "[": "the character class is not closed",
    "{": "write a count as `{2}`, `{2,}` or `{2,5}`",
    ";": "a rule ends with its line",
    "/": "separate alternatives by `|`, and start a comment with `#`",
}


class _Token(NamedTuple):
    """A token. `kind` is the name of a group of `_TOKEN`."""

    kind: str
    text: str
    span: Span


class GbnfTree(NamedTuple):
    """A syntax tree, and the definitions that a later one replaces. They have no rules in it."""

    tree: ast.SyntaxTree
    replaced_definitions: list[ast.Definition]


def parse_gbnf(text: str) -> GbnfTree:
    comments: list[Comment] = []
    errors: list[Diagnostic] = []
    statements: list[ast.StatementNode] = []
    model_tokens = set[str]()
    token_lists = list(_iter_statement_tokens(text, comments))
    for tokens in token_lists:
        span = tokens[0].span.extend_to(tokens[-1].span)
        model_tokens.update(token.text for token in tokens if token.kind == "model_token")
        try:
            statements.append(_parse_definition(tokens, span, is_last=tokens is token_lists[-1]))
        except StatementError as error:
            errors.append(error.diagnostic)
            names = frozenset(token.text for token in tokens if token.kind == "name")
            name = tokens[0] if _has_head(tokens) else None
            statements.append(
                ast.InvalidStatement(span, names, name.text if name else "", name and name.span)
            )
    last_statements = {statement.name: statement for statement in statements}
    replaced_definitions = []
    for index, statement in enumerate(statements):
        if type(statement) is ast.Definition and last_statements[statement.name] is not statement:
            replaced_definitions.append(statement)
            statements[index] = _convert_to_declaration(statement)
    root = last_statements.get(START_NAME)
    tree = ast.SyntaxTree(
        statements, comments, errors, START_NAME, root and root.name_span, frozenset(model_tokens)
    )
    return GbnfTree(tree, replaced_definitions)


def _convert_to_declaration(definition: ast.Definition) -> ast.Declaration:
    name, name_span = definition.name, definition.name_span
    occurrences = [Occurrence(name, name_span, OccurrenceRole.DEFINITION)]
    for node in ast.iter_nodes(definition.alternatives):
        if type(node) is ast.Reference and node.occurrences is None:
            occurrences.append(Occurrence(node.name, node.span, OccurrenceRole.USE))
    role = StatementRole.DEFINITION
    return ast.Declaration(name, name_span, definition.span, tuple(occurrences), role)


def _iter_statement_tokens(text: str, comments: list[Comment]) -> Iterator[list[_Token]]:
    """Yield the tokens from each line that starts like a rule to the next. Fill `comments`."""
    line_index, lines = LineIndex(text), split_lines(text)
    tokens: list[_Token] = []
    for match in _TOKEN.finditer(text):
        kind = match.lastgroup or ""
        if kind == "line_end":
            continue
        token = _Token(kind, match[kind], line_index.get_span(*match.span(kind)))
        if kind == "comment":
            comments.append(make_line_comment(token.text, token.span, lines))
            continue
        is_head = kind == "operator" and len(tokens) > 1 and tokens[-1].kind == "name"
        if is_head and _starts_line(tokens[-1], tokens[-2]):
            yield tokens[:-1]
            tokens = tokens[-1:]
        tokens.append(token)
    if tokens:
        yield tokens


def _starts_line(token: _Token, previous: _Token) -> bool:
    return token.span.line > previous.span.end_line


def _has_head(tokens: list[_Token]) -> bool:
    return [token.kind for token in tokens[:2]] == ["name", "operator"]


def _parse_definition(tokens: list[_Token], span: Span, *, is_last: bool) -> ast.Definition:
    if not _has_head(tokens) or _starts_line(tokens[1], tokens[0]):
        raise StatementError("expected a rule such as `name ::= items`", tokens[0].span)
    name, operator, *body = tokens
    builder = AlternativesBuilder(operator.span)
    for previous, token in zip(tokens[1:], body, strict=False):
        is_open = builder.current.bracket or previous.text in ("::=", "|")
        if _starts_line(token, previous) and not is_open:
            raise _build_continuation_error(previous, token)
        _parse_token(token, builder)
    alternatives = builder.finish_definition()
    if tokens[-1].text in ("::=", "|") and not is_last:
        message = (
            f"llama.cpp continues a rule after `{tokens[-1].text}`, and would read the next rule as"
            ' a part of this one: write `""` for the empty string'
        )
        fix = Fix.from_edits('Add `""`', [Edit(Span(*span.end, *span.end), ' ""')])
        raise StatementError(message, tokens[-1].span, [fix])
    return ast.Definition(name.text, name.span, operator.span, alternatives, span)


def _parse_token(token: _Token, builder: AlternativesBuilder) -> None:
    kind, text, span = token
    items = builder.current.items
    if kind == "name":
        items.append(ast.Reference(text, span))
    elif kind == "literal":
        items.append(parse_literal(text, span))
    elif kind == "class":
        items.append(parse_class(text, span))
    elif kind == "model_token":
        # Only the model's vocabulary can resolve `<[1000]>` or `!<think>` to text.
        is_text = not text.startswith(("!", "<["))
        items.append(ast.Literal(text, text, span) if is_text else ast.Reference(text, span, ()))
    elif text == ".":
        items.append(ast.CharacterClass(ALL_CHARACTERS, text, span))
    elif text == "|":
        builder.current.end_alternative(span)
    elif text == "(":
        builder.open_group(text, span)
    elif text == ")":
        group = builder.close_group("()", span)
        builder.current.items.append(group)
    elif text in SUFFIX_BOUNDS:
        builder.apply_suffix(text, *SUFFIX_BOUNDS[text], span)
    elif count := _COUNT.fullmatch(re.sub(r"(?<![0-9])[ \t]+|[ \t]+(?![ \t0-9])", "", text)):
        maximum_digits = count[3] if count[2] else count[1]
        maximum = parse_count(maximum_digits) if maximum_digits else None
        builder.apply_suffix(count[0], parse_count(count[1]), maximum, span)
    else:
        raise _build_token_error(token)


def _build_continuation_error(previous: _Token, token: _Token) -> StatementError:
    if token.text != "|":
        message = (
            "expected a rule such as `name ::= items`: a rule continues on the next line only"
            " after `|` or inside parentheses"
        )
        return StatementError(message, token.span)
    edits = [Edit(Span(*previous.span.end, *previous.span.end), " |"), Edit(token.span, " ")]
    fix = Fix.from_edits("Move `|` to the end of the previous line", edits)
    message = "a line cannot start with `|`: the rule ends with the previous line"
    return StatementError(message, token.span, [fix])


def _build_token_error(token: _Token) -> StatementError:
    if token.kind == "unclosed":
        line, column = token.span.start
        token = token._replace(text=token.text[0], span=Span(line, column, line, column + 1))
    message = f"unexpected {format_source_text(token.text)}"
    if len(token.text) > 1 and token.text.startswith("'"):
        replacement = '"' + token.text[1:-1].replace('"', '\\"') + '"'
        fix = Fix.from_edits("Use double quotes", [Edit(token.span, replacement)])
        return StatementError(f"{message}: a string has double quotes", token.span, [fix])
    if token.kind == "operator":
        message += ": each rule starts on its own line, with a name of letters, digits and hyphens"
    elif advice := _ADVICE_BY_TEXT.get(token.text[0]):
        message += f": {advice}"
    return StatementError(message, token.span)
