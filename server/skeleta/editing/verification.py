"""Checks that an edited text reads back as the intended grammar."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Set
from fractions import Fraction

from skeleta.grammar import Grammar, Rule, Symbol, Terminal
from skeleta.grammar.analysis.helper_structure import get_rhs_list, sort_helpers
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.helpers import HelperKind, InstanceName, is_helper
from skeleta.syntax import Document, SymbolKind

_ROUNDING_TOLERANCE = Fraction(1, 10**15)
"""The greatest relative error of a written weight. Notations write 17 significant digits."""

type _Production = tuple[str, tuple[Symbol, ...]]


def find_external_names(document: Document) -> set[str]:
    """Return the nonterminals whose rules are not in the text, and exist while it uses them."""
    names = document.grammar.nonterminals if document.grammar.helpers else ()
    return {name for name in names if document.get_symbol_info(name).kind is SymbolKind.EXTERNAL}


def has_expected_rules(
    document: Document, expected: Grammar, external_names: Set[str] = frozenset()
) -> bool:
    """Return whether `document` has the rules of `expected` in any order, with their duplicates.

    The rules of `external_names` are not compared.
    """
    actual_rules = document.grammar.rules
    if actual_rules == expected.rules:
        return True
    expected = _adopt_instance_names(expected, document.grammar)
    if document.grammar.helpers or expected.helpers:
        actual_counts, expected_counts = (
            Counter(item for item in productions if item[0] not in external_names)
            for productions in _erase_helper_names(document.grammar, expected)
        )
        if actual_counts != expected_counts:
            return False
        return _has_expected_weights(document, expected)
    if Counter(map(_get_production, actual_rules)) != Counter(map(_get_production, expected.rules)):
        return False
    return _has_expected_weights(document, expected)


def _adopt_instance_names(expected: Grammar, actual: Grammar) -> Grammar:
    """Give the template instances of `expected` the names of those of `actual`, in their order."""
    old_names, new_names = (
        [name for name in grammar.nonterminals if isinstance(name, InstanceName)]
        for grammar in (expected, actual)
    )
    if old_names == new_names or len(old_names) != len(new_names):
        return expected
    renaming: dict[str, str] = dict(zip(old_names, new_names, strict=True))
    return GrammarEdit(rename=renaming).apply_to(expected)


def has_same_distinct_rules(document: Document, expected: Grammar) -> bool:
    """Return whether `document` equals `expected` once the duplicate rules of both are merged."""
    productions = _erase_helper_names(document.grammar, expected, merges_duplicates=True)
    return (
        document.grammar.start == expected.start
        and set(productions[0]) == set(productions[1])
        and _has_expected_weights(document, expected)
    )


def _erase_helper_names(
    *grammars: Grammar, merges_duplicates: bool = False
) -> list[list[tuple[Hashable, ...]]]:
    """Return the productions of the named nonterminals of each grammar, with numbers for helpers.

    A helper's name changes with the names in its expression, so helpers are numbered by structure.
    """
    numbers: dict[Hashable, int] = {}
    productions = []
    for grammar in grammars:
        keys: dict[Symbol, Hashable] = {}
        for name in sort_helpers(grammar):
            rhs_list = get_rhs_list(grammar, name)
            counts = Counter(
                tuple([None if symbol == name else keys.get(symbol, symbol) for symbol in rhs])
                for rhs in rhs_list
            )
            structure: Hashable = frozenset(counts if merges_duplicates else counts.items())
            if is_helper(name, HelperKind.CHARACTER_CLASS):  # Any edit can change its minterms.
                structure = name
            keys[name] = numbers.setdefault(structure, len(numbers))
            if is_helper(name, HelperKind.GROUP) and [len(rhs) for rhs in rhs_list] == [1]:
                [[symbol]] = rhs_list  # A group that an edit reduces to `(x)` is read as `x`.
                keys[name] = keys.get(symbol, symbol)
            if is_helper(name, HelperKind.LITERAL):  # An edit can give a literal as one terminal.
                words = [symbol.word for symbol in rhs_list[0] if isinstance(symbol, Terminal)]
                if len(words) == len(rhs_list[0]):
                    keys[name] = Terminal("".join(words))
        named_rules = (rule for rule in grammar.rules if rule.lhs not in keys)
        productions.append(
            [(lhs, *[keys.get(symbol, symbol) for symbol in rhs]) for lhs, rhs, _ in named_rules]
        )
    return [list(items) for items in productions]


def _has_expected_weights(document: Document, expected: Grammar) -> bool:
    """Compare the total weight of each production, up to rounding."""
    actual_weights = _sum_weights(document.grammar.rules)
    expected_weights = _sum_weights(expected.rules)
    if document.semantics.has_relative_weights:
        # A rule without a weight is written with a default one, which changes every share.
        skipped_names = {rule.lhs for rule in expected.rules if rule.weight is None}
        actual_weights = _compute_shares(actual_weights, skipped_names)
        expected_weights = _compute_shares(expected_weights, skipped_names)
    return actual_weights.keys() == expected_weights.keys() and all(
        actual_weights[production] == weight
        or abs(actual_weights[production] - weight) <= weight * _ROUNDING_TOLERANCE
        for production, weight in expected_weights.items()
    )


def _get_production(rule: Rule) -> _Production:
    return rule.lhs, rule.rhs


def _sum_weights(rules: Iterable[Rule]) -> dict[_Production, Fraction]:
    totals: dict[_Production, Fraction] = {}
    for lhs, rhs, weight in rules:
        if weight is not None:
            totals[lhs, rhs] = totals[lhs, rhs] + weight if (lhs, rhs) in totals else weight
    return totals


def _compute_shares(
    weights: dict[_Production, Fraction], skipped_names: set[str]
) -> dict[_Production, Fraction]:
    totals = defaultdict[str, Fraction](Fraction)
    for (lhs, _), weight in weights.items():
        totals[lhs] += weight
    return {
        (lhs, rhs): weight / (totals[lhs] or 1)
        for (lhs, rhs), weight in weights.items()
        if lhs not in skipped_names
    }
