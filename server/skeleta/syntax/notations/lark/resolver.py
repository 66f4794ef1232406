"""Builds the shared syntax tree: resolves names and literals, and instantiates templates."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lark.exceptions import GrammarError
from lark.lexer import Pattern

from skeleta.errors import LimitError
from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.helpers import InstanceName
from skeleta.limits import MAX_TEMPLATE_TEXT
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.syntax.notations.lark.lexer import TERMINAL_NAME, LarkToken
from skeleta.syntax.notations.lark.loader import Body, DefinitionLoader, Entry, iter_name_nodes
from skeleta.syntax.notations.lark.parser import (
    DeclareStatement,
    IgnoreStatement,
    ImportStatement,
    LarkDefinition,
    LarkModule,
)
from skeleta.syntax.notations.lark.patterns import (
    TerminalCompiler,
    compile_literal,
    compile_regexp,
    is_string,
)
from skeleta.syntax.source_map import Occurrence, OccurrenceRole, OriginKind
from skeleta.text.messages import format_count
from skeleta.text.span import Span
lazy from skeleta.text.spelling import SpellingIndex

DEFAULT_START = "start"

_MAX_HINTED_ERRORS = 20
"""Each spelling hint searches all names."""


class LarkTerminal(NamedTuple):
    """A terminal that a rule or `%ignore` uses.

    Attributes:
        pattern: None if it is declared, or its pattern is invalid or needs the `regex` module.
        spelling: Its first spelling in a rule: a name or a literal.
        span: Its definition, or the first use of an anonymous one.
    """

    pattern: Pattern | None
    priority: int
    spelling: str
    span: Span


type _Arguments = Mapping[str, ast.Reference | ast.Token]


class GrammarResolver:
    """Resolves the main `module` and what `loader` has imported, on construction.

    Attributes:
        terminals: By word, which is a terminal's name, or the text of an anonymous one.
        ignored_words: The terminals of `%ignore`.
        entries: The loader's entries, and that of its template for each instance.
        token_spellings: The source text of each `ast.Token` of the tree, by its `id`.
    """

    def __init__(self, module: LarkModule, loader: DefinitionLoader) -> None:
        self._module = module
        self.entries: dict[str, Entry] = dict(loader.entries)
        self._unknown_names = frozenset(
            name
            for statement in module.statements
            if isinstance(statement, ast.InvalidStatement)
            for name in statement.names
        )
        self._compiler = TerminalCompiler(loader.entries, self._unknown_names)
        self._errors = [*module.errors, *loader.errors]
        self._words_by_pattern: dict[Pattern | str, str] = {
            self._compiler.patterns[name]: name
            for name, entry in loader.entries.items()
            if entry.is_visible and name in self._compiler.patterns
        }
        self.terminals: dict[str, LarkTerminal] = {}
        self.ignored_words: list[str] = []
        self.token_spellings: dict[int, str] = {}
        self._pending_instances: deque[tuple[str, Entry, _Arguments]] = deque()
        self._instance_text_length = 0
        self.tree = self._build_tree(loader.entries)

    def _build_tree(self, entries: Mapping[str, Entry]) -> ast.SyntaxTree:
        bodies = {id(body.node): body for entry in entries.values() for body in entry.bodies}
        statements = [self._convert_statement(item, bodies) for item in self._module.statements]
        for name, entry in entries.items():
            if not entry.is_terminal and not entry.parameters:
                imported_bodies = [body for body in entry.bodies if body.import_span]
                statements += self._iter_derived_definitions(name, entry, imported_bodies, {})
        while self._pending_instances:
            name, entry, arguments = self._pending_instances.popleft()
            statements += self._iter_derived_definitions(name, entry, entry.bodies, arguments)
        for statement in self._module.statements:
            if isinstance(statement, IgnoreStatement):
                self._add_ignored_terminal(statement)
        external_names = frozenset(
            name
            for name, entry in entries.items()
            if not entry.is_terminal and (entry.parameters or not entry.bodies)
        )
        start = _select_start_symbol(statements, self._module)
        self._check_terminals()
        errors = list(dict.fromkeys([*self._errors, *self._compiler.errors]))
        return ast.SyntaxTree(
            statements, self._module.comments, errors, start, None, external_names
        )

    def _report_error(self, message: str, span: Span) -> None:
        self._errors.append(ast.make_syntax_error(message, span))

    # Statements

    def _convert_statement(
        self, statement: object, bodies: Mapping[int, Body]
    ) -> ast.StatementNode:
        match statement:
            case LarkDefinition(name, node, parameters):
                body = bodies.get(id(node))  # It is missing if a later `%override` replaces it.
                if body and name.kind == "rule" and not parameters:
                    return self._resolve_definition(name.text, body, {})
                if parameters:
                    self._check_template(statement)
                uses = self._list_uses(node.alternatives, [token.text for token in parameters])
                return ast.Declaration(name.text, name.span, node.span, (_define(name), *uses))
            case ImportStatement(span, _, _, names):
                occurrences = tuple(_define(alias) for _, alias in names)
                return _declare_directive("%import", span, occurrences)
            case DeclareStatement(span, names):
                return _declare_directive("%declare", span, tuple(map(_define, names)))
            case IgnoreStatement(span, alternatives):
                return _declare_directive("%ignore", span, self._list_uses(alternatives))
        assert isinstance(statement, ast.InvalidStatement)
        return statement

    def _list_uses(
        self, alternatives: Sequence[ast.Alternative], parameters: Sequence[str] = ()
    ) -> tuple[Occurrence, ...]:
        return tuple(
            Occurrence(_make_symbol(name), span, OccurrenceRole.USE)
            for name, span in reversed(list(iter_name_nodes(alternatives, self._module)))
            if name not in parameters
        )

    def _check_template(self, definition: LarkDefinition) -> None:
        parameters = [token.text for token in definition.parameters]
        for index, (_, name, span) in enumerate(definition.parameters):
            if name in self.entries or name in parameters[:index]:
                self._report_error(f"the parameter `{name}` has the name of another symbol", span)
        for name, span in iter_name_nodes(definition.node.alternatives, self._module):
            if name not in parameters:
                self._require_definition(name, span)

    def _require_definition(self, name: str, span: Span) -> None:
        if name not in self.entries and name not in self._unknown_names:
            is_terminal = bool(TERMINAL_NAME.fullmatch(name))
            names = (key for key, entry in self.entries.items() if entry.is_terminal == is_terminal)
            has_hint = len(self._errors) < _MAX_HINTED_ERRORS
            matches = SpellingIndex(names).find_similar(name) if has_hint else []
            hint = f": did you mean `{matches[0].word}`?" if matches else ""
            noun = "terminal" if is_terminal else "rule"
            self._report_error(f"the {noun} `{name}` is not defined{hint}", span)

    def _iter_derived_definitions(
        self, name: str, entry: Entry, bodies: Sequence[Body], arguments: _Arguments
    ) -> Iterator[ast.StatementNode]:
        """Yield the rules of an import or of an instance. Those that are imported have its span."""
        for body in bodies:
            if body.import_span and entry.span.line != body.import_span.line:
                is_import = not any(item.import_span is None for item in entry.bodies[:1])
                body = body._replace(import_span=entry.span if is_import else body.import_span)
            definition = self._resolve_definition(name, body, arguments)
            if not isinstance(definition, ast.Definition):
                continue
            if span := body.import_span:
                yield ast.Definition(
                    name, span, span, definition.alternatives, span, OriginKind.IMPORTED
                )
            else:
                yield definition._replace(kind=OriginKind.INSTANTIATED)

    def _resolve_definition(
        self, name: str, body: Body, arguments: _Arguments
    ) -> ast.Definition | ast.InvalidStatement:
        node = body.node
        try:
            for alternative in node.alternatives:
                if alternative.attachments and name.startswith("_"):
                    message = f"`{node.name}` is always inlined, so it cannot have an alias"
                    raise StatementError(message, alternative.attachments[0].span)
            alternatives = self._resolve_alternatives(node.alternatives, body, arguments)
        except StatementError as error:
            self._report_error(error.diagnostic.message, body.import_span or error.diagnostic.span)
            names = frozenset(name for name, _ in iter_name_nodes(node.alternatives, body.module))
            return ast.InvalidStatement(node.span, names, name, node.name_span)
        return node._replace(name=name, alternatives=alternatives)

    # Expressions

    def _resolve_alternatives(
        self, alternatives: Sequence[ast.Alternative], body: Body, arguments: _Arguments
    ) -> tuple[ast.Alternative, ...]:
        resolved = []
        for items, span, separator, attachments in alternatives:
            items = tuple([self._resolve_item(item, body, arguments) for item in items])
            if body.import_span:
                span, separator = body.import_span, None
                attachments = tuple(item._replace(span=span) for item in attachments)
            resolved.append(ast.Alternative(items, span, separator, attachments))
        return tuple(resolved)

    def _resolve_item(
        self, item: ast.Expression, body: Body, arguments: _Arguments
    ) -> ast.Expression:
        span = body.import_span or item.span
        if type(item) is ast.Group:
            return ast.Group(self._resolve_alternatives(item.alternatives, body, arguments), span)
        if type(item) is ast.Repeat:
            return item._replace(item=self._resolve_item(item.item, body, arguments), span=span)
        return self._resolve_value(item, body, arguments)

    def _resolve_value(
        self, item: ast.Expression, body: Body, arguments: _Arguments
    ) -> ast.Reference | ast.Token:
        span = body.import_span or item.span
        if type(item) is ast.Literal:
            return self._make_token(self._resolve_literal(item, span), item.source, span)
        if type(item) is ast.Token:
            name = body.map_name(item.terminal.word)
            self._require_definition(name, span)
            self._add_named_terminal(name, name, span)
            return self._make_token(name, name, span)
        assert type(item) is ast.Reference
        argument = arguments.get(item.name)
        use = body.module.template_uses.get(item.span)
        if isinstance(argument, ast.Token) and not use:
            return self._make_token(
                argument.terminal.word, self.token_spellings[id(argument)], span
            )
        name = argument.name if isinstance(argument, ast.Reference) else body.map_name(item.name)
        if not use:
            return ast.Reference(name, span)
        values = [self._resolve_value(value, body, arguments) for value in use.arguments]
        uses = () if body.import_span else self._list_uses([ast.Alternative((item,), span)])
        return ast.Reference(self._instantiate_template(name, values, item.span), span, uses)

    def _make_token(self, word: str, spelling: str, span: Span) -> ast.Token:
        token = ast.Token(Terminal(word), span)
        self.token_spellings[id(token)] = spelling
        return token

    def _instantiate_template(
        self, name: str, values: Sequence[ast.Reference | ast.Token], span: Span
    ) -> str:
        entry = self.entries.get(name)
        if entry is None or not entry.bodies:
            return name  # It is reported as an undefined rule or a failed import.
        if len(values) != len(entry.parameters):
            expected = format_count(len(entry.parameters), "argument")
            raise StatementError(f"`{name}` takes {expected}, not {len(values)}", span)
        texts = (
            value.name
            if isinstance(value, ast.Reference)
            else self.terminals[value.terminal.word].spelling
            for value in values
        )
        instance_name = InstanceName(f"{name}{{{','.join(texts)}}}")
        if instance_name not in self.entries:
            self._instance_text_length += len(instance_name)
            try:
                MAX_TEMPLATE_TEXT.check_size(self._instance_text_length)
            except LimitError as error:
                self._instance_text_length -= len(instance_name)
                raise StatementError(f"`{name}` has too many instances: {error}", span) from None
            self.entries[instance_name] = entry
            arguments = dict(zip(entry.parameters, values, strict=True))
            self._pending_instances.append((instance_name, entry, arguments))
        return instance_name

    # Terminals

    def _add_named_terminal(self, name: str, spelling: str, span: Span) -> None:
        if name not in self.terminals:
            entry = self.entries.get(name) or Entry(True, span)
            pattern = self._compiler.patterns.get(name)
            self.terminals[name] = LarkTerminal(pattern, entry.priority, spelling, entry.span)

    def _resolve_literal(self, literal: ast.Literal, span: Span) -> str:
        """Return the word of the terminal with the literal's pattern, which may have a name."""
        pattern = compile_literal(literal)
        if (word := self._words_by_pattern.get(pattern or literal.source)) is not None:
            self._add_named_terminal(word, literal.source, span)
            return word
        word = pattern.value if pattern and is_string(pattern) else literal.source
        if (
            word in self.terminals
            or (word in self.entries and self.entries[word].is_terminal)
            or not word.isprintable()
        ):
            word = literal.source
        self._words_by_pattern[pattern or literal.source] = word
        self.terminals[word] = LarkTerminal(pattern, 0, literal.source, span)
        return word

    def _add_ignored_terminal(self, statement: IgnoreStatement) -> None:
        span, alternatives = statement
        match alternatives:
            case [ast.Alternative([ast.Token(Terminal(word), name_span)])]:
                self._require_definition(word, name_span)
                self._add_named_terminal(word, word, name_span)
            case _:
                node = ast.Definition("", span, span, alternatives, span)
                pattern = self._compiler.compile_bodies([Body(node, self._module, str, None)])
                if pattern is None:
                    return
                word = f"%ignore {pattern.raw or f'/{pattern.value}/'}"
                self.terminals[word] = LarkTerminal(pattern, 0, word, span)
        self.ignored_words.append(word)

    def _check_terminals(self) -> None:
        for word, terminal in list(self.terminals.items()):
            if terminal.pattern is None or is_string(terminal.pattern):
                continue
            try:
                compile_regexp(terminal.pattern.to_regexp())
            except GrammarError as error:
                self._report_error(f"`{word}` is not a valid terminal: {error}", terminal.span)
                self.terminals[word] = terminal._replace(pattern=None)


def _make_symbol(name: str) -> Symbol:
    return Terminal(name) if TERMINAL_NAME.fullmatch(name) else name


def _define(name: LarkToken) -> Occurrence:
    return Occurrence(_make_symbol(name.text), name.span, OccurrenceRole.DEFINITION)


def _declare_directive(
    keyword: str, span: Span, occurrences: tuple[Occurrence, ...]
) -> ast.Declaration:
    name_span = Span(*span.start, span.line, span.column + len(keyword))
    return ast.Declaration(keyword, name_span, span, occurrences)


def _select_start_symbol(statements: Sequence[ast.StatementNode], module: LarkModule) -> str:
    """Return `start` if it is defined, and else the first rule that no other rule uses."""
    names = [
        node.name for node in statements if not isinstance(node, ast.Declaration) and node.name
    ]
    if DEFAULT_START in names:
        return DEFAULT_START
    used_names = {
        name
        for statement in module.statements
        if isinstance(statement, LarkDefinition)
        for name, _ in iter_name_nodes(statement.node.alternatives, module)
        if name != statement.name.text
    }
    first_name = next(iter(names), "")
    unused_names = (name for name in names if name not in used_names and name.isidentifier())
    return first_name if first_name not in used_names else next(unused_names, first_name)
