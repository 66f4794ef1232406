"""Find and merge duplicate rules: rules with the same `lhs` and `rhs`, whatever their weights."""

from collections.abc import Mapping, Sequence

from skeleta.grammar.cache import cache_per_grammar, cache_per_nonterminal
from skeleta.grammar.model import Grammar, Rule, group_duplicate_rules

_group_duplicates_by_lhs = cache_per_nonterminal(group_duplicate_rules)


@cache_per_grammar
def find_duplicate_groups(grammar: Grammar) -> Mapping[int, Sequence[int]]:
    """Map the first index of each duplicated rule to all its indices, including the first.

    Keys and indices are in ascending order. After an edit, only changed nonterminals are scanned.
    """
    groups = []
    for name, offset_groups in _group_duplicates_by_lhs(grammar).items():
        for offsets in offset_groups:
            rule_indices = grammar.rule_indices_by_lhs[name]
            groups.append([rule_indices[offset] for offset in offsets])
    return {group[0]: group for group in sorted(groups)}


def find_equal_rules(grammar: Grammar, rule_index: int) -> list[int]:
    """Return the indices of the rule at `rule_index` and of its duplicates, in ascending order."""
    lhs, rhs, _ = grammar.rules[rule_index]
    return [index for index in grammar.rule_indices_by_lhs[lhs] if grammar.rules[index].rhs == rhs]


def merge_duplicate_rules(grammar: Grammar) -> Grammar:
    """Replace each group of duplicates by its first rule, with the total weight of the group.

    Returns:
        `grammar` itself if it has no duplicates. Otherwise the result has weights only if
        `grammar.is_weighted`.
    """
    weights = grammar.distinct_rule_weights
    if len(weights) == len(grammar.rules):
        return grammar
    rules = []
    for index, weight in weights.items():
        rule = grammar.rules[index]
        rules.append(rule if rule.weight is weight else Rule(rule.lhs, rule.rhs, weight))
    return Grammar(grammar.start, tuple(rules))
