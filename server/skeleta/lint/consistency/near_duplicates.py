"""Find the nonterminals that copy another one, except for one rule that they lack.

A copy may use copies of other nonterminals, so rules are compared up to a correspondence of names.
Candidates come from a hash of the rule shapes, which keeps the search linear in practice.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Grammar, Rhs, Rule, Symbol, Terminal
from skeleta.grammar.transform.rename import rename_rule

MIN_SHARED_RULES = 4

_MIN_SYSTEMATIC_COPIES = 3
_MAX_CORRESPONDING_NAMES = 200


class NearDuplicate(NamedTuple):
    """The nonterminal `copy` has every rule of `original` except the one at `missing_rule_index`.

    Attributes:
        shared_rule_count: The number of distinct rules of `copy`.
        original_names: For `copy` and the other copies that it uses, the name that each copies.
    """

    copy: str
    original: str
    missing_rule_index: int
    shared_rule_count: int
    original_names: Mapping[str, str]

    def build_missing_rule(self, grammar: Grammar) -> Rule:
        """Return the missing rule with the names of the copies."""
        copy_names = {original: copy for copy, original in self.original_names.items()}
        return rename_rule(grammar.rules[self.missing_rule_index], copy_names)


def find_near_duplicates(grammar: Grammar, budget: Budget) -> list[NearDuplicate]:
    """Return each nonterminal that lacks one rule of another, with each such original.

    A rule that several nonterminals lack is omitted on purpose, so those are not returned.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    matcher = _CopyMatcher(grammar, budget)
    candidates_by_hash: defaultdict[int, list[str]] = defaultdict(list)
    for name, alternatives in matcher.alternatives.items():
        if len(alternatives) >= MIN_SHARED_RULES:
            for shape_hashes in matcher.iter_shape_hashes(name):
                candidates_by_hash[sum(shape_hashes)].append(name)

    matches = []
    copies_by_missing_rhs: defaultdict[Rhs, set[str]] = defaultdict(set)
    for original, alternatives in matcher.alternatives.items():
        if len(alternatives) <= MIN_SHARED_RULES:
            continue
        for shape_hashes in matcher.iter_shape_hashes(original):
            total_hash = sum(shape_hashes)
            for rhs, shape_hash in zip(alternatives, shape_hashes, strict=True):
                for copy in candidates_by_hash.get(total_hash - shape_hash, ()):
                    if (original_names := matcher.match_copy(copy, original, rhs)) is None:
                        continue
                    rule_index = alternatives[rhs]
                    match = NearDuplicate(
                        copy, original, rule_index, len(alternatives) - 1, original_names
                    )
                    matches.append(match)
                    copies_by_missing_rhs[rhs].add(copy)
    systematic_copies = set()
    for copies in copies_by_missing_rhs.values():
        if len(copies) >= _MIN_SYSTEMATIC_COPIES:
            systematic_copies |= copies
    return [match for match in matches if match.copy not in systematic_copies]


class _CopyMatcher:
    """Compares the rules of nonterminals.

    Attributes:
        alternatives: The index of each distinct right-hand side of each nonterminal.
    """

    def __init__(self, grammar: Grammar, budget: Budget) -> None:
        self._budget = budget
        self.alternatives: dict[str, dict[Rhs, int]] = {name: {} for name in grammar.nonterminals}
        for index, (lhs, rhs, _) in enumerate(grammar.rules):
            self.alternatives[lhs].setdefault(rhs, index)
        self._colors: dict[Symbol, int] = {}
        """A hash of each nonterminal's rules without their nonterminals, equal for exact copies."""
        for name, alternatives in self.alternatives.items():
            budget.raise_if_expired()
            self._colors[name] = sum(
                hash(tuple([symbol if isinstance(symbol, Terminal) else "" for symbol in rhs]))
                for rhs in alternatives
            )

    def iter_shape_hashes(self, name: str) -> Iterator[list[int]]:
        """Yield a hash of each rule of `name` that is invariant under copying.

        A recursive nonterminal has two lists, because a copy may refer to itself or to `name`.
        """
        self._budget.raise_if_expired()
        alternatives = self.alternatives[name]
        yield [hash(self._compute_shape(rhs, (name,))) for rhs in alternatives]
        if any(name in rhs for rhs in alternatives):
            yield [hash(self._compute_shape(rhs, ())) for rhs in alternatives]

    def match_copy(self, copy: str, original: str, missing_rhs: Rhs) -> dict[str, str] | None:
        """Return the correspondence under which `copy` is `original` without `missing_rhs`.

        Equal rules are paired first, and the others of one shape in their written order. Returns
        None if that pairing fails.
        """
        original_names = {copy: original}
        pending = [(copy, original)]
        for name, original_name in pending:
            self._budget.raise_if_expired()
            unmatched = dict(self.alternatives[original_name])
            if name == copy:
                del unmatched[missing_rhs]
            pairs = self._pair_rules(list(self.alternatives[name]), unmatched, (copy, original))
            if pairs is None or len(pending) > _MAX_CORRESPONDING_NAMES:
                return None
            for symbol, original_symbol in pairs:
                if symbol == original_symbol or original_names.get(str(symbol)) == original_symbol:
                    continue
                if not isinstance(symbol, str) or not isinstance(original_symbol, str):
                    return None
                are_defined = symbol in self.alternatives and original_symbol in self.alternatives
                is_paired = symbol in original_names or original_symbol in original_names
                if not are_defined or is_paired or symbol in original_names.values():
                    return None
                original_names[symbol] = original_symbol
                pending.append((symbol, original_symbol))
        return original_names

    def _pair_rules(
        self, alternatives: Sequence[Rhs], unmatched: dict[Rhs, int], names: Sequence[str]
    ) -> list[tuple[Symbol, Symbol]] | None:
        """Return the corresponding symbols of the rules that differ, or None without a pairing."""
        if len(alternatives) != len(unmatched):
            return None
        differing_alternatives = [rhs for rhs in alternatives if unmatched.pop(rhs, None) is None]
        originals_by_shape: defaultdict[Hashable, list[Rhs]] = defaultdict(list)
        for rhs in reversed(unmatched):
            originals_by_shape[self._compute_shape(rhs, names)].append(rhs)
        pairs: list[tuple[Symbol, Symbol]] = []
        for rhs in differing_alternatives:
            if not (originals := originals_by_shape[self._compute_shape(rhs, names)]):
                return None
            pairs += zip(rhs, originals.pop(), strict=True)
        return pairs

    def _compute_shape(self, rhs: Rhs, own_names: Sequence[str]) -> Hashable:
        """Return `rhs` with "" for each of `own_names`, and the color of each other nonterminal."""
        return tuple(
            ["" if symbol in own_names else self._colors.get(symbol, symbol) for symbol in rhs]
        )
