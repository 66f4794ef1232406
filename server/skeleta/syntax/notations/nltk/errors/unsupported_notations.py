"""Identification of unsupported notations from a statement that has a syntax error."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from skeleta.syntax.notations.nltk.parser.lexer import ARROW_PATTERN, SourceToken, TokenKind


class UnsupportedNotation(NamedTuple):
    """A notation that this parser does not read.

    Attributes:
        name: A noun phrase for messages.
        advice: How to convert the text.
        resembles_typo: One line of this notation could be a rule with a mistyped arrow.
    """

    name: str
    advice: str
    resembles_typo: bool = False

    @property
    def message(self) -> str:
        if self is NOT_A_GRAMMAR:
            return f"this file is {self.name}: {self.advice}"
        if self in (_FEATURE_GRAMMAR, _YACC):
            return f"this is {self.name}: {self.advice}"
        return f"this is {self.name}, which skeleta does not read: {self.advice}"


EBNF = UnsupportedNotation("EBNF", "use it without weights and with quoted terminals")
"""Marks an error at an operator. `collect` gives it a message that depends on the whole file."""
NOT_A_GRAMMAR = UnsupportedNotation("not a grammar", "a grammar has rules such as `S -> NP VP`")
PYTHON = UnsupportedNotation("Python source", "keep only the rules between the triple quotes")
_TERMINAL_OUTPUT = UnsupportedNotation("terminal output with color codes", "save it as plain text")
_CDEC = UnsupportedNotation(
    "the `|||` notation of cdec and Moses",
    "write `[S] ||| [NP] [VP] ||| -0.36` as `S -> NP VP [0.7]`, with a probability",
)
_FEATURE_GRAMMAR = UnsupportedNotation(
    "a grammar with feature structures",
    "write them as in `NP[NUM=sg]`, in an `.fcfg` file or for `FeatureGrammar.fromstring`",
)
_PROLOG = UnsupportedNotation(
    "a Prolog DCG", "write `s --> np, vp.` as `s -> np vp`, and `[word]` as `'word'`"
)
_DEPENDENCY_GRAMMAR = UnsupportedNotation(
    "a dependency grammar", "a left-hand side must be an unquoted nonterminal", resembles_typo=True
)
_PEG = UnsupportedNotation("a PEG", "write `a <- b / c` as `a -> b | c`", resembles_typo=True)
_ANTLR = UnsupportedNotation(
    "an ANTLR or JSGF grammar", "write each rule as `name -> a b | c`", resembles_typo=True
)
_YACC = UnsupportedNotation(
    "yacc-style notation",
    "write `name : a b | c` as `name -> a b | c`, or name the file `.y` or `.lark`",
    resembles_typo=True,
)
_ISO_EBNF = UnsupportedNotation(
    "ISO EBNF",
    "write `name = a, b | c ;` as `name -> a b | c`, or name an ABNF file `.abnf`",
    resembles_typo=True,
)
_MARKUP = UnsupportedNotation(
    "XML or JSON", "write one rule per line, as `S -> NP VP`", resembles_typo=True
)

_NAME = r"[^\W\d][\w.-]*+"
_FEATURE_LIST = r"\w\[[^\]]{0,200}?(?:[\w*]=|\?\w)|\w\[[+-][^\W\d]"
_SIGNATURES = (
    (PYTHON, r"^(?:import \w|from [\w.]+ import )|fromstring ?\("),
    (_TERMINAL_OUTPUT, r"\x1b\[[\d;]*+m"),
    (_CDEC, r"\|\|\|"),
    (_FEATURE_GRAMMAR, rf"{_FEATURE_LIST}|\w/\?\w|^\w++\[\w+\] ?{ARROW_PATTERN}"),
    (_PROLOG, r"-->.*\S\.$|^\w+\(.*\) ?-->|^(?:\w+(?:\(.*\))? ?)?:-"),
    (_DEPENDENCY_GRAMMAR, rf"^'q' {ARROW_PATTERN} 'q'"),
    (_PEG, rf"^{_NAME} ?(?:<-|←)"),
    (_ANTLR, rf"^(?:(?:lexer |parser )?grammar {_NAME} ?;|fragment {_NAME})"),
    (_YACC, rf"^%(?:[%{{}}]|token|left|right|nonassoc|type|union|prec)|^\??{_NAME} ?:(?![:=])"),
    (_ISO_EBNF, rf"^(?:public )?(?:{_NAME}|<[^<>]++>) ?=(?![=>])"),
    (_MARKUP, r"^<[?/!]|^<\w+ [\w:]+=|^\{ ?(?:$|'q')|^'q' ?:"),
)
"""Patterns, in order of priority, for a statement with single spaces and `'q'` for each string."""

_TRIPLE_QUOTE = r"""(?:^|[(=] ?)[rf]?(["'])\1\1|(["'])\2\2\)?$"""
_MAX_TOKEN_COUNT = 200
_MAX_TOKEN_LENGTH = 200


def identify_unsupported_notation(tokens: Sequence[SourceToken]) -> UnsupportedNotation | None:
    """Return the notation whose signature matches the `tokens` of an invalid statement, if any."""
    source = masked_source = ""
    previous_end = None
    for kind, text, span in tokens[:_MAX_TOKEN_COUNT]:
        space = " " if previous_end and span.start != previous_end else ""
        source += space + text[:_MAX_TOKEN_LENGTH]
        masked_source += space + ("'q'" if kind is TokenKind.STRING else text[:_MAX_TOKEN_LENGTH])
        previous_end = span.end
    # The patterns are compiled on first use, because most files have no syntax error.
    if re.search(_TRIPLE_QUOTE, source):
        return PYTHON
    for notation, pattern in _SIGNATURES:
        if re.search(pattern, masked_source):
            return notation
    return None
