"""Bracketed trees on one line, in the form that both NLTK and evalb read."""

import re

from skeleta.grammar import Tree

BRACKET_WORDS = {"(": "-LRB-", ")": "-RRB-"}
"""The Penn Treebank's spellings of parentheses."""

_FAILED_PARSE_LINE = "(())"
_BRACKET_TABLE = str.maketrans(BRACKET_WORDS)


def format_treebank_line(tree: Tree | None) -> str:
    """Return `tree` in brackets, or for None the usual marker of an unparsed sentence."""
    if tree is None:
        return _FAILED_PARSE_LINE
    return tree.format_brackets(_format_opening, _format_word, " ", ")")


def _format_opening(label: str) -> str:
    return "(" + re.sub(r"\s", "_", label.translate(_BRACKET_TABLE))


def _format_word(word: str) -> str:
    """A word of several parts stays several words. A blank word becomes an underscore."""
    text = " ".join(word.translate(_BRACKET_TABLE).split()) or "_"
    # A final backslash must not escape the parenthesis that follows it.
    return f"{text} " if text.endswith("\\") else text
