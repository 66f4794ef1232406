"""Suggest the nonterminal that a misspelled name was intended to be."""

from collections.abc import Callable, Mapping
from functools import lru_cache

from skeleta.grammar import Grammar, cache_per_grammar
from skeleta.grammar.analysis.dependencies import compute_undefined
from skeleta.grammar.analysis.reachability import compute_reachable_from_start
from skeleta.grammar.helpers import is_helper
from skeleta.lint.rule import MAX_DIAGNOSTICS_PER_CODE
from skeleta.text.spelling import SpellingIndex


@cache_per_grammar
def suggest_defined_names(grammar: Grammar) -> Mapping[str, str]:
    """Map each undefined nonterminal that looks like a typo to the intended defined one.

    An unreachable name is preferred, because the typo is probably what makes it unreachable.
    """
    undefined = {grammar.start, *compute_undefined(grammar)}.difference(grammar.rule_indices_by_lhs)
    if len(undefined) <= MAX_DIAGNOSTICS_PER_CODE:
        names = sorted(undefined)
    else:
        names = list(grammar.undefined_nonterminals[:MAX_DIAGNOSTICS_PER_CODE])
    reachable = compute_reachable_from_start(grammar)
    suggestions = {}
    for name in names:
        similar_names = _get_name_search(grammar)(name)
        candidates = [
            other
            for other in similar_names
            if other not in reachable
            and (_is_plausible_typo(name, other) or _differs_in_second_letter(name, other))
        ]
        candidates += [other for other in similar_names if _is_plausible_typo(name, other)]
        if candidates:
            suggestions[name] = candidates[0]
    return suggestions


def find_similar_reachable_name(grammar: Grammar, name: str) -> str | None:
    """Return the reachable nonterminal of which the unreachable `name` may be a misspelling."""
    reachable = compute_reachable_from_start(grammar)
    for other in _get_name_search(grammar)(name):
        if other in reachable and _is_plausible_typo(name, other):
            return other
    return None


def _is_plausible_typo(name: str, similar_name: str) -> bool:
    """Return False for short names with different letters, such as `NP` and `PP`."""
    if max(len(name), len(similar_name)) > 2:
        return True
    return sorted(name.lower()) == sorted(similar_name.lower())


def _differs_in_second_letter(name: str, similar_name: str) -> bool:
    return len(name) == len(similar_name) == 2 and name[0] == similar_name[0]


@cache_per_grammar
def _get_name_search(grammar: Grammar) -> Callable[[str], list[str]]:
    return _build_name_search(grammar.nonterminals)


@lru_cache(maxsize=2)
def _build_name_search(names: tuple[str, ...]) -> Callable[[str], list[str]]:
    """Return a memoized search for the `names` that are similar to a query, nearest first.

    It is cached by `names` because most keystrokes change the grammar but not its nonterminals.
    """
    index = SpellingIndex([name for name in names if not is_helper(name)])

    @lru_cache(maxsize=4 * MAX_DIAGNOSTICS_PER_CODE)
    def find_similar_names(query: str) -> list[str]:
        return [match.word for match in index.find_similar(query)]

    return find_similar_names
