"""The syntax of one statement: a line and its continuation lines.

This is NLTK's format, extended with common alternative spellings. It defines only the structure.
Whether `0` is a terminal, a weight or a rule number depends on the whole file: see `dialect`.

Both levels are regular. `TOKEN_PATTERNS` matches characters, and `STATEMENT_PATTERN` matches the
sequence of token kinds, without comments and continuations.
"""

from enum import StrEnum

from skeleta.text.characters import INVISIBLE_CHARACTERS


class TokenKind(StrEnum):
    """The kinds of token, in the order in which the lexer tries them.

    The value is the character that stands for the kind in `STATEMENT_PATTERN`.
    """

    COMMENT = "#"
    CONTINUATION = "c"
    """A backslash that continues the line."""
    STRING = "'"
    OPEN_QUOTE = "q"
    """Text that starts with a quote that is not closed."""
    BAR = "/"
    ARROW = ">"
    WEIGHT = "w"
    SEMICOLON = ";"
    NUMBER = "n"
    SYMBOL = "s"
    START = "%"
    HEADER = "h"
    """The line that NLTK prints above a grammar, up to the name of the start symbol."""


_NAME = f"[{TokenKind.SYMBOL}{TokenKind.NUMBER}]"
_ITEM = (
    f"{TokenKind.SYMBOL}{TokenKind.STRING}{TokenKind.NUMBER}{TokenKind.WEIGHT}"
    f"{TokenKind.SEMICOLON}{TokenKind.OPEN_QUOTE}"
)
_RULE_PREFIX = f"[{TokenKind.NUMBER}{TokenKind.WEIGHT}]"

STATEMENT_PATTERN = (
    f"(?P<rule>{_RULE_PREFIX}?{_NAME}{TokenKind.ARROW})[{_ITEM}{TokenKind.BAR}]*"
    f"|(?P<columns>{TokenKind.NUMBER}{TokenKind.SYMBOL})[{_ITEM}]*"
    f"|(?P<directive>{TokenKind.START}{_NAME}|{TokenKind.HEADER}{TokenKind.SYMBOL})"
)
"""One group for each kind of statement, which matches the tokens before the right-hand side."""

# In `'s | 'd` each apostrophe starts an unquoted clitic, and the two do not delimit a string.
_NOT_CLITICS = r"(?!'(?:[sSdm]|re|ve|ll|em|til)\s(?:[^']*\s)?'\w)"
_TYPOGRAPHIC_STRING = (
    r"[‘’][^‘]{0,999}?’(?!\w)|[“”„][^“”„]*[”“]|«[^«»\s][^«»]*»|「[^「」\s][^「」]*」"
)

# A weight only has to resemble a number here, so that `[0.5.5]` is reported as an invalid number.
_NUMERAL = r"[-+]?[.,]?\d[\d.,eE+-]*+(?:\s*/\s*\d+|\s*%)?"
_ALTERNATIVE_END = r"(?=\s*(?:$|[|;\\#]|//))"

# `E'` and `don't` are one symbol each, but NLTK reads `A'b'` as a nonterminal and a terminal.
_APOSTROPHE = r"'(?![^'\s]+'|[^'\s|][^']*'(?!\w)|\s+'(?![^'\s]+'))"
_BRACKET = r"[(\[](?!\s*[-+]?[.,]?\d[\d.,eE%/+\s-]*+[)\]])"
_SEMICOLON = r";(?!\s|$|[\d.]+(?!\S))"
# `12:30` is one symbol, but `soup:0.75` at the end of an alternative is a symbol and a weight.
_COLON = rf":(?!(?:0?\.\d++|1\.0++|\d(?:\.\d++)?[eE]-\d++){_ALTERNATIVE_END})"
_SYMBOL_PART = (
    rf"""[^\s|'"‘“„<(\[;:\\{INVISIBLE_CHARACTERS}]++"""
    rf"|{_COLON}|{_APOSTROPHE}|{_BRACKET}|{_SEMICOLON}|\\(?!\s*$)"
)
# The suffix of the names that NLTK's `chomsky_normal_form` generates: `NP|<DT-NN>`.
_CNF_SUFFIX = r"(?<=[A-Z\d])\|<[^\s<>a-z]+>"

ANGLE_BRACKET_PATTERN = r"<\w(?:[^<>|]*[^\s<>|])?>"

TOKEN_PATTERNS = {
    TokenKind.COMMENT: r"(?:#|(?<!\S)//).*",
    TokenKind.CONTINUATION: r"\\(?=\s*$|\s+(?:#|//))",
    TokenKind.STRING: rf"""{_NOT_CLITICS}'[^']*'|"[^"]*"|{_TYPOGRAPHIC_STRING}""",
    TokenKind.OPEN_QUOTE: r"""['"‘“„][^\s|]*""",
    TokenKind.BAR: r"\|",
    TokenKind.ARROW: r"-{1,3}>|[–—]>|={1,2}>|::?=|[→⟶⇒]",
    TokenKind.WEIGHT: (
        rf"\[\s*{_NUMERAL}\s*\]|\(\s*{_NUMERAL}\s*\)|[;:]\s*{_NUMERAL}{_ALTERNATIVE_END}"
    ),
    TokenKind.SEMICOLON: r""";(?![^\s\w'"<|#])""",
    TokenKind.NUMBER: (
        r"-?(?:\d++/\d++|[01],\d++|(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d++)?)(?![^\s|;])"
    ),
    # Any other run of characters is a name or an unquoted terminal. NLTK allows `<` inside a name,
    # so an angle-bracketed name ends only a run of punctuation, as in `(<expr>)`.
    TokenKind.SYMBOL: (
        rf"{ANGLE_BRACKET_PATTERN}|(?=[\w/])(?:{_CNF_SUFFIX}|{_SYMBOL_PART}|<)+"
        rf"|(?:{_SYMBOL_PART}|<(?!\w[^<>|]*>))+|\S"
    ),
    TokenKind.START: r"%\s*start(?!\S)",
    TokenKind.HEADER: r"Grammar with \d+ productions \(start state = (?=\S+\)\s*$)",
}
