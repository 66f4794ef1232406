"""The `Printer` of NLTK's notation, which writes new text in the style of the existing text."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property

from skeleta.errors import SkeletaError, UnsupportedEditError
from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.syntax.notations.nltk.comments import COMMENT_MARKER
from skeleta.syntax.notations.nltk.dialect import NumberRole
from skeleta.syntax.notations.nltk.edit.style import Style, infer_style
from skeleta.syntax.notations.nltk.names import is_portable_name, quote_terminal
from skeleta.syntax.notations.nltk.parser.incremental import NltkParse
from skeleta.syntax.notations.nltk.parser.lexer import ANGLE_BRACKET_NAME, TokenKind, tokenize_line
from skeleta.syntax.notations.nltk.parser.weight_literals import format_weight, is_exact_decimal
from skeleta.syntax.notations.nltk.writer import join_alternatives
from skeleta.syntax.printer import BasePrinter
from skeleta.text.messages import format_source_text

_MAX_FRACTION_DENOMINATOR = 10**9
_UNQUOTED_SYMBOL_KINDS = (TokenKind.SYMBOL, TokenKind.NUMBER, TokenKind.SEMICOLON, TokenKind.ARROW)


class NltkPrinter(BasePrinter):
    """See `Printer` for the contract of the methods that it declares.

    Args:
        parse_state: The text whose style is followed.
        quotes_all_terminals: Whether to quote terminals even if those in the text are unquoted.
        find_spelling: Returns the existing source text of a terminal that an edit moves, if any.
    """

    comment_marker = COMMENT_MARKER

    def __init__(
        self,
        parse_state: NltkParse,
        *,
        quotes_all_terminals: bool = False,
        find_spelling: Callable[[Terminal], str | None] = lambda _: None,
    ) -> None:
        self._parse_state = parse_state
        self._dialect = parse_state.dialect
        self._resolver = parse_state.resolver
        self._find_spelling = find_spelling
        self.quotes_all_terminals = quotes_all_terminals

    @cached_property
    def style(self) -> Style:
        return infer_style(self._parse_state)

    def format_rule(self, rule: Rule, weighted: bool = False) -> str:
        text = f"{rule.lhs} -> {self.format_rhs(rule.rhs)}"
        if weighted and rule.weight is not None:
            return f"{text} [{rule.weight:.9g}]"
        return text

    def format_start_declaration(self, name: str) -> str:
        try:
            return f"%start {self.format_source_symbol(name)}"
        except UnsupportedEditError:
            return f"%start {name}"

    def parse_symbol(self, text: str, like: Symbol) -> Symbol:
        """Accept optional quotes around a terminal, and angle brackets around a nonterminal."""
        delimiter_pairs = ("''", '""') if isinstance(like, Terminal) else ("<>",)
        name = text.strip()
        if len(name) > 1 and name[0] + name[-1] in delimiter_pairs:
            name = name[1:-1]
        if not name:
            raise UnsupportedEditError("the new name is empty")
        return Terminal(name) if isinstance(like, Terminal) else name

    def format_source_symbol(self, symbol: Symbol, quote: str = "") -> str:
        if isinstance(symbol, Terminal):
            return self._format_terminal(symbol, quote)
        if symbol in self._resolver.defined_names:
            return symbol
        is_single_token = _is_single_token(symbol)
        prefers_brackets = self._dialect.has_angle_brackets or not is_single_token
        if prefers_brackets and ANGLE_BRACKET_NAME.fullmatch(f"<{symbol}>"):
            return f"<{symbol}>"
        if is_single_token:
            return symbol
        raise UnsupportedEditError(
            f"{format_source_text(symbol)} cannot be the name of a nonterminal"
        )

    def _format_terminal(self, terminal: Terminal, quote: str) -> str:
        if not quote and self._can_omit_quotes(terminal.word):
            return terminal.word
        if spelling := self._find_spelling(terminal):
            return spelling
        try:
            return quote_terminal(terminal.word, quote or self.style.quote)
        except SkeletaError as error:
            raise UnsupportedEditError(str(error)) from None

    def _can_omit_quotes(self, word: str) -> bool:
        return (
            self._dialect.has_unquoted_terminals
            and not self.quotes_all_terminals
            and word not in self._resolver.defined_names
            and _is_single_token(word)
            and not self._resolver.is_epsilon(word, is_standalone=True)
        )

    def format_replacement(self, symbol: Symbol, old_text: str) -> str:
        """Return `symbol` as a replacement for the token `old_text`, in its quotes if possible."""
        if isinstance(symbol, Terminal) and _is_string_token(old_text):
            opening_quote, closing_quote = old_text[0], old_text[-1]
            text = f"{opening_quote}{symbol.word}{closing_quote}"
            if closing_quote not in symbol.word and text.isprintable() and _is_string_token(text):
                return text
        return self.format_source_symbol(symbol)

    def format_source_weight(self, weight: Fraction | None) -> str:
        """Return `weight` in the file's delimiters. None gives "", or the default of a column."""
        style = self.style
        if weight is None:
            return "1" if self._dialect.has_column_rules else ""
        if is_exact_decimal(weight):
            number = format_weight(weight * 100 if style.has_percentages else weight)
            if style.has_percentages:
                number = f"{number.removesuffix('.0')}%"
        elif style.has_fractions and weight.denominator < _MAX_FRACTION_DENOMINATOR:
            number = str(weight)
        else:
            number = format_weight(weight)
        return style.weight_template.format(number)

    @property
    def puts_weights_first(self) -> bool:
        """Whether a weight inside an alternative precedes its symbols."""
        return self._dialect.number_role is NumberRole.WEIGHTS_FIRST

    def format_inner_weight(self, weight: Fraction) -> str:
        """Return `weight` as it is written inside an alternative."""
        text = self.format_source_weight(weight)
        needs_brackets = self.style.has_leading_weights and not text.startswith("[")
        return f"[{text}]" if needs_brackets else text

    def format_alternative(self, rule: Rule, *, weighted: bool = True) -> str:
        """Return the right-hand side of `rule`, with its weight if `weighted` is true."""
        parts = [self.format_source_symbol(symbol) for symbol in rule.rhs] or [self.style.epsilon]
        if weighted and rule.weight is not None:
            index = 0 if self.puts_weights_first else len(parts)
            parts.insert(index, self.format_inner_weight(rule.weight))
        return " ".join(part for part in parts if part)

    def format_statements(self, rules: Iterable[Rule], indentation: str = "") -> list[str]:
        """Return the lines of new statements for `rules`."""
        style = self.style
        if style.has_leading_weights:
            lines = [self._format_with_leading_weight(rule) for rule in rules]
        else:
            lines = join_alternatives(
                (
                    f"{self.format_source_symbol(rule.lhs)} {style.arrow}",
                    self.format_alternative(rule),
                )
                for rule in rules
            )
        return [indentation + line + style.terminator for line in lines]

    def _format_with_leading_weight(self, rule: Rule) -> str:
        head, separator = self.format_source_symbol(rule.lhs), self.style.column_separator
        if not self._dialect.has_column_rules:
            head, separator = f"{head} {self.style.arrow}", " "
        body = self.format_alternative(rule, weighted=False)
        parts = (self.format_source_weight(rule.weight), head, body)
        return separator.join(part for part in parts if part)


def _is_single_token(text: str) -> bool:
    """Return whether the lexer reads `text`, unquoted, as one token that can be a symbol."""
    if is_portable_name(text):
        return True
    token = next(tokenize_line(f"{text} x"))
    return token.text == text and token.kind in _UNQUOTED_SYMBOL_KINDS


def _is_string_token(text: str) -> bool:
    token = next(tokenize_line(text), None)
    return token is not None and token.kind is TokenKind.STRING and token.text == text
