"""The operators that a terminal denotes, if its word is a token name such as `STAR`."""

import re

from skeleta.grammar import Terminal
from skeleta.refactor.precedence.conventions import OPERATOR_WORDS
from skeleta.syntax import Document, get_terminal_patterns

_TOKEN_NAMES = {
    "=": "assign",
    "==": "eq equal equals",
    "!=": "ne neq",
    "<": "lt less rel",
    "<=": "le leq",
    ">": "gt greater",
    ">=": "ge geq",
    "<<": "shl lshift",
    ">>": "shr rshift",
    "+": "add",
    "-": "sub",
    "*": "mul mult multiply star",
    "/": "divide slash",
    "**": "pow power",
}
_OPERATOR_BY_TOKEN_NAME = {
    name: operator for operator, names in _TOKEN_NAMES.items() for name in names.split()
}
_SAMPLE_IDENTIFIER = "xyz"


def find_operator_spellings(document: Document) -> dict[str, list[str]]:
    """Return, for the word of each terminal, the non-empty list of operators that it denotes.

    These are the known operators that the terminal's pattern matches, or else the result of
    `infer_operator_spelling`. A pattern for identifiers is no operator, although it matches `or`.
    """
    patterns = get_terminal_patterns(document)
    spellings = {}
    for terminal in document.grammar.terminals:
        pattern = patterns.get(terminal)
        matches = []
        if pattern and not re.fullmatch(pattern, _SAMPLE_IDENTIFIER):
            matches = [word for word in OPERATOR_WORDS if re.fullmatch(pattern, word)]
        spellings[terminal.word] = matches or [infer_operator_spelling(document, terminal.word)]
    return spellings


def infer_operator_spelling(document: Document, word: str) -> str:
    """Return the text of an operator, from its alias or from a name such as `T_STAR` or `MULOP`."""
    text = document.printer.format_symbol(Terminal(word))
    if text[0] in "'\"" and not (text := text[1:-1]).isupper():
        return text
    name = text.lower().removesuffix("op").rstrip("_").rpartition("_")[2]
    return _OPERATOR_BY_TOKEN_NAME.get(name, name or word)
