"""Read from the names of equal definitions whether their author means them to differ."""

import re
from collections.abc import Container, Iterable, Sequence, Set
from functools import cached_property

from skeleta.grammar import Grammar, Symbol, Terminal
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.helpers import is_helper
from skeleta.minimization.steps.name_generation import NameGenerator
from skeleta.text.identifiers import (
    find_descriptive_words,
    has_copy_marker,
    is_structure_word,
    split_segments,
)

_NUMBER = re.compile(r"\d+")
_MAX_COINCIDENT_SYMBOLS = 3
_MIN_WORD_LENGTH = 4
_MAX_WORD_LENGTH = 40


class NameEvidence:
    """Compares the name of a copy with that of its original, and with the rest of `grammar`.

    Args:
        duplicated_names: The copies and originals. Their names and rules are no evidence for each
            other, because the names in a copied block resemble each other anyway.
    """

    def __init__(self, grammar: Grammar, duplicated_names: Container[str]) -> None:
        self._grammar = grammar
        self._duplicated_names = duplicated_names

    def is_descriptive(self, copy: str, original: str) -> bool:
        """Return whether `copy` adds a word to `original` that other symbols have too.

        A name such as `body2` or `body_copy` describes nothing.
        """
        added_words = find_descriptive_words(copy) - find_descriptive_words(original)
        return not has_copy_marker(copy, original) and _share_word(added_words, self._vocabulary)

    def have_distinct_roles(self, copy: str, original: str) -> bool:
        """Return whether `copy` qualifies `original`, or either is named after its context.

        Examples are `embedded_statement` beside `statement`, and `operator_body` in
        `operator_declaration`. The role of the start symbol is always its own.
        """
        copy_words, original_words = find_descriptive_words(copy), find_descriptive_words(original)
        if not self.is_descriptive(copy, original):
            qualifier = copy.removesuffix(original) if copy.endswith(original) else ""
            is_adjective = any(len(word) >= _MIN_WORD_LENGTH for word in split_segments(qualifier))
            return is_adjective and not has_copy_marker(copy, original)
        copy_context = self._collect_context_words(copy) - original_words
        original_context = self._collect_context_words(original) - copy_words
        return (
            original == self._grammar.start
            or set() < original_words < copy_words
            or _share_word(copy_words - original_words, copy_context)
            or _share_word(original_words - copy_words, original_context)
        )

    def is_separate_construct(self, copy: str, original: str, *, is_in_block: bool) -> bool:
        """Return whether no name would suit the uses of both `copy` and `original`.

        `original` suits both if it is the general term, or describes its own rules. Otherwise the
        two need a common name if they contrast, as `min_list` and `max_list` do. Other names with a
        common word are synonyms. Unrelated names are constructs if `copy` is descriptive, or if it
        is not in a block and has so few symbols that it can be equal by coincidence.
        """
        if _is_generalization(original, copy):
            return False
        if has_copy_marker(copy, original):
            return _are_numbered_variants(copy, original)
        if original == self._grammar.start:
            return True
        if self._describes_rules(original):
            return False
        if _share_affix(copy, original):
            return self.find_common_name(original, [copy]) is None
        if find_descriptive_words(copy) & find_descriptive_words(original):
            return False
        rhs_list = index_alternatives(self._grammar)[copy]
        is_coincidence = not is_in_block and sum(map(len, rhs_list)) <= _MAX_COINCIDENT_SYMBOLS
        return is_coincidence or self.is_descriptive(copy, original)

    def names_construct(self, copy: str, original: str) -> bool:
        """Return whether `copy` is named for a construct of its own, and not after `original`."""
        if _are_numbered_variants(copy, original) and not _is_generalization(original, copy):
            return True
        if has_copy_marker(copy, original):
            return False
        is_contrast = _share_affix(copy, original) and not _is_generalization(original, copy)
        return is_contrast or self.is_descriptive(copy, original)

    def find_common_name(self, original: str, copies: Sequence[str]) -> str | None:
        """Return a name that suits `original` and `copies` better than `original` does, if any."""
        if original == self._grammar.start or is_helper(original):
            return None
        if self._describes_rules(original) or any(
            has_copy_marker(copy, original) or _is_generalization(original, copy) for copy in copies
        ):
            return None
        return self._name_generator.find_common_name([original, *copies])

    def _describes_rules(self, name: str) -> bool:
        """Return whether `name` says only what its rules contain, as `expr_list` does."""
        words = [word for word in find_descriptive_words(name) if not is_structure_word(word)]
        symbols = {symbol for rhs in index_alternatives(self._grammar)[name] for symbol in rhs}
        content_words = self._collect_words(symbols)
        return bool(words) and all(_share_word({word}, content_words) for word in words)

    def _collect_words(self, symbols: Iterable[Symbol]) -> set[str]:
        return {
            word
            for symbol in symbols
            if symbol not in self._duplicated_names and not is_helper(symbol)
            for word in find_descriptive_words(str(symbol))
        }

    @cached_property
    def _name_generator(self) -> NameGenerator:
        return NameGenerator(self._grammar)

    @cached_property
    def _vocabulary(self) -> Set[str]:
        return self._collect_words((*self._grammar.nonterminals, *self._grammar.terminals))

    def _collect_context_words(self, name: str) -> set[str]:
        """Return the words of the nonterminals that use `name`, and of adjacent keywords."""
        symbols: set[Symbol] = set()
        for index in index_symbol_uses(self._grammar).get(name, ()):
            lhs, rhs, _ = self._grammar.rules[index]
            if lhs not in self._duplicated_names and not is_helper(lhs):
                symbols.update([lhs], (symbol for symbol in rhs if isinstance(symbol, Terminal)))
        return self._collect_words(symbols)


def _is_generalization(general: str, specific: str) -> bool:
    """Return whether `specific` contains `general`, as `call_args` does `args`."""
    general_segments, specific_segments = split_segments(general), split_segments(specific)
    is_substring = "".join(general_segments) in "".join(specific_segments)
    return is_substring or set(general_segments) <= set(specific_segments)


def _are_numbered_variants(first: str, second: str) -> bool:
    """Return whether both names have a number and differ only there, as `int16` and `int32` do."""
    return _NUMBER.sub("0", first) == _NUMBER.sub("0", second) and len(first) > _MIN_WORD_LENGTH


def _share_affix(first: str, second: str) -> bool:
    length = _MIN_WORD_LENGTH
    return first[:length] == second[:length] or first[-length:] == second[-length:]


def _share_word(name_words: Set[str], other_words: Set[str]) -> bool:
    """Also look inside `name_words`, since a name such as `baseexception` has no separator."""
    return not name_words.isdisjoint(other_words) or any(
        word[start:end] in other_words
        for word in name_words
        for start in range(min(len(word), _MAX_WORD_LENGTH))
        for end in range(start + _MIN_WORD_LENGTH, min(len(word), _MAX_WORD_LENGTH) + 1)
    )
