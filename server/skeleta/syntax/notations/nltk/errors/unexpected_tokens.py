"""Detection of unexpected tokens in a right-hand side, with a syntax error and a fix for each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from skeleta.syntax.notations.nltk.errors.messages import SyntaxDiagnostic
from skeleta.syntax.notations.nltk.errors.unsupported_notations import EBNF
from skeleta.syntax.notations.nltk.names import quote_terminal
from skeleta.syntax.notations.nltk.parser.lexer import (
    ANGLE_BRACKET_NAME,
    SourceToken,
    StatementKind,
    StatementStructure,
    TokenKind,
)
from skeleta.syntax.notations.nltk.parser.resolver import SymbolResolver
from skeleta.syntax.notations.nltk.parser.statement import StatementTokens
from skeleta.text.edit import Edit
from skeleta.text.messages import format_source_text
from skeleta.text.span import Span

_INVALID_NAME = re.compile(r"""[()\[\]{}*?,;\\`~!"\x00-\x1f\x7f-\x9f]|\+$|^[+=]|^\W+$|\w\.$""")
_SYMBOL_BOUNDARY = re.compile(
    rf"({ANGLE_BRACKET_NAME.pattern}|[()\[\]{{}}*+?,;:=!&<>%@~]+|^[^.]+(?=\.$))"
)
_SINGLE_LETTER_SYMBOL = re.compile(r"[^\W\d]'*|\S")
_EBNF_SUFFIX = re.compile(r"(?:\w|[)\]}])[*+]$|[)\]}]\?$|\w\[[^\[\]]*[=+?]")
_STRING_WITH_INNER_QUOTE = re.compile(
    r"""(?<![^\s|>])(['"])((?:\\.|(?<=\w)\1(?=\w)|(?!\1)[^\\])*+)\1"""
)
_CLITIC = re.compile(r"'(?:[sSdm]|re|ve|ll|em|til|\d\ds?)")
_BAR_HOMOGLYPH = re.compile("[｜∣│¦]")
_MISDECODED_QUOTE = re.compile("[\x91-\x94]")
_BRACKETED_TEXT = re.compile(r"\[.*\]|\{.*\}")
_WEIGHT_LIKE_CONTENT = re.compile(r"\.\d|^.[\d?]*.$")
_UNOPENED_WEIGHT = re.compile(r"\d*\.?\d+\]")
_UNCLOSED_WEIGHT = re.compile(r"\S*?[\[(][\d.,]*\d")
_CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
_EBNF_OPERATORS = ("*", "+", "?")


class UnexpectedTokenChecker:
    """Finds and diagnoses the unexpected tokens of one statement.

    In its methods, `symbols` are the symbol tokens of one alternative, and `index` selects one.
    """

    def __init__(
        self,
        syntax: StatementTokens,
        structure: StatementStructure,
        lines: Sequence[str],
        resolver: SymbolResolver,
    ) -> None:
        self._tokens = syntax.tokens
        self._lines = lines
        self._resolver = resolver
        self._defined_names = resolver.defined_names
        self._dialect = resolver.dialect
        has_arrow = structure.kind is StatementKind.RULE
        self._arrow = self._tokens[structure.name_index + 1].text if has_arrow else None

    def find_unexpected_token(self, symbols: Sequence[SourceToken]) -> int | None:
        """Return the index of the first unexpected token in `symbols`, if there is one."""
        is_unquoted = self._dialect.has_unquoted_terminals
        is_unexpected = self._is_invalid_terminal if is_unquoted else self._is_invalid_name
        for index, (kind, text, _) in enumerate(symbols):
            if kind is TokenKind.STRING or text in self._defined_names:
                continue
            if _BAR_HOMOGLYPH.search(text) or is_unexpected(symbols, index):
                return index
        return self._find_open_group(symbols) if is_unquoted else None

    def diagnose_double_bar(self, token_index: int) -> SyntaxDiagnostic | None:
        """Report the `||` of `E -> E || E`. `token_index` follows an empty alternative."""
        tokens = self._tokens
        if not self._dialect.has_unquoted_terminals or not _is_adjacent(tokens, token_index):
            return None
        first, second = tokens[token_index - 1], tokens[token_index]
        if first.text != "|" or second.text != "|" or _is_adjacent(tokens, token_index - 1):
            return None
        message = "write `| |` for an empty alternative, or quote the terminals if `||` is one"
        return SyntaxDiagnostic(first.span.extend_to(second.span), message)

    def _is_invalid_name(self, symbols: Sequence[SourceToken], index: int) -> bool:
        kind, text, _ = symbols[index]
        if kind is TokenKind.OPEN_QUOTE or (kind is TokenKind.NUMBER and "." in text):
            return True
        if "'" in text and _is_adjacent_to_string(symbols, index):
            return True
        if not _INVALID_NAME.search(text):
            return False
        return not ANGLE_BRACKET_NAME.fullmatch(text) and not self._resolver.find_canonical_name(
            text
        )

    def _is_invalid_terminal(self, symbols: Sequence[SourceToken], index: int) -> bool:
        """Return whether an unquoted terminal is more likely a typo or EBNF."""
        kind, text, _ = symbols[index]
        if kind is TokenKind.OPEN_QUOTE:
            return not _CLITIC.fullmatch(text)
        if text == self._arrow:
            return True
        if text.isalnum() and not self._dialect.has_single_letter_names:
            return False
        if _is_misdecoded_string(text):
            return True
        return self._has_ebnf_operator(symbols, index) or len(self._split_symbols(text)) > 1

    def _has_ebnf_operator(self, symbols: Sequence[SourceToken], index: int) -> bool:
        """Return whether an unquoted terminal is clearly EBNF: `item*`, `<item>?`, `{<item>}`."""
        text = symbols[index].text
        if text in ("]", "}") and _is_adjacent(symbols, index):
            return ANGLE_BRACKET_NAME.fullmatch(symbols[index - 1].text) is not None
        if text.lstrip(")]}") in _EBNF_OPERATORS and _is_adjacent(symbols, index):
            return not _is_adjacent(symbols, index + 1)
        is_optional_name = text.endswith("?") and text[:-1] in self._defined_names
        return is_optional_name or _EBNF_SUFFIX.search(text) is not None

    def _split_symbols(self, word: str) -> list[str]:
        """Split a `word` that seems to concatenate symbols, such as `(E)`, `E+T` or `aSb`."""
        if self._dialect.has_single_letter_names:
            letters = _SINGLE_LETTER_SYMBOL.findall(word)
            capitals = [letter for letter in letters if letter[0].isupper()]
            is_capitalized = len(capitals) == 1 and word[0].isupper()
            is_proper_noun = is_capitalized and not re.fullmatch(".[a-z]", word)
            has_defined_capitals = bool(capitals) and self._defined_names >= set(capitals)
            if has_defined_capitals and not is_proper_noun and "." not in word:
                return letters
        parts = [part for part in _SYMBOL_BOUNDARY.split(word) if part]
        return [word] if self._defined_names.isdisjoint(parts) else parts

    def _find_open_group(self, symbols: Sequence[SourceToken]) -> int | None:
        """Return the index of a bracket that only a later alternative closes: `( a | b )`."""
        texts = {symbol.text for symbol in symbols}
        for index, symbol in enumerate(symbols[:-1]):
            closing = _CLOSING_BRACKETS.get(symbol.text)
            if closing and closing not in texts:
                closing_span = self._last_span_by_text.get(closing)
                if closing_span and closing_span > symbol.span and self._is_balanced(symbol.text):
                    return index
        return None

    def _is_balanced(self, opening: str) -> bool:
        """Return whether each `opening` bracket is closed, and never directly after a bar."""
        closing = _CLOSING_BRACKETS[opening]
        counts = self._ngram_counts
        return counts[opening] == counts[closing] and not counts[f"| {closing}"]

    @cached_property
    def _ngram_counts(self) -> Counter[str]:
        """The frequency of each token text, and of each pair of consecutive texts."""
        texts = [token.text for token in self._tokens]
        return Counter([*texts, *map(" ".join, pairwise(texts))])

    @cached_property
    def _last_span_by_text(self) -> dict[str, Span]:
        return {token.text: token.span for token in self._tokens}

    @cached_property
    def _tokens_by_row(self) -> dict[int, list[SourceToken]]:
        groups = groupby(self._tokens, lambda token: token.span.line)
        return {row: list(tokens) for row, tokens in groups}

    @cached_property
    def _has_weight(self) -> bool:
        return any(token.kind is TokenKind.WEIGHT for token in self._tokens)

    def diagnose_token(self, symbols: Sequence[SourceToken], index: int) -> SyntaxDiagnostic:
        """Return the error for the token that `find_unexpected_token` selected."""
        kind, text, span = symbols[index]
        is_unquoted = self._dialect.has_unquoted_terminals
        precedes_arrow = text == ";" and self._last_span_by_text[self._arrow or ";"] > span
        if text == self._arrow or precedes_arrow:
            return self._diagnose_second_rule(symbols, index)
        if not is_unquoted and (error := self._diagnose_inner_quote(span)):
            return error
        if kind is TokenKind.OPEN_QUOTE or ("'" in text and _is_adjacent(symbols, index)):
            return _diagnose_unclosed_quote(symbols, index)
        if _is_misdecoded_string(text):
            return self._diagnose_misdecoded_quotes(span)
        if error := _diagnose_invalid_character(symbols[index]):
            return error
        if is_unquoted:
            return self._diagnose_invalid_terminal(symbols, index)
        return self._diagnose_malformed_weight(symbols, index) or _diagnose_name(symbols, index)

    def _diagnose_second_rule(self, symbols: Sequence[SourceToken], index: int) -> SyntaxDiagnostic:
        _, text, span = symbols[index]
        source = format_source_text(text)
        message = "a second rule starts on this line: put each rule on its own line"
        if text == ";" and index + 1 < len(symbols):
            gap = _find_gap(symbols[index], symbols[index + 1])
        elif index < 2 or symbols[index - 1].kind is TokenKind.STRING:
            return SyntaxDiagnostic(
                span, f"this rule has a second {source}: remove it, or quote it"
            )
        else:
            gap = _find_gap(symbols[index - 2], symbols[index - 1])
            if self._dialect.has_unquoted_terminals:
                message += f". If {source} is a terminal, quote the terminals"
        return SyntaxDiagnostic(span, message).attach_fix("Break the line", "\n", gap)

    def _diagnose_inner_quote(self, span: Span) -> SyntaxDiagnostic | None:
        r"""Report a string at `span` that contains its own delimiter: `'o\'clock'`, `'o'clock'`."""
        for match in _STRING_WITH_INNER_QUOTE.finditer(self._lines[span.line]):
            quote, content = match.groups()
            word = content.replace(f"\\{quote}", quote)
            if not match.start() <= span.column < match.end() or quote not in word:
                continue
            string_span = Span(span.line, match.start(), span.line, match.end())
            cause = "quotes have no escapes" if word != content else "a quote ends the terminal"
            if _has_both_quotes(word):
                message = f"{cause}, so no terminal can contain both kinds of quote"
                return SyntaxDiagnostic(string_span, message)
            return _suggest_replacement(string_span, cause, quote_terminal(word))
        return None

    def _diagnose_misdecoded_quotes(self, span: Span) -> SyntaxDiagnostic:
        row = span.line
        edits = tuple(
            Edit(Span(row, match.start(), row, match.end()), "'" if match[0] < "\x93" else '"')
            for match in _MISDECODED_QUOTE.finditer(self._lines[row])
        )
        message = (
            "these control characters are Windows-1252 quotes that were decoded as Latin-1: open"
            " the file as Windows-1252, or write straight quotes"
        )
        return SyntaxDiagnostic(span, message, edits, "Write straight quotes")

    def _diagnose_invalid_terminal(
        self, symbols: Sequence[SourceToken], index: int
    ) -> SyntaxDiagnostic:
        _, text, span = symbols[index]
        parts = self._split_symbols(text)
        is_bracketed = text[0] in "[{" and text[-1] in "]}"
        if len(parts) == 1 or is_bracketed or self._has_ebnf_operator(symbols, index):
            return SyntaxDiagnostic(span, EBNF.message, unsupported_notation=EBNF)
        edits = []
        for token in self._tokens_by_row[span.line]:
            if token.kind is TokenKind.SYMBOL and token.text not in self._defined_names:
                # On the same line as `aSb`, the word `ab` is two symbols too.
                if self._dialect.has_single_letter_names and set(token.text) <= set(parts):
                    token_parts = list(token.text)
                else:
                    token_parts = self._split_symbols(token.text)
                if len(token_parts) > 1:
                    edits.append(Edit(token.span, " ".join(token_parts)))
        name = next(part for part in parts if part in self._defined_names)
        message = (
            f"{format_source_text(text)} is one terminal, but contains the nonterminal"
            f" {format_source_text(name)}: put spaces between symbols, or quote the terminals"
        )
        if text == f"({name})":
            message += ". If it is optional, write one alternative with it and one without"
        return SyntaxDiagnostic(span, message, tuple(edits), "Put spaces between the symbols")

    def _diagnose_malformed_weight(
        self, symbols: Sequence[SourceToken], index: int
    ) -> SyntaxDiagnostic | None:
        kind, text, span = symbols[index]
        source = format_source_text(text)
        if kind is TokenKind.NUMBER:
            message = f"write `{text}` as `[{text}]` if it is a weight, and otherwise quote it"
            return SyntaxDiagnostic(span, message).attach_fix(f"Write `[{text}]`", f"[{text}]")
        if _UNOPENED_WEIGHT.fullmatch(text):
            return _suggest_replacement(span, "this weight has no `[`", f"[{text}")
        ends_with_brackets = index == len(symbols) - 1 and _BRACKETED_TEXT.fullmatch(text)
        if ends_with_brackets and (_WEIGHT_LIKE_CONTENT.search(text) or self._has_weight):
            return SyntaxDiagnostic(span, f"{source} is not a weight: write one like `[0.25]`")
        if _UNCLOSED_WEIGHT.fullmatch(text):
            message = f"the weight in {source} is not closed: write it like `[0.25]`"
            return SyntaxDiagnostic(span, message)
        return None


def _diagnose_unclosed_quote(symbols: Sequence[SourceToken], index: int) -> SyntaxDiagnostic:
    _, text, span = symbols[index]
    if _is_adjacent_to_string(symbols, index) and symbols[index - 1].span.line == span.line:
        # In `'a | 'b'` the first string extends to the opening quote of the second.
        _, text, span = symbols[index - 1]
        text = text[:-1].split("|")[0].rstrip()
        span = Span(*span.start, span.line, span.column + len(text))
    word = text[1:].rstrip("'\"’”")
    message = f"the quote of {format_source_text(text)} is never closed"
    if not word or "'" in word or '"' in word:
        return SyntaxDiagnostic(span, message)
    string = quote_terminal(word, '"' if text[0] in '"“„' else "'")
    error = SyntaxDiagnostic(span, f"{message}: write {format_source_text(string)}")
    return error.attach_fix("Close the quote", string)


def _diagnose_invalid_character(token: SourceToken) -> SyntaxDiagnostic | None:
    _, text, span = token
    for character in text:
        if unicodedata.category(character) == "Cc":
            message = f"a name cannot contain the control character U+{ord(character):04X}"
            error = SyntaxDiagnostic(span, message)
            return error.attach_fix("Remove the control character", text.replace(character, ""))
    if match := _BAR_HOMOGLYPH.search(text):
        message = f"`{match[0]}` (U+{ord(match[0]):04X}) is not `|`: write `|`, or quote it"
        return SyntaxDiagnostic(span, message).attach_fix(
            "Write `|`", _BAR_HOMOGLYPH.sub("|", text)
        )
    return None


def _diagnose_name(symbols: Sequence[SourceToken], index: int) -> SyntaxDiagnostic:
    """Return the error for an invalid name in a file with quoted terminals."""
    _, text, span = symbols[index]
    if text.startswith("/*"):
        return SyntaxDiagnostic(span, "a comment starts with `#`, not `/*`")
    if text.startswith("\\"):
        return SyntaxDiagnostic(span, "a `\\` continues a rule only at the end of a line")
    if text.endswith(",") and (text != "," or _is_adjacent(symbols, index)):
        comma_span = Span(span.line, span.end_column - 1, *span.end)
        message = "symbols are separated by spaces, and alternatives by `|`, not by commas"
        return SyntaxDiagnostic(comma_span, message)
    message = f"{format_source_text(text)} is neither a name nor a quoted terminal"
    if _is_ebnf_syntax(symbols, index):
        return SyntaxDiagnostic(span, message, unsupported_notation=EBNF)
    if _has_both_quotes(text):
        return SyntaxDiagnostic(span, message)
    return _suggest_replacement(span, message, quote_terminal(text))


def _is_ebnf_syntax(symbols: Sequence[SourceToken], index: int) -> bool:
    """Return whether an invalid name is EBNF, and not a terminal such as the `+` of `E + T`."""
    text = symbols[index].text
    if text in _EBNF_OPERATORS:
        return _is_adjacent(symbols, index) or 0 < index == len(symbols) - 1
    if text == "(":
        # Parentheses around one symbol are terminals, unless an operator follows them.
        following = [symbol.text for symbol in symbols[index + 2 : index + 4]]
        return following[:1] != [")"] or following[-1] in _EBNF_OPERATORS
    return text[0] in _CLOSING_BRACKETS or text[-1] in _EBNF_OPERATORS


def _suggest_replacement(span: Span, cause: str, replacement: str) -> SyntaxDiagnostic:
    source = format_source_text(replacement)
    error = SyntaxDiagnostic(span, f"{cause}: write {source}")
    return error.attach_fix(f"Write {source}", replacement)


def _has_both_quotes(text: str) -> bool:
    return "'" in text and '"' in text


def _is_misdecoded_string(text: str) -> bool:
    """Return whether `text` starts with a Windows-1252 opening quote decoded as Latin-1."""
    return text[0] in "\x91\x93"


def _find_gap(left: SourceToken, right: SourceToken) -> Span:
    """Return the span between two tokens on one line, or else an empty span before `right`."""
    start = left.span.end if left.span.end_line == right.span.line else right.span.start
    return Span(*start, *right.span.start)


def _is_adjacent(tokens: Sequence[SourceToken], index: int) -> bool:
    """Return whether `tokens[index]` follows the previous token without whitespace."""
    return 0 < index < len(tokens) and tokens[index - 1].span.end == tokens[index].span.start


def _is_adjacent_to_string(tokens: Sequence[SourceToken], index: int) -> bool:
    return _is_adjacent(tokens, index) and tokens[index - 1].kind is TokenKind.STRING
