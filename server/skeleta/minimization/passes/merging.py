"""Construction of the transformations that merge nonterminals."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from fractions import Fraction

from skeleta.grammar import Grammar, Rule
from skeleta.grammar.transform.duplicates import merge_duplicate_rules
from skeleta.grammar.transform.rename import rename_symbols
from skeleta.minimization.changes import Merge, collect_renames
from skeleta.minimization.state import MinimizationState, Transformation
from skeleta.minimization.verification.certificates import Certificate


def list_merge_groups(state: MinimizationState, classes: Mapping[str, Hashable]) -> list[list[str]]:
    """Return each set of two or more names with equal values in `classes`, sorted by name rank."""
    members_by_class: defaultdict[Hashable, list[str]] = defaultdict(list)
    for name, class_key in classes.items():
        members_by_class[class_key].append(name)
    return [
        sorted(members, key=state.get_name_rank)
        for members in members_by_class.values()
        if len(members) > 1
    ]


def apply_merges(grammar: Grammar, merges: Sequence[Merge]) -> Grammar:
    """Return `grammar` after `merges`, whether or not they preserve its skeletons."""
    renames = collect_renames(merges)
    coefficients = {name: value for merge in merges for name, value in merge.coefficients.items()}
    rules = [rule for rule in grammar.rules if rule.lhs in coefficients or rule.lhs not in renames]
    if grammar.is_weighted:
        rules = [
            Rule(lhs, rhs, coefficients.get(lhs, 1) * (weight or Fraction()))
            for lhs, rhs, weight in rules
        ]
    return merge_duplicate_rules(rename_symbols(Grammar(grammar.start, tuple(rules)), renames))


def propose_merges(
    grammar: Grammar, merges: Sequence[Merge], certificate: Certificate
) -> list[Transformation]:
    """Return the one transformation that makes all `merges`, if there are any.

    There is none if it would introduce a weight above 1. Rounded weights can sum to such a value,
    and it is not a probability.
    """
    if not merges:
        return []
    merged_grammar = apply_merges(grammar, merges)
    if _has_weight_above_one(merged_grammar) and not _has_weight_above_one(grammar):
        return []
    return [Transformation(merged_grammar, tuple(merges), certificate)]


def _has_weight_above_one(grammar: Grammar) -> bool:
    return grammar.is_weighted and any((rule.weight or 0) > 1 for rule in grammar.rules)
