"""Tokens whose text is not the word of the terminal that they match."""

from typing import Self


class Lexeme(str):
    """The text of a token, such as `12` for the terminal `NUMBER`. It compares as its text.

    Attributes:
        terminals: The word of each terminal that the token matches.
    """

    __slots__ = ("terminals",)
    terminals: tuple[str, ...]

    def __new__(cls, text: str, terminals: tuple[str, ...]) -> Self:
        lexeme = super().__new__(cls, text)
        lexeme.terminals = terminals
        return lexeme

    def __reduce__(self) -> tuple[type[Self], tuple[str, tuple[str, ...]]]:
        return type(self), (str(self), self.terminals)


def get_terminal_words(token: str) -> tuple[str, ...]:
    """Return the word of each terminal that `token` matches."""
    return token.terminals if isinstance(token, Lexeme) else (token,)
