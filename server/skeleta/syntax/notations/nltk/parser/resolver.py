"""Resolution of tokens to terminals, nonterminals and the empty string."""

import re
from ast import literal_eval
from collections.abc import Set
from contextlib import suppress
from functools import cached_property

from skeleta.grammar import Symbol, Terminal
from skeleta.grammar.transform.fresh_names import EPSILON_NAMES
from skeleta.grammar.unicode_names import NfcIndex
from skeleta.syntax.notations.nltk.dialect import Dialect
from skeleta.syntax.notations.nltk.names import STANDALONE_EPSILON_NAMES
from skeleta.syntax.notations.nltk.parser.lexer import ANGLE_BRACKET_NAME, SourceToken, TokenKind

_STRING_WITH_REPR_ESCAPES = re.compile(r"[^\\]*+(?:\\[\\tnrxuU][^\\]*+)++")


def strip_angle_brackets(text: str) -> str:
    """Return the name that `text` denotes: `noun phrase` for `<noun phrase>`."""
    return text[1:-1] if text[0] == "<" and ANGLE_BRACKET_NAME.fullmatch(text) else text


class SymbolResolver:
    """Resolves the symbols of one file.

    Attributes:
        dialect: The dialect of the file.
        defined_names: The left-hand sides as written, with any angle brackets.
    """

    def __init__(self, dialect: Dialect, defined_names: Set[str]) -> None:
        self.dialect = dialect
        self.defined_names = defined_names

    def resolve_unquoted(self, text: str) -> Symbol:
        """Return the symbol that the unquoted `text` denotes."""
        if text not in self.defined_names:
            if canonical_name := self.find_canonical_name(text):
                return strip_angle_brackets(canonical_name)
            dialect = self.dialect
            is_bracketed = dialect.has_angle_brackets and ANGLE_BRACKET_NAME.fullmatch(text)
            if dialect.has_unquoted_terminals and not is_bracketed:
                return Terminal(text)
        return strip_angle_brackets(text)

    def resolve_token(self, token: SourceToken) -> Symbol:
        """Return the symbol that `token` denotes on a right-hand side."""
        if token.kind is not TokenKind.STRING or token.text in self.defined_names:
            return self.resolve_unquoted(token.text)
        if self.dialect.is_printed_by_nltk and _STRING_WITH_REPR_ESCAPES.fullmatch(token.text):
            with suppress(SyntaxError, ValueError):
                return Terminal(literal_eval(token.text))
        return Terminal(token.text[1:-1])

    def is_epsilon(self, text: str, *, is_standalone: bool) -> bool:
        """Return whether `text` denotes ε. If `is_standalone`, it is the entire alternative."""
        if text in STANDALONE_EPSILON_NAMES:
            name = strip_angle_brackets(text)
            is_defined = text in self.defined_names or name in self.defined_names
            return is_standalone and not is_defined
        return text in EPSILON_NAMES and text not in self.defined_names

    def find_canonical_name(self, text: str) -> str | None:
        """Return the defined name that differs from `text` only in Unicode normalization form."""
        if text.isascii() or text in self.defined_names:
            return None
        return self._nfc_index.find_equivalent(text)

    @cached_property
    def _nfc_index(self) -> NfcIndex:
        return NfcIndex(sorted(name for name in self.defined_names if not name.isascii()))
