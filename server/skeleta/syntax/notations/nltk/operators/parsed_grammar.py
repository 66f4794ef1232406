"""The `ParsedGrammar` of a file in NLTK's notation that has operators."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Fix
from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.graph import find_reachable
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.helper_expansion import expand_helpers
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.notations.nltk.convert import convert_to_nltk
from skeleta.syntax.notations.nltk.diagnostics import NLTK_SYNTAX
from skeleta.syntax.notations.nltk.edit.printer import NltkPrinter
from skeleta.syntax.notations.nltk.operators.brackets import BracketResolver
from skeleta.syntax.notations.nltk.operators.statements import (
    OperatorStatement,
    build_symbol_node,
    parse_operator_statements,
)
from skeleta.syntax.notations.nltk.parsed_grammar import NltkParsedGrammar
from skeleta.syntax.notations.nltk.parser.lexer import StatementKind
from skeleta.syntax.notations.nltk.parser.lowering import ResolvedStatement
from skeleta.syntax.notations.nltk.parser.statement import NO_STATEMENT
from skeleta.syntax.protocol import CompletionContext, CompletionKind, ParsedGrammar, Tokenizer
from skeleta.syntax.source_map import Occurrence, OccurrenceRole
from skeleta.syntax.tokenizer import WhitespaceTokenizer
from skeleta.text.diff import compute_minimal_edits
from skeleta.text.edit import Edit, apply_edits
from skeleta.text.span import Position, Span

type _NodeCache = dict[int, tuple[ResolvedStatement, ast.StatementNode]]
"""The node of the statement on each line. It is valid while the parser reuses that statement."""


def read_operators(plain: NltkParsedGrammar, previous: ParsedGrammar | None) -> ParsedGrammar:
    """Return the reading of the text of `plain` with operators, or `plain` if it has none."""
    statements = parse_operator_statements(plain.parse_state)
    if not statements or plain.operator_obstacle or plain.unsupported_notation:
        return plain
    return OperatorParsedGrammar(plain, statements, previous)


class _OperatorPrinter(EbnfPrinter):
    """Writes symbols and statements in the style of the file, as its plain printer does."""

    definition_operator = "->"
    comment_marker = NltkPrinter.comment_marker
    name_pattern = re.compile(r"[\w/][\w/^'-]*")

    def __init__(self, plain: NltkPrinter) -> None:
        self._plain = plain

    def format_terminal(self, terminal: Terminal) -> str:
        return str(terminal)

    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        return str(symbol) if is_helper(symbol) else self._plain.format_source_symbol(symbol, quote)

    def format_start_declaration(self, name: str) -> str:
        return self._plain.format_start_declaration(name)

    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        return self._plain.parse_symbol(text, like)

    def format_definition(self, name: str, alternatives: Sequence[str]) -> str:
        style = self._plain.style
        body = self.join_alternatives([text or style.epsilon for text in alternatives])
        return f"{self.format_source_symbol(name)} {style.arrow} {body}".rstrip() + style.terminator


class OperatorParsedGrammar(EbnfParsedGrammar):
    """One version of a text. `plain` is its reading without operators, which is incremental."""

    def __init__(
        self,
        plain: NltkParsedGrammar,
        statements: Mapping[int, OperatorStatement],
        previous: ParsedGrammar | None,
    ) -> None:
        self.plain = plain
        self._operator_lines = frozenset(statements)
        self._node_cache: _NodeCache = {}
        previous_cache = previous._node_cache if isinstance(previous, OperatorParsedGrammar) else {}

        def convert_statement(line: int) -> ast.StatementNode:
            statement = plain.parse_state.resolve_statement(line)
            entry = previous_cache.get(line)
            if entry is None or entry[0] is not statement or statement.errors:
                entry = statement, _convert_statement(plain, line)
            self._node_cache[line] = entry
            return entry[1]

        tree, optional_example = _build_tree(plain, statements, convert_statement)
        super().__init__(plain.text, tree, _OperatorPrinter(plain.printer), previous)
        self.assumptions = plain.assumptions
        if optional_example:
            line_number = optional_example.span.line + 1
            self.assumptions += (f"parentheses mean optional, as on line {line_number}",)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return WhitespaceTokenizer(self.grammar)

    @property
    def load_error(self) -> str:
        return "it has operators"

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        if code == SYNTAX_ERROR_CODE:
            return super().compute_diagnostics(code)
        if code != NLTK_SYNTAX.code:
            return self.plain.compute_diagnostics(code)
        uses = (use for uses in self.lowering.uses.values() for use in uses)
        if (span := min((use.expression.span for use in uses), default=None)) is None:
            return ()
        fix = Fix("Convert the file to NLTK's notation", _build_conversion_edits)
        fixes = () if self.compute_diagnostics(SYNTAX_ERROR_CODE) else (fix,)
        message = "NLTK would refuse this file: it has no operators or groups"
        return [Diagnostic(code, NLTK_SYNTAX.severity, message, span, fixes=fixes)]

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        context = self.plain.get_completion_context(position)
        is_after_bracket = context is None or re.search(r"[(\[{]", context.prefix)
        if is_after_bracket and not (context and context.kind is CompletionKind.TERMINAL):
            return super().get_completion_context(position)
        return context

    def is_rule_prefix(self, text: str) -> bool:
        return self.plain.is_rule_prefix(text)

    def expand_operators(self) -> NltkParsedGrammar:
        """Return the plain reading of the text with rules in place of its operators."""
        rules, printer = expand_helpers(self.grammar).rules, self.printer
        written_count = len(self.lowering.definitions)
        texts_by_statement = defaultdict[Span | str, list[str]](list)
        for index, (lhs, rhs, _) in enumerate(rules):
            key = self.lowering.definitions[index].span if index < written_count else lhs
            texts_by_statement[key].append(" ".join(map(printer.format_source_symbol, rhs)))
        edits = []
        for node in self.tree.statements:
            if node.span.line in self._operator_lines:
                comments = self.source_map.find_comments_in(node.span)
                lines = [
                    item.marker + item.text for item in comments if item.span.end < node.span.end
                ]
                lines.append(printer.format_definition(node.name, texts_by_statement[node.span]))
                edits.append(Edit(node.span, "\n".join(lines)))
        new_definitions = [
            f"\n{printer.format_definition(name, texts)}"
            for name, texts in texts_by_statement.items()
            if isinstance(name, str)
        ]
        line = self.lowering.definitions[-1].span.end_line
        end = line, len(self.lines[line])
        if self.lines[line].rstrip().endswith("\\"):  # An empty line ends the continuation.
            new_definitions.insert(0, "\n")
        edits.append(Edit(Span(*end, *end), "".join(new_definitions)))
        return NltkParsedGrammar(apply_edits(self.text, edits), self.plain.info, None)


def _build_conversion_edits(parsed: OperatorParsedGrammar) -> list[Edit]:
    return compute_minimal_edits(parsed.text, convert_to_nltk(parsed.expand_operators(), {}))


def _build_tree(
    plain: NltkParsedGrammar,
    statements: Mapping[int, OperatorStatement],
    convert_statement: Callable[[int], ast.StatementNode],
) -> tuple[ast.SyntaxTree, ast.Group | None]:
    """Return the tree of the whole file, and its first parentheses that mean optional."""
    operator_lines = {
        line for start, item in statements.items() for line in range(start, item.end_line)
    }
    nodes = [
        statements[line].definition if line in statements else convert_statement(line)
        for line, scanned in enumerate(plain.parse_state.statements)
        if scanned is not NO_STATEMENT and (line in statements or line not in operator_lines)
    ]
    plain_errors = plain.compute_diagnostics(SYNTAX_ERROR_CODE)
    errors = [error for error in plain_errors if error.span.line not in operator_lines]

    def is_recursive(name: str, lhs: str) -> bool:
        graph = defaultdict[str, list[str]](list)
        for node in nodes:
            graph[node.name] += _iter_names(node)
        return lhs in find_reachable([name], graph)

    quote = "" if plain.parse_state.dialect.has_unquoted_terminals else "'"
    resolver = BracketResolver(
        [item.definition for item in statements.values()], is_recursive, quote
    )
    for index, node in enumerate(nodes):
        if type(node) is ast.Definition and node.span.line in statements:
            try:
                nodes[index] = resolver.resolve_definition(node)
            except StatementError as error:
                errors.append(error.diagnostic)
                names = frozenset(_iter_names(node))
                nodes[index] = ast.InvalidStatement(node.span, names, node.name, node.name_span)
    comments = plain.source_map.find_comments_in(Span(0, 0, len(plain.lines), 0))
    start_span = plain.source_map.start_declaration_span
    tree = ast.SyntaxTree(nodes, comments, errors, plain.grammar.start, start_span)
    return tree, resolver.optional_example


def _iter_names(statement: ast.StatementNode) -> Iterator[str]:
    alternatives = statement.alternatives if type(statement) is ast.Definition else ()
    return (node.name for node in ast.iter_nodes(alternatives) if type(node) is ast.Reference)


def _convert_statement(plain: NltkParsedGrammar, line: int) -> ast.StatementNode:
    """Return the node of the statement without operators that starts at `line`."""
    statement = plain.parse_state.resolve_statement(line)
    tokens = statement.syntax.tokens
    name, name_span = statement.name, statement.name_token.span.shift_lines(line)
    span = statement.syntax.span.shift_lines(line) if tokens else name_span
    if statement.errors:
        names = plain.names_in_invalid_statements
        return ast.InvalidStatement(span, names, name, name_span if name else None)
    if statement.kind is StatementKind.DIRECTIVE:
        occurrence = Occurrence(name, name_span, OccurrenceRole.START)
        return ast.Declaration(name, name_span, span, (occurrence,))
    separators = [
        tokens[alternative.token_indices.start - 1].span.shift_lines(line)
        for alternative in statement.alternatives
    ]
    alternatives = [
        ast.Alternative(
            tuple(
                build_symbol_node(
                    plain.parse_state.resolver, token._replace(span=token.span.shift_lines(line))
                )
                for token in alternative.symbols
            ),
            alternative.body.shift_lines(line),
            separators[index] if index else None,
        )
        for index, alternative in enumerate(statement.alternatives)
    ]
    return ast.Definition(name, name_span, separators[0], tuple(alternatives), span)
