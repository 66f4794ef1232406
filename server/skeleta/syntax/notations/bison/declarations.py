"""Reads the directives of a Bison file."""

from collections.abc import Sequence
from typing import NamedTuple

from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.declarations import Associativity, PrecedenceLevel
from skeleta.syntax.ebnf import ast
from skeleta.syntax.ebnf.builder import StatementError
from skeleta.syntax.notations.bison.lexer import BisonLexer, BisonToken, BisonTokenKind
from skeleta.syntax.notations.bison.symbols import (
    InvalidLiteralError,
    SymbolTable,
    decode_literal,
    strip_translation,
)
from skeleta.syntax.source_map import Occurrence, OccurrenceRole
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span
lazy from skeleta.text.spelling import SpellingIndex

Kind = BisonTokenKind

SYMBOL_KINDS = (Kind.NAME, Kind.CHARACTER, Kind.STRING)
_STATEMENT_STARTS = (Kind.DIRECTIVE, Kind.PROLOGUE, Kind.SEPARATOR, Kind.HEAD, Kind.END)

_ASSOCIATIVITIES = {
    **{f"%{associativity}": associativity for associativity in Associativity},
    "%binary": Associativity.NONASSOCIATIVE,
    "%2": Associativity.NONASSOCIATIVE,
    "%<": Associativity.LEFT,
    "%>": Associativity.RIGHT,
}
_TOKEN_DIRECTIVES = ("%token", "%term", "%0")
_REFERENCE_DIRECTIVES = ("%type", "%nterm", "%destructor", "%printer", "%start")
_OPTION_DIRECTIVES = """
    %code %debug %default-prec %define %defines %error-verbose %expect %expect-rr %file-prefix
    %fixed-output-files %glr-parser %header %initial-action %language %lex-param %locations
    %name-prefix %no-default-prec %no-lines %nondeterministic-parser %output %param %parse-param
    %pure-parser %require %skeleton %token-table %union %verbose %yacc
""".split()  # noqa: SIM905
_DIRECTIVES = (*_ASSOCIATIVITIES, *_TOKEN_DIRECTIVES, *_REFERENCE_DIRECTIVES, *_OPTION_DIRECTIVES)


def make_unexpected_error(token: BisonToken, expectation: str) -> StatementError:
    if token.kind is Kind.INVALID and token.text[0] in "\"'":
        return StatementError("this quote is not closed on its line", token.span)
    actual = "the end of the file" if token.kind is Kind.END else format_source_text(token.text)
    return StatementError(f"expected {expectation}, not {actual}", token.span)


class Directive(NamedTuple):
    """A directive with its `arguments`. `name` is in its current spelling, with hyphens."""

    name: str
    span: Span
    name_span: Span
    arguments: Sequence[BisonToken]


def read_directive(lexer: BisonLexer) -> Directive:
    """Consume the directive at `lexer.token` and its arguments, and check their kinds."""
    keyword = lexer.consume_token()
    name = keyword.text.replace("_", "-")
    if name not in _DIRECTIVES:
        matches = SpellingIndex(_DIRECTIVES).find_similar(name)
        hint = f": did you mean `{matches[0].word}`?" if matches else ""
        raise StatementError(f"`{keyword.text}` is not a declaration{hint}", keyword.span)
    arguments = []
    while lexer.token.kind not in _STATEMENT_STARTS and lexer.token.text != ";":
        if lexer.token.kind is Kind.INVALID or lexer.token.text in (":", "|"):
            raise make_unexpected_error(lexer.token, f"an argument of `{name}`")
        arguments.append(lexer.consume_token())
    kinds = [token.kind for token in arguments]
    if name in ("%expect", "%expect-rr") and kinds != [Kind.NUMBER]:
        raise StatementError(f"`{name}` takes one number", keyword.span)
    if name not in _OPTION_DIRECTIVES:
        takes_code = name in ("%destructor", "%printer")
        for token in arguments[takes_code:]:
            if token.kind not in (*SYMBOL_KINDS, Kind.TAG, Kind.NUMBER):
                raise make_unexpected_error(token, f"a symbol after `{name}`")
        if not (arguments[1:] if takes_code else set(kinds) & set(SYMBOL_KINDS)):
            raise StatementError(f"`{name}` needs at least one symbol", keyword.span)
    lexer.accept(";")
    return Directive(name, keyword.span.extend_to(lexer.previous.span), keyword.span, arguments)


def build_symbol_table(directives: Sequence[Directive]) -> SymbolTable:
    """Return the tokens that `directives` declare. An invalid alias is left to `Declarations`."""
    symbols = SymbolTable()
    for name, _, _, arguments in directives:
        if name in _TOKEN_DIRECTIVES or name in _ASSOCIATIVITIES:
            symbols.names.update(token.text for token in arguments if token.kind is Kind.NAME)
    for name, _, _, arguments in directives:
        terminal = None
        for token in arguments if name in _TOKEN_DIRECTIVES else ():
            try:
                if token.kind is Kind.STRING and isinstance(terminal, Terminal):
                    symbols.aliases.setdefault(decode_literal(token.text), terminal.word)
                    symbols.spellings.setdefault(terminal.word, strip_translation(token.text))
                elif token.kind in (Kind.NAME, Kind.CHARACTER):
                    terminal = symbols.resolve_symbol(token)
            except InvalidLiteralError:
                continue
    return symbols


class Declarations:
    """What the directives of a file state, apart from its tokens.

    Attributes:
        level_spans: The span of the directive of each of `levels`, up to its last token.
        start: The first name of `%start`.
        typed_symbols: The symbols that have a semantic type, a destructor or a printer.
        options: The last directive with each name. `%define NAME` counts as a name.
    """

    def __init__(self, lexer: BisonLexer, symbols: SymbolTable) -> None:
        self._lexer = lexer
        self._symbols = symbols
        self._leveled_words = set[str]()
        self._defined_tokens = set[Symbol]()
        self.levels: list[PrecedenceLevel] = []
        self.level_spans: list[Span] = []
        self.start: BisonToken | None = None
        self.typed_symbols = set[Symbol]()
        self.options: dict[str, Directive] = {}

    def add_directive(self, directive: Directive) -> ast.Declaration:
        name, span, name_span, arguments = directive
        if name in _OPTION_DIRECTIVES:
            is_variable = name == "%define" and arguments
            self.options[f"{name} {arguments[0].text}" if is_variable else name] = directive
            return ast.Declaration(name, name_span, span)
        occurrences = []
        for token in arguments:
            if token.kind in SYMBOL_KINDS:
                try:
                    symbol = self._symbols.resolve_symbol(token)
                except InvalidLiteralError as error:
                    self._lexer.report_error(str(error), token.span)
                    continue
                occurrences.append(Occurrence(symbol, token.span, self._get_role(name, symbol)))
        if name == "%start":
            self.start = self.start or next(item for item in arguments if item.kind in SYMBOL_KINDS)
        elif name in _ASSOCIATIVITIES:
            self._add_level(directive, occurrences)
        elif any(token.kind in (Kind.TAG, Kind.CODE) for token in arguments):
            self.typed_symbols.update(occurrence.symbol for occurrence in occurrences)
        return ast.Declaration(name, name_span, span, tuple(occurrences))

    def _get_role(self, directive_name: str, symbol: Symbol) -> OccurrenceRole:
        if directive_name == "%start":
            return OccurrenceRole.START
        if directive_name in _REFERENCE_DIRECTIVES or symbol in self._defined_tokens:
            return OccurrenceRole.USE
        self._defined_tokens.add(symbol)
        return OccurrenceRole.DEFINITION

    def _add_level(self, directive: Directive, occurrences: Sequence[Occurrence]) -> None:
        words = []
        for symbol, span, _, _ in occurrences:
            assert isinstance(symbol, Terminal)
            if symbol.word in self._leveled_words:
                spelling = self._symbols.spellings.get(symbol.word, symbol.word)
                self._lexer.report_error(f"`{spelling}` already has a precedence", span)
            else:
                self._leveled_words.add(symbol.word)
                words.append(symbol.word)
        self.levels.append(PrecedenceLevel(_ASSOCIATIVITIES[directive.name], tuple(words)))
        self.level_spans.append(directive.span.extend_to(directive.arguments[-1].span))
