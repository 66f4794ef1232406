"""Names for the nonterminals that a refactoring introduces."""

from skeleta.grammar import Terminal
from skeleta.syntax import Document


def collect_used_names(document: Document) -> set[str]:
    """Return the names that a new nonterminal cannot have. A terminal's may be unquoted."""
    grammar = document.grammar
    rhs_names = (
        symbol.word if isinstance(symbol, Terminal) else symbol for symbol in grammar.rhs_symbols
    )
    return {*grammar.nonterminals, *document.roots, *rhs_names}
