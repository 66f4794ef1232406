"""The edit that merges nonterminals whose rules differ."""

from collections import defaultdict
from collections.abc import Container, Mapping

from skeleta.grammar import Grammar, Rhs, Rule
from skeleta.grammar.edit import GrammarEdit
from skeleta.grammar.model import sum_rule_weights
from skeleta.grammar.probability.weights import build_distribution
from skeleta.grammar.transform.rename import rename_rule


def build_merge_edit(
    grammar: Grammar, renames: Mapping[str, str], deleted_names: Container[str] = ()
) -> GrammarEdit:
    """Return the edit that applies `renames`, and retains one of each set of rules that coincide.

    The retained rule gets their total weight. The weights of a nonterminal that has rules from
    several names are scaled to sum to 1.

    Args:
        deleted_names: The renamed nonterminals whose rules are deleted instead of moved.
    """
    targets = set(renames.values())
    replacements: dict[int, list[Rule]] = {}
    indices_by_rule: defaultdict[str, defaultdict[Rhs, list[int]]]
    indices_by_rule = defaultdict(lambda: defaultdict(list))
    for index, rule in enumerate(grammar.rules):
        lhs, rhs, _ = rename_rule(rule, renames)
        if rule.lhs in deleted_names or (rhs == (lhs,) and lhs in targets):
            replacements[index] = []
        elif lhs in targets or not targets.isdisjoint(rhs):
            indices_by_rule[lhs][rhs].append(index)

    for lhs, groups in indices_by_rule.items():
        group_weights = [
            sum_rule_weights(grammar.rules[index] for index in indices)
            for indices in groups.values()
        ]
        old_names = {grammar.rules[index].lhs for indices in groups.values() for index in indices}
        if len(old_names) > 1:
            group_weights = build_distribution(group_weights)
        for (rhs, (first_index, *others)), weight in zip(
            groups.items(), group_weights, strict=True
        ):
            replacements |= {index: [] for index in others}
            if grammar.is_weighted and weight != grammar.rules[first_index].weight:
                replacements[first_index] = [Rule(lhs, rhs, weight)]
    return GrammarEdit(replace=replacements, rename=renames, updates_example_counts=True)
