"""Find the split categories whose members are interchangeable in every context.

Interchangeable means forward bisimilar, either in the grammar itself or after nonterminals with the
same rules are identified. Replacing a subtree of one member by a subtree of another then always
gives a skeleton of the grammar.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from skeleta.automata.relations.bisimulation import (
    compute_backward_bisimulation,
    compute_forward_bisimulation,
)
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Terminal
from skeleta.grammar.analysis.dependencies import index_alternatives, index_symbol_uses
from skeleta.grammar.analysis.terminal_style import is_programming_language
from skeleta.grammar.transform.rename import rename_symbols
from skeleta.lint.consistency.name_families import NameFamily


class UnenforcedFamily(NamedTuple):
    """A family whose members are interchangeable.

    Attributes:
        duplicate_partner: Another family that has the same rules for each value, if the members
            are interchangeable only for that reason.
    """

    family: NameFamily
    duplicate_partner: NameFamily | None


def find_unenforced_families(
    grammar: Grammar, families: Sequence[NameFamily], budget: Budget
) -> list[UnenforcedFamily]:
    """Return those of `families` that split a category without any effect on the skeletons.

    A family that is interchangeable only because its parents are is omitted.

    Args:
        grammar: An unweighted grammar without useless rules.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    repeated_values = _find_repeated_values(families)
    candidates = [
        family
        for family in families
        if grammar.start not in family.members.values()
        and not _names_constructs(grammar, family)
        and (_is_split_category(grammar, family) or frozenset(family.members) in repeated_values)
    ]
    if not candidates:
        return []
    context_classes, _ = compute_forward_bisimulation(grammar, [grammar.start], budget)
    rule_classes = compute_backward_bisimulation(grammar, budget)
    quotient_classes, _ = compute_forward_bisimulation(
        rename_symbols(grammar, rule_classes), [rule_classes[grammar.start]], budget
    )

    unenforced = []
    for family in candidates:
        budget.raise_if_expired()
        names = family.members.values()
        if len({context_classes[name] for name in names}) == 1:
            unenforced.append(UnenforcedFamily(family, None))
            continue
        representatives = {rule_classes[name] for name in names}
        has_same_contexts = len({quotient_classes[name] for name in representatives}) == 1
        if len(representatives) > 1 and has_same_contexts and family.feature:
            partner = _find_duplicate_partner(grammar, family, candidates, rule_classes)
            if partner:
                unenforced.append(UnenforcedFamily(family, partner))
    # Unknown values are a feature too if several categories fail to agree in them.
    repeated_values = _find_repeated_values(family for family, _ in unenforced)
    return _remove_overlapping_families(
        [
            entry
            for entry in _remove_dependent_families(grammar, unenforced)
            if _is_split_category(grammar, entry.family)
            or frozenset(entry.family.members) in repeated_values
        ]
    )


def _remove_overlapping_families(unenforced: Sequence[UnenforcedFamily]) -> list[UnenforcedFamily]:
    """Omit each family whose members all belong to larger or earlier ones."""
    reported_names: set[str] = set()
    retained = []
    for entry in sorted(unenforced, key=lambda entry: -len(entry.family.members)):
        if not reported_names.issuperset(entry.family.members.values()):
            reported_names.update(entry.family.members.values())
            retained.append(entry)
    return retained


def _find_repeated_values(families: Iterable[NameFamily]) -> set[frozenset[str]]:
    """Return the sets of values that two or more of `families` have. Numbering is no value."""
    counts = Counter(frozenset(family.members) for family in families)
    return {
        values
        for values, count in counts.items()
        if count > 1 and not all(map(str.isdigit, values))
    }


def _names_constructs(grammar: Grammar, family: NameFamily) -> bool:
    """Return whether the members are constructs, such as `border_width` and `border_color`.

    In a programming language they are, unless they differ in a feature, a letter or a number.
    """
    has_words = any(len(value) > 1 and not value.isdigit() for value in family.members)
    return family.feature is None and has_words and is_programming_language(grammar)


def _is_split_category(grammar: Grammar, family: NameFamily) -> bool:
    """Return whether the names of `family` are evidence that their author meant a distinction.

    Values of a grammatical feature are. Other names are often just the alternatives of one parent
    (`stmt_if`, `stmt_for`) or tokens (`OP_LE`, `OP_GE`). They count only if they are not tokens,
    and a longer rule has been written once for each of them.
    """
    names = list(family.members.values())
    if family.feature:
        return True
    alternatives = [rhs for name in names for rhs in index_alternatives(grammar)[name]]
    are_tokens = len(alternatives) == len(names) and all(
        len(rhs) == 1 and isinstance(rhs[0], Terminal) for rhs in alternatives
    )
    uses = index_symbol_uses(grammar).get(names[0], ())
    return not are_tokens and any(not grammar.rules[index].is_unit for index in uses)


def _find_duplicate_partner(
    grammar: Grammar,
    family: NameFamily,
    families: Sequence[NameFamily],
    rule_classes: Mapping[str, str],
) -> NameFamily | None:
    """Return a family of the same feature that occurs beside `family` and has only one class."""
    uses = index_symbol_uses(grammar)
    siblings = {
        symbol
        for name in family.members.values()
        for index in uses.get(name, ())
        for symbol in grammar.rules[index].rhs
    }
    for other in families:
        names = other.members.values()
        is_beside_family = other.feature == family.feature and siblings.issuperset(names)
        if is_beside_family and len({rule_classes[name] for name in names}) == 1:
            return other
    return None


def _remove_dependent_families(
    grammar: Grammar, unenforced: Sequence[UnenforcedFamily]
) -> list[UnenforcedFamily]:
    """Omit each family that its parents do tell apart, if those parents are reported themselves."""
    uses = index_symbol_uses(grammar)
    reported_names = {name for family, _ in unenforced for name in family.members.values()}

    def is_dependent(family: NameFamily) -> bool:
        names = family.members.values()
        parent_sets = [{grammar.rules[index].lhs for index in uses[name]} for name in names]
        distinguishing_parents = set.union(*parent_sets) - set.intersection(*parent_sets)
        return not reported_names.isdisjoint(distinguishing_parents.difference(names))

    return [entry for entry in unenforced if not is_dependent(entry.family)] or list(unenforced)
