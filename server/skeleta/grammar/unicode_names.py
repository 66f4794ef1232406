"""Match tokens and names up to Unicode canonical equivalence.

`é` is either one code point or `e` with a combining accent. Text is never rewritten to a normal
form: a lookup compares NFC forms and returns the string that the grammar contains.
"""

from collections.abc import Iterable
from unicodedata import normalize

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.characters import list_character_sets
from skeleta.grammar.model import Grammar, Symbol, Terminal
from skeleta.grammar.transform.rename import rename_rule


class NfcIndex:
    """The non-ASCII members of `strings`, by NFC form. Of equivalent strings, the last is used."""

    def __init__(self, strings: Iterable[str]) -> None:
        self._strings_by_nfc = {
            normalize("NFC", string): string for string in strings if not string.isascii()
        }

    def find_equivalent(self, text: str) -> str | None:
        """Return the indexed string that is canonically equivalent to `text`, or `None`."""
        return self._strings_by_nfc.get(normalize("NFC", text))


@cache_per_grammar
def compute_vocabulary(grammar: Grammar) -> frozenset[str]:
    """Return the `word` of every terminal of `grammar`."""
    return frozenset(terminal.word for terminal in grammar.terminals)


def resolve_word(word: str, grammar: Grammar) -> str:
    """Return `word` as the terminals of `grammar` encode it, or unchanged if none matches."""
    if word.isascii() or word in compute_vocabulary(grammar):
        return word
    return _index_terminals(grammar).find_equivalent(word) or word


def resolve_nonterminal(name: str, grammar: Grammar) -> str:
    """Return `name` as `grammar` encodes it, or unchanged. Defined nonterminals take priority.

    In a character-level grammar, a name also matches regardless of case, as it does in ABNF.
    """
    if name in grammar.rule_indices_by_lhs:
        return name
    if list_character_sets(grammar):
        matches = [other for other in grammar.nonterminals if other.lower() == name.lower()]
        return matches[0] if len(matches) == 1 else name
    if name.isascii():
        return name
    return _index_nonterminals(grammar).find_equivalent(name) or name


def align_unicode_forms(grammar: Grammar, reference: Grammar) -> Grammar:
    """Re-encode the terminals and undefined nonterminals of `grammar` to match `reference`.

    A symbol is left unchanged if `grammar` also contains the form that `reference` uses, because
    re-encoding it would merge two symbols.
    """
    renaming: dict[Symbol, Symbol] = {}
    for terminal in grammar.terminals:
        word = resolve_word(terminal.word, reference)
        if word not in compute_vocabulary(grammar):
            renaming[terminal] = Terminal(word)
    for name in grammar.undefined_nonterminals:
        new_name = resolve_nonterminal(name, reference)
        if new_name not in grammar.rhs_symbols and new_name not in grammar.rule_indices_by_lhs:
            renaming[name] = new_name
    if not renaming:
        return grammar
    return Grammar(grammar.start, tuple(rename_rule(rule, renaming) for rule in grammar.rules))


@cache_per_grammar
def _index_terminals(grammar: Grammar) -> NfcIndex:
    return NfcIndex(terminal.word for terminal in grammar.terminals)


@cache_per_grammar
def _index_nonterminals(grammar: Grammar) -> NfcIndex:
    return NfcIndex([*grammar.undefined_nonterminals, *grammar.nonterminals])
