"""The `ParsedGrammar` of a syntax tree, which each notation on this layer subclasses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic
from skeleta.grammar import Grammar, Tree
from skeleta.grammar.cache import inherit_unchanged_values
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.editor import EbnfEditor
from skeleta.syntax.ebnf.lowering import Lowering, lower_tree
from skeleta.syntax.ebnf.printer import EbnfPrinter
from skeleta.syntax.ebnf.source_map import EbnfSourceMap
from skeleta.syntax.protocol import (
    CompletionContext,
    CompletionKind,
    ParsedGrammar,
    Precision,
    Tokenizer,
)
from skeleta.syntax.tokenizer import CharacterTokenizer
from skeleta.text.lines import split_lines
from skeleta.text.span import Position, Span

_MAX_NAME_LENGTH = 200


@dataclass(frozen=True)
class EbnfSemantics:
    """The `Semantics` of a notation without weights or disambiguating declarations."""

    lowering: Lowering
    precision: Precision = "exact"
    allows_weights = False
    has_relative_weights = False

    def is_protected(self, rule_index: int) -> bool:
        return self.lowering.is_protected(rule_index)

    def is_name_significant(self, name: str) -> bool:
        return False

    def get_node_kind(self, name: str) -> str:
        return ""

    def resolves_ambiguity(self, first: Tree, second: Tree) -> bool:
        return False


class EbnfParsedGrammar:
    """One version of a text.

    Attributes:
        completion_kind: The symbols that completion offers.
        opaque_text_pattern: Matches the quoted text of a line, in which nothing is completed. It
            must also match such text without its closing delimiter, as the group `open`.
    """

    unsupported_notation: str | None = None
    assumptions: tuple[str, ...] = ()
    completion_kind = CompletionKind.SYMBOL
    opaque_text_pattern = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|(?P<open>["'].*)""")

    def __init__(
        self,
        text: str,
        tree: ast.SyntaxTree,
        printer: EbnfPrinter,
        previous: ParsedGrammar | None = None,
    ) -> None:
        self.text = text
        self.lines = split_lines(text)
        self.tree = tree
        self.printer = printer
        previous_lowering = previous.lowering if isinstance(previous, EbnfParsedGrammar) else None
        self.lowering: Lowering = lower_tree(tree, printer, previous_lowering)
        if previous and previous.grammar == self.lowering.grammar:  # Retains its cached analyses.
            self.lowering = self.lowering._replace(grammar=previous.grammar)
        elif previous:
            inherit_unchanged_values(self.lowering.grammar, previous.grammar)
        self.grammar: Grammar = self.lowering.grammar
        self.source_map = EbnfSourceMap(self.lines, tree, self.lowering, printer)

    @cached_property
    def semantics(self) -> EbnfSemantics:
        return EbnfSemantics(self.lowering)

    @cached_property
    def tokenizer(self) -> Tokenizer:
        return CharacterTokenizer(self.grammar)

    @cached_property
    def editor(self) -> EbnfEditor:
        return EbnfEditor(
            self.text, self.lines, self.tree, self.lowering, self.printer, self.source_map
        )

    @property
    def load_error(self) -> str | None:
        return None

    @cached_property
    def names_in_invalid_statements(self) -> frozenset[str]:
        names = set[str]()
        lowered_ids = set(map(id, self.lowering.alternatives)) if self.lowering.errors else None
        for node in self.tree.statements:
            if type(node) is ast.InvalidStatement:
                names |= node.names | {node.name}
            elif lowered_ids is not None and type(node) is ast.Definition:
                invalid = [item for item in node.alternatives if id(item) not in lowered_ids]
                if invalid:
                    nodes = ast.iter_nodes(invalid)
                    names |= {node.name, *(i.name for i in nodes if type(i) is ast.Reference)}
        return frozenset(names - {""})

    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        if code != SYNTAX_ERROR_CODE:
            return ()
        return sorted([*self.tree.errors, *self.lowering.errors], key=lambda error: error.span)

    def get_completion_context(self, position: Position) -> CompletionContext | None:
        line = self.lines[position.line]
        preceding_text = line[: position.column]
        matches = self.opaque_text_pattern.finditer(preceding_text)
        if any(match["open"] for match in matches) or self._is_in_action(position):
            return None
        start_columns = range(max(position.column - _MAX_NAME_LENGTH, 0), position.column)
        is_name = self.printer.name_pattern.fullmatch
        start = next(
            (column for column in start_columns if is_name(preceding_text, column)), position.column
        )
        return CompletionContext(
            self.completion_kind,
            Span(position.line, start, *position),
            preceding_text[start:],
            allows_statement=not (line[:start] + line[position.column :]).strip(),
        )

    def _is_in_action(self, position: Position) -> bool:
        for rule_index in self.source_map.find_rules_in(Span(*position, *position)):
            if alternative := self.lowering.alternatives[rule_index]:
                actions = [item for item in alternative.items if type(item) is ast.Action]
                opaque_nodes = [item for item in alternative.attachments if not item.occurrences]
                spans = [item.span for item in actions] + [item.span for item in opaque_nodes]
                if any(span.start < position < span.end for span in spans):
                    return True
        return False

    def is_rule_prefix(self, text: str) -> bool:
        name = self.printer.name_pattern.match(text)
        remainder = text[name.end() :].lstrip() if name else ""
        return remainder.startswith(self.printer.definition_operator)
