"""Parses a Bison file into the shared syntax tree. A rule whose text is unchanged is reused."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from skeleta.grammar import Terminal
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.syntax.notations.bison.declarations import (
    SYMBOL_KINDS,
    Declarations,
    Directive,
    build_symbol_table,
    make_unexpected_error,
    read_directive,
)
from skeleta.syntax.notations.bison.lexer import NAME_PATTERN, BisonLexer, BisonToken
from skeleta.syntax.notations.bison.lexer import BisonTokenKind as Kind
from skeleta.syntax.notations.bison.symbols import InvalidLiteralError, SymbolTable
from skeleta.syntax.source_map import Comment, Occurrence, OccurrenceRole
from skeleta.text.span import Span

_RULE_OPTION_ARGUMENTS = {
    "%prec": (SYMBOL_KINDS, "a token"),
    "%dprec": ((Kind.NUMBER,), "a number"),
    "%expect": ((Kind.NUMBER,), "a number"),
    "%expect-rr": ((Kind.NUMBER,), "a number"),
    "%merge": ((Kind.TAG,), "a function name in angle brackets"),
}
_RULE_ENDS = (Kind.HEAD, Kind.SEPARATOR, Kind.END)


class _ReusableRule(NamedTuple):
    """A valid rule that another rule follows. `text` extends to the start of that one.

    Attributes:
        action_numbers: The numbers of its mid-rule actions.
        spellings: The literals in it, by word.
    """

    text: str
    definition: ast.Definition
    comments: Sequence[Comment]
    action_numbers: range
    spellings: Mapping[str, str]


class BisonParser:
    """Parses `text` on construction. `previous` is the parser of an earlier version.

    Attributes:
        separator_span: The `%%` before the rules, or None.
    """

    def __init__(
        self, text: str, previous: BisonParser | None = None, symbols: SymbolTable | None = None
    ) -> None:
        self._lexer = BisonLexer(text)
        self._nodes: list[ast.StatementNode | Directive] = []
        self._action_count = 0
        self._reusable_rules: dict[str, _ReusableRule] = {}
        self.separator_span: Span | None = None
        self._parse_declarations()
        self.symbols = symbols or build_symbol_table(self._list_directives())
        can_reuse = previous is not None and previous.symbols == self.symbols
        self._parse_rules(previous._reusable_rules if previous and can_reuse else {})
        self.declarations = Declarations(self._lexer, self.symbols)
        self.final_symbols = build_symbol_table(self._list_directives())
        """Differs from `symbols` if a token is declared among the rules."""

    def build_tree(self) -> ast.SyntaxTree:
        """Return the result. This must be called once, and only if `symbols` is final."""
        statements = [
            self.declarations.add_directive(node) if isinstance(node, Directive) else node
            for node in self._nodes
        ]
        lexer = self._lexer
        names = (node.name for node in statements if not isinstance(node, ast.Declaration))
        start, start_span = next(filter(None, names), ""), None
        if not start and not lexer.errors:
            message = "the file has no rule after a `%%` line"
            lexer.report_error(message, self.separator_span or lexer.token.span)
        if token := self.declarations.start:
            start, start_span = token.text, token.span
        return ast.SyntaxTree(statements, lexer.comments, lexer.errors, start, start_span)

    def _list_directives(self) -> list[Directive]:
        return [node for node in self._nodes if isinstance(node, Directive)]

    def _parse_declarations(self) -> None:
        lexer = self._lexer
        while (token := lexer.token).kind not in (Kind.SEPARATOR, Kind.END):
            if token.kind is Kind.HEAD and "%%" not in lexer.text[token.offset :]:
                lexer.report_error("expected a `%%` line before the first rule", token.span)
                return
            try:
                if token.kind is Kind.DIRECTIVE:
                    self._nodes.append(read_directive(lexer))
                elif token.kind is Kind.PROLOGUE:
                    self._add_opaque_text("%{", lexer.consume_token().span)
                elif not lexer.accept(";"):
                    raise make_unexpected_error(lexer.consume_token(), "a declaration or `%%`")
            except StatementError as error:
                self._recover(token, error, (Kind.DIRECTIVE, Kind.PROLOGUE, *_RULE_ENDS[1:]))
        if token.kind is Kind.SEPARATOR:
            self.separator_span = lexer.consume_token().span

    def _parse_rules(self, reusable_rules: Mapping[str, _ReusableRule]) -> None:
        lexer = self._lexer
        while (token := lexer.token).kind not in (Kind.SEPARATOR, Kind.END):
            try:
                if token.kind is Kind.DIRECTIVE:
                    self._nodes.append(read_directive(lexer))
                elif token.kind is not Kind.HEAD:
                    raise make_unexpected_error(
                        lexer.consume_token(), "a rule, as in `name: symbols ;`"
                    )
                elif not self._reuse_rule(reusable_rules.get(token.text)):
                    self._parse_rule()
            except StatementError as error:
                self._recover(token, error, _RULE_ENDS)
        if token.kind is Kind.SEPARATOR:
            end_offset = len(lexer.text.rstrip())
            self._add_opaque_text("%%", lexer.line_index.get_span(token.offset, end_offset))

    def _add_opaque_text(self, opening: str, span: Span) -> None:
        name_span = Span(*span.start, span.line, span.column + len(opening))
        self._nodes.append(ast.Declaration(opening, name_span, span))

    def _recover(
        self, first: BisonToken, error: StatementError, next_kinds: Sequence[Kind]
    ) -> None:
        """Report `error`, and skip the statement that starts with `first`."""
        lexer = self._lexer
        lexer.errors.append(error.diagnostic)
        while lexer.token.kind not in next_kinds:
            lexer.consume_token()
        names = frozenset(NAME_PATTERN.findall(lexer.text, first.offset, lexer.token.offset))
        node = ast.InvalidStatement(first.span.extend_to(lexer.previous.span), names)
        if first.kind is Kind.HEAD:
            node = node._replace(name=first.text, name_span=first.span)
        self._nodes.append(node)

    def _reuse_rule(self, rule: _ReusableRule | None) -> bool:
        lexer, head = self._lexer, self._lexer.token
        if (
            rule is None
            or not lexer.text.startswith(rule.text, head.offset)
            or rule.definition.span.column != head.span.column
            or (rule.action_numbers and rule.action_numbers.start != self._action_count + 1)
        ):
            return False
        comment_count, error_count = len(lexer.comments), len(lexer.errors)
        lexer.seek(head.offset + len(rule.text))
        if lexer.token.kind is not Kind.HEAD or lexer.token.offset != head.offset + len(rule.text):
            del lexer.comments[comment_count:], lexer.errors[error_count:]
            lexer.token = head
            return False
        if line_count := head.span.line - rule.definition.span.line:
            rule = rule._replace(
                definition=_shift_definition(rule.definition, line_count),
                comments=[
                    item._replace(span=item.span.shift_lines(line_count)) for item in rule.comments
                ],
            )
        self._nodes.append(rule.definition)
        self._reusable_rules[head.text] = rule
        self._action_count += len(rule.action_numbers)
        lexer.comments += rule.comments
        for word, spelling in rule.spellings.items():
            self.symbols.spellings.setdefault(word, spelling)
        return True

    def _parse_rule(self) -> None:
        lexer = self._lexer
        comment_count, error_count = len(lexer.comments), len(lexer.errors)
        first_action_number = self._action_count + 1
        head = lexer.consume_token()
        if head.text in self.symbols.names:
            raise StatementError(f"`{head.text}` is a token, so it cannot have rules", head.span)
        if lexer.token.kind is Kind.LABEL:
            lexer.consume_token()
        colon = lexer.consume_token()
        spellings: dict[str, str] = {}
        alternatives = [self._parse_alternative(None, spellings)]
        while lexer.token.text in ("|", ";"):
            if (separator := lexer.consume_token()).text == "|":
                alternatives.append(self._parse_alternative(separator.span, spellings))
        span = head.span.extend_to(lexer.previous.span)
        definition = ast.Definition(head.text, head.span, colon.span, tuple(alternatives), span)
        self._nodes.append(definition)
        if lexer.token.kind is Kind.HEAD and len(lexer.errors) == error_count:
            self._reusable_rules[head.text] = _ReusableRule(
                lexer.text[head.offset : lexer.token.offset],
                definition,
                lexer.comments[comment_count:],
                range(first_action_number, self._action_count + 1),
                spellings,
            )

    def _parse_alternative(
        self, separator: Span | None, spellings: dict[str, str]
    ) -> ast.Alternative:
        lexer = self._lexer
        opening, first = lexer.previous, lexer.token
        items: list[ast.Expression] = []
        options: dict[str, ast.Attachment] = {}
        action: ast.Attachment | None = None
        empty_span = None
        while (token := lexer.token).kind not in _RULE_ENDS and token.text not in ("|", ";"):
            if token.kind in (*SYMBOL_KINDS, Kind.CODE, Kind.TAG):
                if action:
                    self._action_count += 1
                    items.append(ast.Action(f"$@{self._action_count}", action.span))
                action = self._parse_action() if token.kind in (Kind.CODE, Kind.TAG) else None
                if action is None:
                    items.append(self._parse_symbol(spellings))
                if lexer.token.kind is Kind.LABEL:
                    lexer.consume_token()
            elif token.text == "%empty":
                empty_span = lexer.consume_token().span
            elif token.text in _RULE_OPTION_ARGUMENTS:
                if token.text in options:
                    raise StatementError(f"a rule can have only one `{token.text}`", token.span)
                options[token.text] = self._parse_rule_option(spellings)
            elif token.kind is Kind.DIRECTIVE:
                raise make_unexpected_error(token, "`;` to end the rule")
            else:
                raise make_unexpected_error(token, "a symbol, an action, `|` or `;`")
        if empty_span and items:
            raise StatementError("`%empty` is in a rule that is not empty", empty_span)
        attachments = [*options.values(), action] if action else list(options.values())
        attachments.sort(key=lambda attachment: attachment.span)
        if token is first:
            span = Span(*opening.span.end, *opening.span.end)
        else:
            span = first.span.extend_to(lexer.previous.span)
        return ast.Alternative(tuple(items), span, separator, tuple(attachments))

    def _parse_action(self) -> ast.Attachment:
        lexer = self._lexer
        first = lexer.consume_token()
        if first.kind is Kind.TAG:
            if lexer.token.kind is not Kind.CODE:
                raise make_unexpected_error(lexer.token, f"an action after `{first.text}`")
            lexer.consume_token()
        return ast.Attachment(lexer.previous.text, first.span.extend_to(lexer.previous.span))

    def _parse_symbol(self, spellings: dict[str, str]) -> ast.Reference | ast.Token:
        token = self._lexer.consume_token()
        try:
            symbol = self.symbols.resolve_symbol(token)
        except InvalidLiteralError as error:
            raise StatementError(str(error), token.span) from None
        if not isinstance(symbol, Terminal):
            return ast.Reference(symbol, token.span)
        if token.kind is not Kind.NAME:
            spellings.setdefault(symbol.word, token.text)
        return ast.Token(symbol, token.span)

    def _parse_rule_option(self, spellings: dict[str, str]) -> ast.Attachment:
        lexer = self._lexer
        keyword = lexer.consume_token()
        kinds, description = _RULE_OPTION_ARGUMENTS[keyword.text]
        if (argument := lexer.token).kind not in kinds:
            raise make_unexpected_error(argument, f"{description} after `{keyword.text}`")
        occurrences: tuple[Occurrence, ...] = ()
        if keyword.text == "%prec":  # An undeclared name becomes a token without precedence.
            item = self._parse_symbol(spellings)
            terminal = item.terminal if isinstance(item, ast.Token) else Terminal(item.name)
            occurrences = (Occurrence(terminal, item.span, OccurrenceRole.USE),)
        else:
            lexer.consume_token()
        text = f"{keyword.text} {argument.text}"
        return ast.Attachment(text, keyword.span.extend_to(argument.span), occurrences)


def parse_bison(text: str, previous: BisonParser | None) -> BisonParser:
    """Return a parser whose `symbols` has every token of `text`, wherever it is declared."""
    parser = BisonParser(text, previous)
    if parser.final_symbols != parser.symbols:
        return BisonParser(text, previous, parser.final_symbols)
    return parser


def _shift_definition(definition: ast.Definition, line_count: int) -> ast.Definition:
    """Return `definition` moved down by `line_count` lines."""
    # Pressing Enter shifts most of a file, so tuples are built without their Python constructors.
    build = tuple.__new__

    def shift_span(span: Span) -> Span:
        line, column, end_line, end_column = span
        return build(Span, (line + line_count, column, end_line + line_count, end_column))

    alternatives = []
    for items, span, separator, attachments in definition.alternatives:
        shifted_items = [
            build(type(item), (item[0], shift_span(item.span), *item[2:])) for item in items
        ]
        shifted_attachments = [
            ast.Attachment(
                text,
                shift_span(attachment_span),
                uses and tuple(use._replace(span=shift_span(use.span)) for use in uses),
            )
            for text, attachment_span, uses in attachments
        ]
        fields = shift_span(span), separator and shift_span(separator), tuple(shifted_attachments)
        alternatives.append(build(ast.Alternative, (tuple(shifted_items), *fields)))
    name, name_span, operator_span, _, span, _ = definition
    return ast.Definition(
        name,
        shift_span(name_span),
        shift_span(operator_span),
        tuple(alternatives),
        shift_span(span),
    )
