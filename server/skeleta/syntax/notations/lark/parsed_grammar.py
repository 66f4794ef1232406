"""The `ParsedGrammar` of a Lark text, and its semantics."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import combinations
from typing import override

from lark.lexer import Pattern

from skeleta.budget import UNLIMITED
from skeleta.diagnostics import SYNTAX_ERROR_CODE, Diagnostic
from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.grammar.declarations import ParserDeclarations
from skeleta.grammar.helpers import is_helper
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar, EbnfSemantics
from skeleta.syntax.notations.lark.editor import LarkEditor
from skeleta.syntax.notations.lark.expansion import expand_grammar, iter_collision_errors
from skeleta.syntax.notations.lark.loader import DefinitionLoader
from skeleta.syntax.notations.lark.parser import parse_lark
from skeleta.syntax.notations.lark.patterns import is_string
from skeleta.syntax.notations.lark.printer import LarkPrinter
from skeleta.syntax.notations.lark.resolver import GrammarResolver
from skeleta.syntax.notations.lark.usage import is_used_with_lalr
from skeleta.syntax.protocol import ParsedGrammar, SourceInfo, TokenExpansion
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span
lazy from skeleta.lr.tables import compute_declared_parser_tables
lazy from skeleta.syntax.notations.lark.automaton import build_automaton
lazy from skeleta.syntax.notations.lark.token_expansion import expand_tokens
lazy from skeleta.syntax.notations.lark.tokenizer import LarkTokenizer
lazy from skeleta.syntax.parser_generator import ConflictPolicy, GeneratorGrammar, TerminalOverlap


class LarkParsedGrammar(EbnfParsedGrammar):
    """`terminal_patterns` has the regular expressions, for conversion."""

    opaque_text_pattern = re.compile(r""""(?:\\.|[^"\\])*"|/(?:\\.|[^/\\])*/|(?P<open>["/].*)""")

    def __init__(self, text: str, info: SourceInfo, previous: ParsedGrammar | None) -> None:
        self.info = info
        self._module = parse_lark(text)
        loader = DefinitionLoader(self._module, info)
        self.imported_texts = loader.imported_texts
        self.resolver = GrammarResolver(self._module, loader)
        super().__init__(text, self.resolver.tree, LarkPrinter(self.resolver), previous)
        self.is_lalr = is_used_with_lalr(info, self._module.comments)
        if self.is_lalr:
            priorities = tuple(entry.priority for entry in self.resolver.entries.values())
            builder = _ParserGrammarBuilder(priorities, text, info)
            declarations = ParserDeclarations(build_parser_grammar=builder)
            grammar = replace(self.grammar, declarations=declarations)
            # An equal grammar of the previous version retains its cached analyses.
            self.grammar = previous.grammar if previous and previous.grammar == grammar else grammar

    @cached_property
    @override
    def semantics(self) -> LarkSemantics:
        return LarkSemantics(self.lowering, "token_level", parsed=self)

    @cached_property
    @override
    def tokenizer(self) -> LarkTokenizer:
        grammar, resolver = self.grammar, self.resolver
        if self.info.start:
            grammar = replace(grammar, start=self.info.start)
        return LarkTokenizer(grammar, resolver.terminals, resolver.ignored_words, self.is_lalr)

    @cached_property
    @override
    def editor(self) -> LarkEditor:
        editor = LarkEditor(
            self.text, self.lines, self.tree, self.lowering, self.printer, self.source_map
        )
        editor.module = self._module
        return editor

    @property
    def terminal_patterns(self) -> dict[Terminal, str]:
        return {
            Terminal(word): terminal.pattern.to_regexp()
            for word, terminal in self.resolver.terminals.items()
            if terminal.pattern
        }

    def expand_tokens(self, grammar: Grammar) -> TokenExpansion:
        ignored = map(Terminal, self.resolver.ignored_words)
        expansion = expand_tokens(grammar, self.terminal_patterns, ignored, is_lalr=self.is_lalr)
        tables = compute_declared_parser_tables(self.grammar, grammar.start, UNLIMITED)
        if tables and tables.has_removed_actions:
            expansion.notes.append(
                "cannot express how the LALR parser resolves its conflicts, so the result may"
                " accept texts that Lark rejects"
            )
        return expansion

    @override
    def compute_diagnostics(self, code: str) -> Sequence[Diagnostic]:
        diagnostics = list(super().compute_diagnostics(code))
        if code == SYNTAX_ERROR_CODE and not self.lowering.errors:
            diagnostics += iter_collision_errors(self.resolver, self.printer)
        if code == SYNTAX_ERROR_CODE and self.info.loader and not diagnostics:
            diagnostics += self._iter_start_errors()
        return sorted(diagnostics, key=lambda diagnostic: diagnostic.span)

    def _iter_start_errors(self) -> Iterator[Diagnostic]:
        """Yield an error on the first rule if the call of `Lark` selects an undefined start."""
        start, names = self.info.start, self.grammar.rule_indices_by_lhs
        if start is None or start in names or not self.lowering.definitions:
            return
        message = (
            f"the start rule {format_source_text(start)} is not defined: "
            f'define it, or pass `start="{self.grammar.start}"` to `Lark`'
        )
        yield ast.make_syntax_error(message, self.lowering.definitions[0].name_span)


@dataclass(frozen=True)
class _ParserGrammarBuilder:
    """Expands the rules of `text` on demand. Apart from them, only `priorities` matter."""

    priorities: tuple[int, ...]
    text: str = field(compare=False)
    info: SourceInfo = field(compare=False)

    def __call__(self) -> Grammar:
        semantics = LarkParsedGrammar(self.text, self.info, None).semantics
        grammar = semantics.build_generator_grammar().grammar
        declarations = grammar.declarations or ParserDeclarations()
        return replace(grammar, declarations=declarations._replace(prefers_shift=True))


@dataclass(frozen=True, kw_only=True)
class LarkSemantics(EbnfSemantics):
    """The `Semantics`, the `ParserGenerator` and the `TerminalLexer` of a Lark grammar."""

    parsed: LarkParsedGrammar

    @override
    def is_protected(self, rule_index: int) -> bool:
        """Also protect priorities, `!`, extended rules, and a terminal's second spelling."""
        if super().is_protected(rule_index):
            return True
        resolver = self.parsed.resolver
        entry = resolver.entries.get(self.lowering.grammar.rules[rule_index].lhs)
        if entry and (entry.priority or "!" in entry.modifiers or len(entry.bodies) > 1):
            return True
        alternative = self.lowering.alternatives[rule_index]
        return any(
            resolver.token_spellings[id(node)] != resolver.terminals[node.terminal.word].spelling
            for node in ast.iter_nodes([alternative] if alternative else [])
            if type(node) is ast.Token
        )

    @override
    def is_name_significant(self, name: str) -> bool:
        """A transformer can have a method for each rule and terminal without a leading `_`."""
        return name in self.parsed.resolver.entries and not name.startswith("_")

    @override
    def get_node_kind(self, name: str) -> str:
        """Lark always inlines `_rule`, and inlines `?rule` if it has one child.

        An unmatched `[x]` leaves `None` placeholders, unlike `x?`. Their number depends on `x`.
        """
        if is_helper(name):
            return str(name) if name.startswith("[") else ""
        if name.startswith("_"):
            return "_"
        entry = self.parsed.resolver.entries.get(name)
        return "?" if entry and "?" in entry.modifiers else ""

    @override
    def resolves_ambiguity(self, first: Tree, second: Tree) -> bool:
        """With LALR an ambiguity is reported as a conflict. Earley prefers the higher priority."""
        return self.parsed.is_lalr or self._sum_priorities(first) != self._sum_priorities(second)

    def _sum_priorities(self, tree: Tree) -> int:
        entries = self.parsed.resolver.entries
        labels = (node.label for node in tree.iter_preorder() if isinstance(node, Tree))
        return sum(entries[label].priority for label in labels if label in entries)

    def build_generator_grammar(self) -> GeneratorGrammar:
        parsed = self.parsed
        start = parsed.info.start or parsed.grammar.start
        return expand_grammar(self.lowering, parsed.resolver, parsed.printer, start)

    def find_conflict_policy(self) -> ConflictPolicy | None:
        return ConflictPolicy("Lark", rejects_reduce_reduce=True) if self.parsed.is_lalr else None

    def iter_competing_pairs(self, words: Collection[str]) -> Iterator[tuple[str, str]]:
        """Lark prefers a higher priority, and a string to a regular expression."""
        terminals, ignored_words = (
            self.parsed.resolver.terminals,
            self.parsed.resolver.ignored_words,
        )
        groups: dict[object, list[str]] = {}
        for word in sorted({*words, *ignored_words}):
            if pattern := terminals[word].pattern:
                text = pattern.value.lower() if is_string(pattern) else None
                groups.setdefault((terminals[word].priority, text), []).append(word)
        for group in groups.values():
            for first, second in combinations(group, 2):
                if first not in ignored_words or second not in ignored_words:
                    yield first, second

    def iter_empty_terminals(self) -> Iterator[tuple[str, Span]]:
        for word, (pattern, _, _, span) in self.parsed.resolver.terminals.items():
            if pattern is None or is_string(pattern):
                continue
            if _matches_empty_string(pattern):
                yield f"`{word}` can match the empty string, so Lark cannot build its lexer", span
            elif build_automaton(pattern.to_regexp()).is_empty:
                yield f"`{word}` matches no text", span

    def find_overlap(self, first: str, second: str) -> TerminalOverlap | None:
        if (text := self.parsed.tokenizer.find_common_text(first, second)) is None:
            return None
        terminals = self.parsed.resolver.terminals
        first, second = sorted((first, second), key=lambda word: terminals[word].span)
        return TerminalOverlap(
            text, (first, second), (terminals[first].span, terminals[second].span)
        )


@lru_cache(maxsize=4096)
def _matches_empty_string(pattern: Pattern) -> bool:
    return pattern.min_width == 0
