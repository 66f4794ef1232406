"""The spelling of names and terminals, and the conversion of names that NLTK rejects."""

import re
import unicodedata

from skeleta.errors import SkeletaError
from skeleta.grammar import Grammar
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.fresh_names import EPSILON_NAMES, make_fresh_name
from skeleta.text.messages import format_source_text

NLTK_NAME_PATTERN = r"[\w/][\w/^<>-]*+"

STANDALONE_EPSILON_NAMES = frozenset(
    {"λ", "Λ", "lambda", "Lambda", "LAMBDA", r"\lambda", r"\varepsilon", "eps"}
    | {"<epsilon>", "<Epsilon>", "<EPSILON>", "<eps>", "<ε>", "<lambda>", "<λ>", "<empty>"}
)
"""Spellings of the empty string that apply only to a whole alternative, as `λ x . E` shows."""

_NLTK_NAME = re.compile(NLTK_NAME_PATTERN)
_NUMBER_OR_PUNCTUATION = re.compile(r"\d[\d/eE-]*|\W+")
_CHARACTER_NAMES = {
    "'": "prime", "’": "prime", "′": "prime", '"': "quote", "`": "tick", "$": "S", ",": "comma",
    ".": "dot", ":": "colon", ";": "semicolon", "#": "hash", "+": "plus", "*": "star",
    "?": "question", "!": "bang", "(": "open", ")": "close", "&": "and", "@": "at",
}  # fmt: skip


def is_epsilon_spelling(text: str) -> bool:
    """Return whether `text`, as a whole alternative, is empty in a file that does not define it."""
    return text in EPSILON_NAMES or text in STANDALONE_EPSILON_NAMES


def _is_word_character(character: str) -> bool:
    """Return whether NLTK's `\\w` matches. Unlike `re`, it accepts combining marks and not `²`."""
    category = unicodedata.category(character)
    return category[0] in "LM" or category == "Nd" or character == "_"


def is_nltk_name(name: str) -> bool:
    """Return whether NLTK reads `name` as one nonterminal."""
    if not name.isascii():
        name = "".join(map(_convert_to_ascii_equivalent, name))
    return _NLTK_NAME.fullmatch(name) is not None


def _convert_to_ascii_equivalent(character: str) -> str:
    """Return an ASCII character that is valid in a name exactly if `character` is."""
    if character.isascii():
        return character
    return "a" if _is_word_character(character) else " "


def is_portable_name(name: str) -> bool:
    """Return whether both NLTK and skeleta read `name` as one nonterminal, if it has a rule."""
    return is_nltk_name(name) and not name.startswith("//")


def requires_definition(name: str) -> bool:
    """Return whether `name` is a nonterminal only if it has a rule, like `ε`, `1` and `/`."""
    return is_epsilon_spelling(name) or _NUMBER_OR_PUNCTUATION.fullmatch(name) is not None


def is_plain_name(name: str) -> bool:
    """Return whether `name` is a nonterminal in every file with quoted terminals."""
    if name.isidentifier() and name.isascii():  # Nearly every name is, and this test is faster.
        return not is_epsilon_spelling(name)
    has_angle_bracket = "<" in name or ">" in name
    return is_portable_name(name) and not requires_definition(name) and not has_angle_bracket


def compute_nltk_renames(grammar: Grammar) -> dict[str, str]:
    """Return a unique new name for each nonterminal that is invalid in NLTK's notation."""
    start = [grammar.start] if grammar.start else []
    names = dict.fromkeys([*start, *grammar.nonterminals, *grammar.undefined_nonterminals])
    used_names = set(names)
    renames: dict[str, str] = {}
    for name in names:
        is_defined = name in grammar.rule_indices_by_lhs
        if is_helper(name):
            continue
        if is_portable_name(name) and (is_defined or not requires_definition(name)):
            continue
        base = _transliterate_name(name)
        if base in used_names or requires_definition(base):
            base = f"{base}_1"
        renames[name] = make_fresh_name(base, used_names)
        used_names.add(renames[name])
    return renames


def _transliterate_name(name: str) -> str:
    """Convert `PRP$` to `PRP_S`, `-LRB-` to `LRB`, `E'` to `E_prime` and `a b` to `a_b`."""
    if name == "$":  # The Penn Treebank's currency tag must not become `S`.
        return "dollar"
    parts = []
    for character in unicodedata.normalize("NFKC", name):
        if _is_word_character(character) or character in "-^<>":
            parts.append(character)
        else:
            parts.append(f" {_CHARACTER_NAMES.get(character, '')} ")
    words = "".join(parts).lstrip("-^<> ").rstrip("- ").split()
    return "_".join(words) or "X"


def quote_terminal(word: str, quote: str = "'") -> str:
    """Return `word` in `quote` characters, or in the other quotes if it contains `quote`.

    Raises:
        SkeletaError: `word` contains a line end or both kinds of quote.
    """
    if "\n" not in word and "\r" not in word:
        for delimiter in (quote, "'", '"'):
            if delimiter not in word:
                return f"{delimiter}{word}{delimiter}"
    raise SkeletaError(
        f"the terminal {format_source_text(word)} cannot be written: quotes have no escapes, so"
        " a terminal cannot contain a line end or both kinds of quote"
    )
