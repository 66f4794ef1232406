"""Find the rules that are equal, apart from the order of features and the names of variables."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar.features import FeatureGrammar, FeatureRule
from skeleta.grammar.model import group_duplicate_rules
from skeleta.unification.builder import GraphBuilder
from skeleta.unification.graph import freeze_graph


def find_duplicate_feature_rules(grammar: FeatureGrammar) -> Mapping[int, Sequence[int]]:
    """Return the indices of each group of two or more equal rules, by the first of them."""
    groups: list[list[int]] = []
    for backbone_group in group_duplicate_rules(grammar.rules):
        # Comparing the atoms first spares most rules the construction of their graphs.
        indices_by_atoms = defaultdict[object, list[int]](list)
        for index in backbone_group:
            indices_by_atoms[_collect_atoms(grammar.feature_rules[index])].append(index)
        indices_by_graph = defaultdict[object, list[int]](list)
        for indices in indices_by_atoms.values():
            for index in indices if len(indices) > 1 else ():
                indices_by_graph[_compute_key(grammar.feature_rules[index])].append(index)
        groups += [indices for indices in indices_by_graph.values() if len(indices) > 1]
    return {group[0]: group for group in sorted(groups)}


def _collect_atoms(rule: FeatureRule) -> object:
    return tuple(
        frozenset([pair for pair in category.structure.features if isinstance(pair[1], str)])
        for category in (rule.lhs, *rule.rhs_categories)
    )


def _compute_key(rule: FeatureRule) -> object:
    """Return the graph of `rule`, or the rule as it is written if that cannot be built."""
    try:
        return freeze_graph(GraphBuilder().build_rule(rule))
    except LimitError, OutOfBudgetError:
        return rule
