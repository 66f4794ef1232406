"""Character-level grammars, in which each terminal is a set of characters.

The sets of one grammar are the minterms of its character classes, so they are disjoint and every
analysis can treat them as ordinary terminals.
"""

import string
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise
from typing import Self
lazy from random import Random

from skeleta.grammar.cache import cache_per_grammar
from skeleta.grammar.lexeme import Lexeme
from skeleta.grammar.model import Grammar, Rule, Terminal
from skeleta.limits import MAX_CLASS_PIECES, MAX_SENTENCE_LENGTH
from skeleta.text.characters import Character, escape_character

type Ranges = tuple[tuple[int, int], ...]
"""Inclusive ranges of code points, sorted, disjoint and not adjacent."""

ALL_CHARACTERS: Ranges = ((0, sys.maxunicode),)

_PREFERRED_CHARACTERS = f"{string.ascii_letters}{string.digits}{string.punctuation} \n\t\r"
_MAX_SCANNED_CHARACTERS = 512


class CharacterSet(Character):
    """The word of a terminal that matches any character in `ranges`: one readable member."""

    __slots__ = ("ranges",)
    ranges: Ranges

    def __new__(cls, ranges: Ranges) -> Self:
        word = super().__new__(cls, _select_representative(ranges))
        word.ranges = ranges
        return word

    def __reduce__(self) -> tuple[type[Self], tuple[Ranges]]:
        return type(self), (self.ranges,)


class _InputCharacter(Lexeme, Character):
    __slots__ = ()


def _select_representative(ranges: Ranges) -> str:
    if count_characters(ranges) > 1:
        preferred = (item for item in _PREFERRED_CHARACTERS if contains_character(ranges, item))
        scanned = islice(iter_characters(ranges), _MAX_SCANNED_CHARACTERS)
        if character := next(chain(preferred, filter(str.isprintable, scanned)), None):
            return character
    return chr(ranges[0][0])


def iter_characters(ranges: Ranges) -> Iterator[str]:
    return (chr(code) for first, last in ranges for code in range(first, last + 1))


def count_characters(ranges: Ranges) -> int:
    return sum(last - first + 1 for first, last in ranges)


def contains_character(ranges: Ranges, character: str) -> bool:
    index = bisect_right(ranges, (ord(character), sys.maxunicode))
    return index > 0 and ord(character) <= ranges[index - 1][1]


def merge_ranges(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """Return the union of inclusive `ranges`. A range that ends before its start is empty."""
    merged: list[tuple[int, int]] = []
    for first, last in sorted(item for item in ranges if item[0] <= item[1]):
        if merged and first <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(merged[-1][1], last)
        else:
            merged.append((first, last))
    return tuple(merged)


def collect_ranges(words: Iterable[str]) -> Ranges:
    """Return the union of those of `words` that are character sets."""
    character_sets = (word for word in words if isinstance(word, CharacterSet))
    return merge_ranges(item for word in character_sets for item in word.ranges)


def complement_ranges(ranges: Ranges) -> Ranges:
    padded = [(-1, -1), *ranges, (sys.maxunicode + 1, sys.maxunicode + 1)]
    return merge_ranges((left[1] + 1, right[0] - 1) for left, right in pairwise(padded))


def subtract_ranges(ranges: Ranges, other: Ranges) -> Ranges:
    return complement_ranges(merge_ranges((*complement_ranges(ranges), *other)))


def intersect_ranges(ranges: Ranges, other: Ranges) -> Ranges:
    return subtract_ranges(ranges, complement_ranges(other))


def format_ranges(ranges: Ranges) -> str:
    """Return a character class such as `[a-z_]` or `[^\\n]`, which GBNF and `re` both read."""
    complement = complement_ranges(ranges)
    is_negated = bool(complement) and ranges[-1][1] == sys.maxunicode and ranges[0][0] < ord("!")
    parts = ["^"] if is_negated else []
    members = complement if is_negated else ranges
    hyphen = ord("-"), ord("-")
    for first, last in (item for item in members if item != hyphen):
        ends = [_format_class_member(chr(code)) for code in dict.fromkeys([first, last])]
        parts.append(("-" if last > first + 1 else "").join(ends))
    return f"[{''.join(parts)}{'-' if hyphen in members else ''}]"


def _format_class_member(character: str) -> str:
    if character in "-^":
        return f"\\x{ord(character):02X}"
    return escape_character(character, "[]\\")


def compute_minterms(classes: Iterable[Ranges]) -> dict[Ranges, list[CharacterSet]]:
    """Split each of `classes` into the largest sets that no class separates, in code order.

    Raises:
        LimitError: The classes split each other into more than `MAX_CLASS_PIECES`.
    """
    distinct_classes = list(dict.fromkeys(classes))
    boundaries = sorted(
        {code for item in distinct_classes for first, last in item for code in (first, last + 1)}
    )
    class_indices_by_interval: list[list[int]] = [[] for _ in boundaries]
    piece_count = 0
    for class_index, ranges in enumerate(distinct_classes):
        for first, last in ranges:
            start, end = bisect_left(boundaries, first), bisect_left(boundaries, last + 1)
            MAX_CLASS_PIECES.check_size(piece_count := piece_count + end - start)
            for interval_index in range(start, end):
                class_indices_by_interval[interval_index].append(class_index)
    intervals_by_signature = defaultdict[tuple[int, ...], list[tuple[int, int]]](list)
    for index, (first, end) in enumerate(pairwise(boundaries)):
        if signature := tuple(class_indices_by_interval[index]):
            intervals_by_signature[signature].append((first, end - 1))
    minterms: dict[Ranges, list[CharacterSet]] = {ranges: [] for ranges in distinct_classes}
    for signature, intervals in intervals_by_signature.items():
        minterm = CharacterSet(merge_ranges(intervals))
        for class_index in signature:
            minterms[distinct_classes[class_index]].append(minterm)
    return minterms


@cache_per_grammar
def list_character_sets(grammar: Grammar) -> Sequence[CharacterSet]:
    """Return the terminals of a character-level grammar. Any other grammar has none."""
    return [word for (word,) in grammar.terminals if type(word) is CharacterSet]


def split_characters(text: str, grammar: Grammar) -> list[str]:
    """Return one token for each character of `text`, which matches its set in `grammar`.

    Raises:
        LimitError: `text` exceeds `MAX_SENTENCE_LENGTH`.
    """
    MAX_SENTENCE_LENGTH.check_size(len(text))
    tokens = {}
    for character in set(text):
        character_set = find_character_set(grammar, character)
        tokens[character] = _InputCharacter(character, (character_set,) if character_set else ())
    return [tokens[character] for character in text]


def sample_character(character_set: CharacterSet, random: Random) -> str:
    """Return a token for a random member of `character_set`, which is printable if one is found."""
    ranges = character_set.ranges
    members = [item for item in _PREFERRED_CHARACTERS if contains_character(ranges, item)]
    character = random.choice(members) if members else chr(random.randint(*random.choice(ranges)))
    if members or character.isprintable():
        return _InputCharacter(character, (character_set,))
    return character_set


def align_character_sets(first: Grammar, second: Grammar) -> tuple[Grammar, Grammar]:
    """Split the terminals of both grammars into common minterms, so that they can be compared.

    A set of several characters occurs only as an entire right-hand side, in a character class.
    """
    words = [word for grammar in (first, second) for (word,) in grammar.terminals if len(word) == 1]
    minterms = compute_minterms(
        word.ranges if isinstance(word, CharacterSet) else ((ord(word), ord(word)),)
        for word in words
    )

    def split_terminals(grammar: Grammar) -> Grammar:
        rules = []
        for rule in grammar.rules:
            match rule.rhs:
                case [Terminal(CharacterSet(ranges=ranges))]:
                    rules += [Rule(rule.lhs, (Terminal(word),)) for word in minterms[ranges]]
                case _:
                    rules.append(rule)
        return Grammar(grammar.start, tuple(rules))

    return split_terminals(first), split_terminals(second)


def find_character_set(grammar: Grammar, character: str) -> CharacterSet | None:
    """Return the terminal of `grammar` that contains `character`."""
    first_codes, character_sets = _index_character_sets(grammar)
    index = bisect_right(first_codes, ord(character))
    if index and contains_character(character_sets[index - 1].ranges, character):
        return character_sets[index - 1]
    return None


@cache_per_grammar
def _index_character_sets(grammar: Grammar) -> tuple[list[int], list[CharacterSet]]:
    """Return the first code point of every range in ascending order, and the set of each."""
    entries = sorted(
        (first, word) for word in list_character_sets(grammar) for first, _ in word.ranges
    )
    return [first for first, _ in entries], [word for _, word in entries]
