"""The tokens of a Bison file, and the terminal that each spelling stands for.

The word of a terminal is what a sentence contains: the name of a token, or the text of a literal.
"""

import re
from dataclasses import dataclass, field

from skeleta.grammar import Symbol, Terminal
from skeleta.syntax.notations.bison.lexer import BisonToken, BisonTokenKind

ERROR_TOKEN = "error"

_ESCAPE = re.compile(r"\\(?:([0-7]{1,3})|x([0-9A-Fa-f]+)|u([0-9A-Fa-f]{4})|U([0-9A-Fa-f]{8})|(.))")
_NAMED_ESCAPES = dict(zip("abfnrtv\\'\"?", "\a\b\f\n\r\t\v\\'\"?", strict=True))
_ESCAPE_NAMES = {character: name for name, character in _NAMED_ESCAPES.items()}
_MAX_ESCAPED_CODE = 255


class InvalidLiteralError(ValueError):
    """A character or string literal that Bison rejects."""


@dataclass
class SymbolTable:
    """The declared tokens.

    Attributes:
        names: The names of the tokens.
        aliases: For the text of a string literal, the token that it is an alias of.
        spellings: For the word of a literal or of a token with an alias, that literal. It is not
            compared, since reading the rules adds to it.
    """

    names: set[str] = field(default_factory=lambda: {ERROR_TOKEN, "YYerror", "YYEOF", "YYUNDEF"})
    aliases: dict[str, str] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict, compare=False)

    def resolve_symbol(self, token: BisonToken) -> Symbol:
        """Return the symbol of a name, a character or a string.

        Raises:
            InvalidLiteralError: `token` has an invalid escape, or is not one character.
        """
        if token.kind is BisonTokenKind.NAME:
            name = ERROR_TOKEN if token.text == "YYerror" else token.text
            return Terminal(name) if name in self.names else name
        text = decode_literal(token.text)
        if token.kind is BisonTokenKind.STRING:
            # A one-character string is another token than that character.
            is_distinct = len(text) > 1 and text not in self.names and text.isprintable()
            word = self.aliases.get(text) or (text if is_distinct else token.text)
        elif len(text) != 1 or (not text.isascii() and text in token.text):
            raise InvalidLiteralError(
                f"`{token.text}` must contain exactly one byte: use double quotes for a string"
            )
        elif text in self.names:
            word = token.text
        elif text.isprintable() and not text.isspace():
            word = text
        else:
            word = "\\" + _ESCAPE_NAMES.get(text, f"x{ord(text):02x}")
        self.spellings.setdefault(word, token.text)
        return Terminal(word)


def decode_literal(source: str) -> str:
    """Return the text of `'c'`, `"text"` or `_("text")`, or raise `InvalidLiteralError`."""
    return _ESCAPE.sub(_decode_escape, strip_translation(source)[1:-1])


def strip_translation(source: str) -> str:
    return source[2:-1] if source.startswith("_(") else source


def _decode_escape(match: re.Match[str]) -> str:
    octal, *hexadecimals, name = match.groups()
    if name in _NAMED_ESCAPES:
        return _NAMED_ESCAPES[name]
    if name is None:
        code = int(octal, 8) if octal else int(next(filter(None, hexadecimals)), 16)
        if 0 < code <= _MAX_ESCAPED_CODE:
            return chr(code)
    raise InvalidLiteralError(f"`{match[0]}` is not a valid escape sequence")
