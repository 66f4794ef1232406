"""Spelling suggestions by edit distance."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

lazy from rapidfuzz import process
lazy from rapidfuzz.distance import OSA


class SpellingMatch(NamedTuple):
    """A word of the index, and its edit distance from the query."""

    distance: int
    word: str


class SpellingIndex:
    """Finds the words that are within a given edit distance of a query, ignoring case.

    The distance is optimal string alignment: an insertion, a deletion, a substitution and a
    transposition of adjacent characters each cost 1.
    """

    def __init__(self, words: Iterable[str]) -> None:
        self._casefolded_by_length: defaultdict[int, dict[str, str]] = defaultdict(dict)
        for word in words:
            casefolded = word.casefold()
            self._casefolded_by_length[len(casefolded)][word] = casefolded

    def find_similar(self, query: str, max_distance: int | None = None) -> list[SpellingMatch]:
        """Return the words near `query`, sorted by distance and then alphabetically.

        Args:
            query: The possibly misspelled word. If the index has it, it matches at distance 0.
            max_distance: The greatest distance to accept. The default is 1, or 2 for a query of
                more than six characters.
        """
        if max_distance is None:
            max_distance = 2 if len(query) > 6 else 1
        query = query.casefold()
        matches = []
        for length in range(len(query) - max_distance, len(query) + max_distance + 1):
            if candidates := self._casefolded_by_length.get(length):
                results = process.extract(
                    query, candidates, scorer=OSA.distance, score_cutoff=max_distance, limit=None
                )
                matches += [SpellingMatch(int(distance), word) for _, distance, word in results]
        return sorted(matches)
