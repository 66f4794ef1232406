"""New names that say what a nonterminal holds, in the naming style of the existing names."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from skeleta.grammar import Grammar
from skeleta.grammar.analysis.dependencies import index_symbol_uses
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.transform.fresh_names import make_fresh_name
from skeleta.text.identifiers import find_descriptive_words, is_structure_word

_WORD_BOUNDARY = re.compile(r"(?<=[^_\- ])[_\- ](?=[^_\- ])|(?<=[a-z0-9])(?=[A-Z][a-z])")
_MAX_LISTED_MEMBERS = 3
_MAX_NAME_LENGTH = 40

_MAX_PREFERRED_LENGTH = 28
"""A longer list of three members ranks below the names from an affix or a parent."""

_MIN_AFFIX_SHARE = 0.75
"""`any_statement` is misleading unless it holds this share of the names that end in `statement`."""


class GeneratedName(NamedTuple):
    """A name, and whether it lists its members, so that it is wrong once there is another."""

    text: str
    is_exhaustive: bool = False


class NameGenerator:
    """Generates names that differ, even if case is ignored, from all symbols and from each other.

    Args:
        grammar: The source grammar. Its names determine the style, and are never generated.
        default_separator: The separator of words if no name has more than one word.
    """

    def __init__(self, grammar: Grammar, default_separator: str = "_") -> None:
        self._grammar = grammar
        self._names = names = [name for name in grammar.nonterminals if not is_helper(name)]
        words = (terminal.word for terminal in grammar.terminals)
        self._used_names = _CaselessNames([*names, *grammar.undefined_nonterminals, *words])
        self._default_separator = default_separator
        self._file_separator = _find_separator(names)
        self._affix_counts: Counter[tuple[str, ...]] | None = None

    def reserve_name(self, name: str) -> None:
        self._used_names.add(name)

    def generate_name(self, members: Sequence[str]) -> GeneratedName:
        """Return an unused name for a nonterminal with the rules of `members`, the main one first.

        With one member, the name is for a nonterminal that derives more than that member did.
        """
        members = [name for name in members if not is_helper(name)] or members
        candidates = self._list_candidates(members)
        name = next((name for name in candidates if name.text not in self._used_names), None)
        if name is None:
            name = candidates[0]._replace(
                text=make_fresh_name(candidates[0].text, self._used_names)
            )
        self.reserve_name(name.text)
        return name

    def find_common_name(self, members: Sequence[str]) -> str | None:
        """Return the words that `members` share, as `id_list` for `int_id_list` and `real_id_list`.

        Returns None if that name is in use, says too little, or would fit other nonterminals too.
        """
        prefix, _, suffix = _split_affixes(list(map(_split_words, members)))
        words = [*prefix, *suffix]
        name_words = find_descriptive_words(" ".join(words))
        shared_words = set.intersection(*map(find_descriptive_words, members))
        if not suffix or not members[0][0].isalpha() or name_words != shared_words:
            return None
        if not any(
            len(word) > 1 and word.isalpha() and not is_structure_word(word.lower())
            for word in words
        ):
            return None
        keys = [("", *suffix), (*prefix, "")] if prefix else [("", *suffix)]
        if len(members) < _MIN_AFFIX_SHARE * min(map(self._count_affix, keys)):
            return None
        if members[0][0].islower() and not words[0].isupper():
            words[0] = words[0].lower()
        name = self._join_words(members, words)
        return None if name in self._used_names else name

    def _list_candidates(self, members: Sequence[str]) -> list[GeneratedName]:
        """List names from few members, an affix, a parent and the main member, in that order."""
        if len(members) == 1:
            return [
                GeneratedName(self._join_words(members, [_EXTENDED, *_split_words(members[0])]))
            ]
        prefix, stems, suffix = _split_affixes(list(map(_split_words, members)))
        open_names = [
            self._join_words(members, [_ANY, *affix])
            for affix, key in ((suffix, ("", *suffix)), (prefix, (*prefix, "")))
            if affix and len(members) >= _MIN_AFFIX_SHARE * self._count_affix(key)
        ]
        rule_counts = [len(self._grammar.rule_indices_by_lhs[name]) for name in members]
        if 2 * rule_counts[0] <= sum(rule_counts):  # Otherwise the first member says more.
            open_names += self._list_parent_names(members)
        candidates = list(map(GeneratedName, open_names))
        if len(members) <= _MAX_LISTED_MEMBERS:
            words = [word for stem in stems for word in (_OR, *stem)][1:]
            name = GeneratedName(self._join_words(members, [*prefix, *words, *suffix]), True)
            if len(name.text) <= (_MAX_NAME_LENGTH if len(members) == 2 else _MAX_PREFERRED_LENGTH):
                candidates.insert(0, name)
            elif len(name.text) <= _MAX_NAME_LENGTH:
                candidates.append(name)
        words = [*_split_words(members[0]), _OR, _OTHER]
        return [*candidates, GeneratedName(self._join_words(members[:1], words))]

    def _list_parent_names(self, members: Sequence[str]) -> list[str]:
        """List `P_kind` for each P with unit rules for most `members`, or `P_part` for one user."""
        grammar = self._grammar
        unit_counts: Counter[str] = Counter()
        parents = set()
        for name in members:
            for index in index_symbol_uses(grammar).get(name, ()):
                lhs, rhs, _ = grammar.rules[index]
                if lhs not in members:
                    parents.add(lhs)
                    if len(rhs) == 1:
                        unit_counts[lhs] += 1
        names = [name for name, count in unit_counts.items() if 2 * count > len(members)]
        names.sort(key=lambda name: (-unit_counts[name], len(grammar.rule_indices_by_lhs[name])))
        role = _KIND
        if not names and len(parents) == 1:
            names, role = list(parents), _PART
        return [
            self._join_words([name], [*_split_words(name), role])
            for name in names
            if not is_helper(name)
        ]

    def _count_affix(self, key: tuple[str, ...]) -> int:
        """Return the number of names that match `key`, in which "" stands for one or more words."""
        if self._affix_counts is None:
            self._affix_counts = Counter()
            for words in map(_split_words, self._names):
                for index in range(1, len(words)):
                    self._affix_counts.update([(*words[:index], ""), ("", *words[index:])])
        return self._affix_counts[key]

    def _join_words(self, models: Sequence[str], words: Sequence[str]) -> str:
        """Join `words` in the style of the names `models`, or else of the file."""
        is_upper = all(name.isupper() for name in models)
        separator = _find_separator(models)
        if separator is None:
            separator = self._file_separator
        if separator is None or (not separator and any(word.isupper() for word in words)):
            separator = self._default_separator
        parts = []
        for index, word in enumerate(words):
            if isinstance(word, _Keyword) and is_upper:
                word = word.upper()
            elif index == 0:
                is_capitalized = isinstance(word, _Keyword) and models[0][:1].isupper()
                word = word.capitalize() if is_capitalized else word
            elif not separator:
                word = word[:1].upper() + word[1:]
            parts.append(word)
        return separator.join(parts)


class _Keyword(str):
    """A word that the generator adds, whose case follows the style of the other words."""

    __slots__ = ()


_ANY, _EXTENDED, _KIND, _OR, _OTHER, _PART = map(
    _Keyword, ("any", "extended", "kind", "or", "other", "part")
)


class _CaselessNames:
    """A set of names that ignores case, as ABNF does."""

    def __init__(self, names: Iterable[str]) -> None:
        self._folded_names = {name.casefold() for name in names}

    def __contains__(self, name: object) -> bool:
        return str(name).casefold() in self._folded_names

    def add(self, name: str) -> None:
        self._folded_names.add(name.casefold())


def _split_words(name: str) -> list[str]:
    return _WORD_BOUNDARY.split(name)


def _find_separator(names: Iterable[str]) -> str | None:
    """Return the separator that most `names` have: "" for camel case, None without evidence."""
    counts: Counter[str] = Counter()
    for name in names:
        if separators := _WORD_BOUNDARY.findall(name):
            counts[max(separators)] += 1
    return counts.most_common(1)[0][0] if counts else None


def _split_affixes(
    word_lists: Sequence[list[str]],
) -> tuple[list[str], list[list[str]], list[str]]:
    """Return the common prefix, the remaining words of each list, and the common suffix.

    Each list retains at least one word.
    """
    prefix = _find_common_prefix([words[:-1] for words in word_lists])
    stems = [words[len(prefix) :] for words in word_lists]
    suffix = _find_common_prefix([words[:0:-1] for words in stems])[::-1]
    return prefix, [words[: len(words) - len(suffix)] for words in stems], suffix


def _find_common_prefix(word_lists: Iterable[Sequence[str]]) -> list[str]:
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*word_lists, strict=False))
    return [column[0] for column in columns]
