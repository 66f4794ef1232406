"""Show a token by its name where a rule such as `IDENTIFIER -> 'o'` only spells it."""

from collections.abc import Mapping

from skeleta.grammar import Grammar, Terminal, Tree, cache_per_grammar
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses

_MIN_TOKEN_RULES = 5
_ONE_LETTER_WORDS = frozenset("aAI")


@cache_per_grammar
def find_token_names(grammar: Grammar) -> Mapping[str, str]:
    """Map each word that only spells a token to the token's name.

    A token has an uppercase name, and one rule with one terminal that no other rule uses. A word
    class of a natural language can look the same (`DET -> 'the'`). The word must therefore be an
    arbitrary character, or else most of the grammar's preterminals must be tokens.
    """
    symbol_uses = index_symbol_uses(grammar)
    names = {}
    preterminal_count = 0
    for name, alternatives in index_alternatives(grammar).items():
        if not all(len(rhs) == 1 and isinstance(rhs[0], Terminal) for rhs in alternatives):
            continue
        preterminal_count += 1
        terminal = alternatives[0][0]
        is_token_name = len(name) > 1 and name.isupper()
        if is_token_name and len(alternatives) == len(symbol_uses[terminal]) == 1:
            assert isinstance(terminal, Terminal)
            names[terminal.word] = name
    if len(names) >= _MIN_TOKEN_RULES and 4 * len(names) >= 3 * preterminal_count:
        return names
    return {word: name for word, name in names.items() if _is_arbitrary_character(word)}


def rename_tokens(tree: Tree, token_names: Mapping[str, str]) -> Tree:
    """Return `tree` with each word of `token_names` replaced by its name."""

    def rebuild_node(node: Tree, children: list[Tree | str]) -> Tree | str:
        return Tree(node.label, children, node.rule_index)

    renamed = tree.fold(lambda word: token_names.get(word, word), rebuild_node)
    assert isinstance(renamed, Tree)
    return renamed


def remove_token_nodes(tree: Tree) -> Tree:
    """Return a renamed `tree` without the nodes, below its root, that repeat their only token."""

    def rebuild_node(node: Tree, children: list[Tree | str]) -> Tree | str:
        if children == [node.label] and node is not tree:
            return node.label
        return Tree(node.label, children, node.rule_index)

    rebuilt = tree.fold(lambda word: word, rebuild_node)
    assert isinstance(rebuilt, Tree)
    return rebuilt


def _is_arbitrary_character(word: str) -> bool:
    return len(word) == 1 and word.isascii() and word.isalnum() and word not in _ONE_LETTER_WORDS
