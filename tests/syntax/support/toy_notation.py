"""A free-form notation that shares no punctuation with NLTK's.

@start S .
;> owls hoot
S <- N "hoot" {1.0} .  N <- "owls" {0.5} / "mice" {0.5} .  ; two statements on one line
"""

import re
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic, Fix, Severity
from skeleta.errors import UnsupportedEditError
from skeleta.grammar import Grammar, Rule, Terminal
from skeleta.grammar.edit import EditCapability
from skeleta.syntax import (
    Comment,
    CompletionContext,
    CompletionKind,
    Highlight,
    HighlightKind,
    Occurrence,
    OccurrenceRole,
    RuleOrigin,
    Snippet,
    Statement,
    StatementRole,
    SymbolInfo,
    SymbolKind,
)
from skeleta.syntax.printer import BasePrinter
from skeleta.syntax.semantics import ContextFreeSemantics
from skeleta.syntax.tokenizer import WhitespaceTokenizer
from skeleta.text.edit import Edit
from skeleta.text.lines import LineIndex, split_lines
from skeleta.text.span import Span

_NAME = re.compile(r"[^\W\d]\w*")
# Each group name is a one-letter token kind, so that a regular expression can parse a statement.
_TOKEN = re.compile(
    rf'(?P<c>;[^\r\n]*)|(?P<n>{_NAME.pattern})|(?P<t>"[^"\r\n]*")|(?P<w>\{{\d+(?:\.\d+)?\}})'
    r"|(?P<a><-)|(?P<b>/)|(?P<e>\.)|(?P<s>@start)|(?P<x>\S)"
)
_DEFINITION = re.compile(r"na[nt]*w?(?:b[nt]*w?)*e")


class Token(NamedTuple):
    kind: str
    text: str
    span: Span


class ToyPrinter(BasePrinter):
    comment_marker = ";"

    def format_symbol(self, symbol):
        return f'"{symbol.word}"' if isinstance(symbol, Terminal) else symbol

    def format_rule(self, rule, weighted=False):
        weight = self.format_weight(rule.weight) if weighted else ""
        return f"{rule.lhs} <- {self.format_rhs(rule.rhs)}{weight}"

    def format_weight(self, weight):
        return "" if weight is None else f" {{{Decimal(weight.numerator) / weight.denominator:f}}}"

    def format_source_symbol(self, symbol, quote=""):
        text = self.format_symbol(symbol)
        match = _TOKEN.fullmatch(text)
        if not match or match.lastgroup != ("t" if isinstance(symbol, Terminal) else "n"):
            raise UnsupportedEditError(f"`{text}` is not a symbol")
        return text

    def format_start_declaration(self, name):
        return f"@start {name} ."

    def parse_symbol(self, text, like):
        return Terminal(text.strip('"')) if isinstance(like, Terminal) else text

    def format_statements(self, rules):
        statements = []
        for lhs, group in groupby(rules, key=lambda rule: rule.lhs):
            alternatives = [
                " ".join(map(self.format_source_symbol, rule.rhs)) + self.format_weight(rule.weight)
                for rule in group
            ]
            statements.append(f"{self.format_source_symbol(lhs)} <- {' / '.join(alternatives)} .")
        return "\n".join(statements)


class ToyGrammar:
    """A `ParsedGrammar` that is also its own `SourceMap` and `Editor`."""

    unsupported_notation = load_error = start_declaration_span = None
    assumptions = ()
    semantics = ContextFreeSemantics()
    printer = ToyPrinter()

    def __init__(self, text, capabilities):
        self.text, self.lines, self.capabilities = text, split_lines(text), capabilities
        self.source_map = self.editor = self
        self.names_in_invalid_statements = frozenset()
        self._rules, self._origins, self._statements, self._occurrences = [], [], [], []
        self._comments, self._errors = [], []
        self._declared_start = None
        line_index = LineIndex(text)
        tokens = []
        for match in _TOKEN.finditer(text):
            token = Token(match.lastgroup, match[0], line_index.get_span(*match.span()))
            if token.kind == "c":
                self._add_comment(token)
                continue
            tokens.append(token)
            if token.kind == "e":
                self._add_statement(tokens)
                tokens = []
        if tokens:
            self._add_statement(tokens)
        start = self._declared_start or next((rule.lhs for rule in self._rules), "")
        self.grammar = Grammar(start, tuple(self._rules))
        self.tokenizer = WhitespaceTokenizer(self.grammar)

    def _add_comment(self, token):
        line, column = token.span.start
        is_own_line = not self.lines[line][:column].strip()
        self._comments.append(Comment(token.span, token.text[1:], ";", is_own_line))
        last = self._statements[-1] if self._statements else None
        if last and last.span.end == (line, len(self.lines[line][:column].rstrip())):
            self._statements[-1] = last._replace(extent=last.span.extend_to(token.span))

    def _add_statement(self, tokens):
        kinds = "".join(token.kind for token in tokens)
        span, name, first_index = (
            tokens[0].span.extend_to(tokens[-1].span),
            tokens[0],
            len(self._rules),
        )
        if kinds == "sne":
            role, name = StatementRole.DECLARATION, tokens[1]
            self._declared_start, self.start_declaration_span = name.text, name.span
            self._occurrences.append(Occurrence(name.text, name.span, OccurrenceRole.START))
        elif _DEFINITION.fullmatch(kinds):
            role = StatementRole.DEFINITION
            definition = Occurrence(name.text, name.span, OccurrenceRole.DEFINITION, first_index)
            self._occurrences.append(definition)
            separators = [index for index, kind in enumerate(kinds) if kind in "abe"]
            for start, end in pairwise(separators):
                self._add_rule(span, name, tokens[start], tokens[start + 1 : end])
        else:
            role, name = StatementRole.INVALID, name._replace(text="")
            self.names_in_invalid_statements |= {t.text for t in tokens if t.kind == "n"}
            fix = Fix.from_edits("Add `.`", [Edit(Span(*span.end, *span.end), " .")])
            fixes = (fix,) if _DEFINITION.fullmatch(f"{kinds}e") else ()
            message = "expected `name <- symbols .`"
            self._errors.append(
                Diagnostic(SYNTAX_ERROR_CODE, Severity.ERROR, message, span, fixes=fixes)
            )
        rule_indices = range(first_index, len(self._rules))
        self._statements.append(Statement(span, span, name.text, name.span, rule_indices, role))

    def _add_rule(self, statement_span, name, separator, tokens):
        empty_span = Span(*separator.span.end, *separator.span.end)
        body = tokens[0].span.extend_to(tokens[-1].span) if tokens else empty_span
        weight = tokens.pop() if tokens and tokens[-1].kind == "w" else None
        rhs = tuple(t.text if t.kind == "n" else Terminal(t.text[1:-1]) for t in tokens)
        spans = tuple(token.span for token in tokens)
        for symbol, span in zip(rhs, spans, strict=True):
            self._occurrences.append(Occurrence(symbol, span, OccurrenceRole.USE, len(self._rules)))
        self._rules.append(Rule(name.text, rhs, weight and Fraction(weight.text[1:-1])))
        self._origins.append(
            RuleOrigin(statement_span, name.span, body, spans, weight and weight.span)
        )

    # ParsedGrammar

    def compute_diagnostics(self, code):
        return self._errors

    def get_completion_context(self, position):
        preceding_text = self.lines[position.line][: position.column]
        quote, prefix = re.search(r'((?<!\S)"|)(\w*)$', preceding_text).groups()
        span = Span(position.line, position.column - len(quote + prefix), *position)
        kind = CompletionKind.TERMINAL if quote else CompletionKind.SYMBOL
        allows_statement = preceding_text[: span.column].strip()[-1:] in ("", ".")
        return CompletionContext(kind, span, prefix, quote, allows_statement=allows_statement)

    def is_rule_prefix(self, text):
        return "<-" in text

    # SourceMap

    def get_rule_origins(self, rule_index):
        return [self._origins[rule_index]]

    def get_statement_start(self, rule_index):
        return self._origins[rule_index].statement.start

    def find_statement(self, position):
        matches = [item for item in self._statements if item.extent.contains_position(position)]
        return matches[-1] if matches else None

    def iter_statements(self, start):
        return (item for item in self._statements if item.extent.start >= start)

    def find_rules_in(self, span):
        return [
            index
            for index, origin in enumerate(self._origins)
            if origin.body.intersects(span) or origin.lhs.intersects(span)
        ]

    def find_occurrences(self, symbol):
        return [item for item in self._occurrences if item.symbol == symbol]

    def find_occurrences_in(self, span):
        return [item for item in self._occurrences if item.span.intersects(span)]

    def get_symbol_info(self, symbol):
        kind = SymbolKind.TERMINAL if isinstance(symbol, Terminal) else SymbolKind.NONTERMINAL
        return SymbolInfo(kind, self.printer.format_symbol(symbol))

    def find_comments_in(self, span):
        return [comment for comment in self._comments if comment.span.intersects(span)]

    def search_comments(self, substring):
        return [comment for comment in self._comments if substring in comment.text]

    def find_highlights_in(self, span):
        weights = (origin.weight for origin in self._origins if origin.weight)
        return [Highlight(item, HighlightKind.WEIGHT) for item in weights if item.intersects(span)]

    # Editor

    def iter_candidate_edits(self, edit):
        """Rename tokens in place, and write every other changed statement anew."""
        replacements = edit.compute_replacements(self.grammar)
        start = edit.start or edit.rename_symbol(self.grammar.start)
        edits = []
        for statement in self._statements:
            if any(index in edit.replace for index in statement.rule_indices):
                rules = [rule for index in statement.rule_indices for rule in replacements[index]]
                comments = self.find_comments_in(statement.span)
                inner = [item for item in comments if item.span.end < statement.span.end]
                text = "".join(f";{comment.text}\n" for comment in inner)
                edits.append(Edit(statement.span, text + self.printer.format_statements(rules)))
                continue
            for symbol, span, role, _ in self.find_occurrences_in(statement.span):
                new_symbol = start if role is OccurrenceRole.START else edit.rename_symbol(symbol)
                if new_symbol != symbol and statement.span.start <= span.start < statement.span.end:
                    edits.append(Edit(span, self.printer.format_source_symbol(new_symbol)))
        new_statements = [self.printer.format_statements(edit.append)] if edit.append else []
        implied_start = next((rule.lhs for rule in edit.apply_to(self.grammar).rules), "")
        if start and not self._declared_start and (edit.start or start != implied_start):
            new_statements.append(self.printer.format_start_declaration(start))
        if new_statements:
            end = len(self.lines) - 1, len(self.lines[-1])
            edits.append(Edit(Span(*end, *end), "\n".join(["", *new_statements, ""])))
        yield edits

    def format_text(self):
        return "\n".join(line.strip(" \t") for line in self.lines)


@dataclass(frozen=True)
class ToyNotation:
    name: str
    extensions: tuple[str, ...]
    language_ids: tuple[str, ...]
    capabilities: EditCapability
    rules = ()
    snippets = (Snippet("rule", "A rule", "${1:name} <- $0 ."),)
    trigger_characters = ('"',)
    exporter = None

    def score_text(self, text):
        return float("<-" in text and not ToyGrammar(text, self.capabilities)._errors)

    def parse_text(self, text, info, previous):
        return ToyGrammar(text, self.capabilities)


TOY = ToyNotation("toy", (".toy",), ("toy",), EditCapability.ALL)
RENAME_ONLY_TOY = ToyNotation("rename-only-toy", (".rtoy",), ("rtoy",), EditCapability.RENAME)
