"""The `ParsedGrammar` of a Bison file, with its semantics and its tokenizer."""

from collections.abc import Iterator, Mapping, Set
from dataclasses import dataclass, field
from functools import cached_property
from typing import override

from skeleta.grammar import Grammar, Terminal, Tree
from skeleta.grammar.declarations import ParserDeclarations
from skeleta.grammar.lexeme import Lexeme
from skeleta.syntax.ebnf.parsed_grammar import EbnfParsedGrammar, EbnfSemantics
from skeleta.syntax.notations.bison.declarations import Declarations
from skeleta.syntax.notations.bison.editor import BisonEditor
from skeleta.syntax.notations.bison.parser import BisonParser, parse_bison
from skeleta.syntax.notations.bison.printer import BisonPrinter
from skeleta.syntax.notations.bison.symbols import ERROR_TOKEN, decode_literal
from skeleta.syntax.protocol import CompletionContext, InputToken, Tokenizer
from skeleta.syntax.tokenizer import WhitespaceTokenizer
from skeleta.text.span import Position
lazy from skeleta.syntax.parser_generator import ConflictPolicy, ExpectedCount, GeneratorGrammar


class BisonParsedGrammar(EbnfParsedGrammar):
    def __init__(self, text: str, previous: BisonParsedGrammar | None) -> None:
        self._parser: BisonParser = parse_bison(text, previous._parser if previous else None)
        super().__init__(text, self._parser.build_tree(), BisonPrinter(self._parser.symbols))
        grammar = Grammar(self.grammar.start, self.grammar.rules, self._build_declarations())
        # An equal grammar of the previous version retains its cached analyses.
        self.grammar = previous.grammar if previous and previous.grammar == grammar else grammar

    def _build_declarations(self) -> ParserDeclarations:
        """A rule has the precedence of its `%prec` token, or else of its last terminal."""
        declarations = self._parser.declarations
        uses_last_terminal = "%no-default-prec" not in declarations.options
        words = []
        for rule, alternative in zip(self.grammar.rules, self.lowering.alternatives, strict=True):
            symbols = list(rule.rhs) if uses_last_terminal else []
            for attachment in alternative.attachments if alternative else ():
                symbols += [occurrence.symbol for occurrence in attachment.occurrences]
            while symbols and not isinstance(symbols[-1], Terminal):
                symbols.pop()
            words.append(symbols[-1][0] if symbols else None)
        return ParserDeclarations(tuple(declarations.levels), tuple(words), error_word=ERROR_TOKEN)

    @cached_property
    @override
    def semantics(self) -> BisonSemantics:
        return BisonSemantics(
            self.lowering, "token_level", grammar=self.grammar, options=self._parser.declarations
        )

    @cached_property
    @override
    def tokenizer(self) -> Tokenizer:
        symbols = self._parser.symbols
        words = {terminal.word for terminal in self.grammar.terminals}
        synonyms = {}
        for word, spelling in symbols.spellings.items():
            for text in {spelling, spelling[1:-1], decode_literal(spelling)} - words:
                synonyms[text] = word
        return _TokenNameTokenizer(self.grammar, synonyms)

    @cached_property
    @override
    def editor(self) -> BisonEditor:
        editor = BisonEditor(
            self.text, self.lines, self.tree, self.lowering, self.printer, self.source_map
        )
        editor.parser = self._parser
        return editor

    @override
    def get_completion_context(self, position: Position) -> CompletionContext | None:
        statement = self.source_map.find_statement(position)
        if statement and statement.name in _CODE_STATEMENTS:
            return None
        return super().get_completion_context(position)


_CODE_STATEMENTS = ("%{", "%%", "%code", "%union", "%define", "%initial-action")


@dataclass(frozen=True, kw_only=True)
class BisonSemantics(EbnfSemantics):
    """The `Semantics` and the `ParserGenerator` of a Bison file."""

    grammar: Grammar
    options: Declarations

    @cached_property
    def _leveled_words(self) -> Set[str]:
        return {word for level in self.options.levels for word in level.words}

    @cached_property
    def _expects_conflicts(self) -> bool:
        counts = map(self._get_expected_count, ("%expect", "%expect-rr"))
        return any(count and count.conflict_count for count in counts)

    @override
    def is_protected(self, rule_index: int) -> bool:
        """Also protect a precedence, the default action of a typed symbol, and expected conflicts.

        Any edit of the rules could change the number that `%expect` declares.
        """
        assert self.grammar.declarations is not None
        return (
            super().is_protected(rule_index)
            or self._expects_conflicts
            or self.grammar.declarations.rule_words[rule_index] in self._leveled_words
            or self.grammar.rules[rule_index].lhs in self.options.typed_symbols
        )

    @override
    def resolves_ambiguity(self, first: Tree, second: Tree) -> bool:
        """Each ambiguity is a conflict, which is declared by `%expect` or reported as such."""
        return True

    def build_generator_grammar(self) -> GeneratorGrammar:
        return GeneratorGrammar(self.grammar, range(len(self.grammar.rules)))

    def find_conflict_policy(self) -> ConflictPolicy:
        options = self.options.options
        is_glr = "%glr-parser" in options or "%nondeterministic-parser" in options
        table_type = options.get("%define lr.type")
        return ConflictPolicy(
            "Bison",
            self._get_expected_count("%expect"),
            self._get_expected_count("%expect-rr") if is_glr else None,
            splits_states=table_type is not None and "lalr" not in table_type.arguments[-1].text,
            allows_precedence=True,
            is_glr=is_glr,
        )

    def _get_expected_count(self, directive_name: str) -> ExpectedCount | None:
        if (directive := self.options.options.get(directive_name)) is None:
            return None
        digits = directive.arguments[0].text.lower()[:20]
        return ExpectedCount(int(digits, 16 if "x" in digits else 10), directive.span)


@dataclass(frozen=True)
class _TokenNameTokenizer(WhitespaceTokenizer):
    """Also accepts `synonyms` of the terminals' words: aliases, and literals with their quotes."""

    synonyms: Mapping[str, str] = field(default_factory=dict)

    @override
    def split_sentence(self, text: str) -> list[str]:
        return list(map(self._resolve_synonym, super().split_sentence(text)))

    @override
    def iter_tokens(self, text: str, start: int = 0) -> Iterator[InputToken]:
        for token in super().iter_tokens(text, start):
            yield token._replace(word=self._resolve_synonym(token.word))

    def _resolve_synonym(self, word: str) -> str:
        return Lexeme(word, (self.synonyms[word],)) if word in self.synonyms else word
