"""Tell the grammar of a programming language from one of a natural language, or a small sample."""

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.model import Grammar

_MIN_NONTERMINAL_COUNT = 30
_MIN_TOKEN_SHARE = 0.3


@cache_per_grammar
def is_programming_language(grammar: Grammar) -> bool:
    """Return whether `grammar` is not small, and many terminals are token names or punctuation.

    In such a grammar, a nonterminal usually stands for a construct with a meaning of its own.
    """
    if len(grammar.nonterminals) - len(grammar.helpers) < _MIN_NONTERMINAL_COUNT:
        return False
    token_count = sum(not _is_word(terminal.word) for terminal in grammar.terminals)
    return token_count >= _MIN_TOKEN_SHARE * len(grammar.terminals)


def _is_word(text: str) -> bool:
    """Return whether `text` consists of letters, of which only the first may be a capital."""
    return text.isalpha() and text[1:] == text[1:].lower()
