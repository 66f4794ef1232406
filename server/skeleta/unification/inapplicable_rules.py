"""Find the rules whose right-hand side can never unify."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from skeleta.budget import UNLIMITED
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar, Symbol, cache_per_grammar
from skeleta.grammar.features import FALSE, SLASH_FEATURE, Category, FeatureGrammar
from skeleta.text.messages import format_source_text, format_symbol_list
from skeleta.unification.approximation import extend_within_limits
from skeleta.unification.automaton import FeatureAutomaton, Label
from skeleta.unification.builder import GraphBuilder
from skeleta.unification.formatting import format_feature
from skeleta.unification.graph import normalize_atom, thaw_graph, unify_structures
from skeleta.unification.instantiation import Instantiation
from skeleta.unification.projection import remove_passive_features

# This runs on each keystroke, so the instantiation is limited by size and not by time.
_MAX_INSTANTIATED_RULES = 1_000
_MAX_STEPS = 3_000
_MAX_ENTRIES = 150_000
_MAX_CLASHES = 100


class InapplicableRule(NamedTuple):
    """A rule that never gets past the symbol at `dot`, and the reason as a clause."""

    rule_index: int
    dot: int
    reason: str


@cache_per_grammar
def find_inapplicable_rules(grammar: Grammar) -> list[InapplicableRule]:
    """Return rules of the `FeatureGrammar` that no sequence of constituents matches.

    If the grammar can be instantiated quickly, the result has every such rule, except those with a
    nonterminal that derives nothing. Otherwise it has those that require an atom that no rule sets.
    """
    assert isinstance(grammar, FeatureGrammar)
    if len(grammar.rules) <= _MAX_INSTANTIATED_RULES and not grammar.undefined_nonterminals:
        try:
            projected = remove_passive_features(grammar)
            automaton = FeatureAutomaton(
                projected, range(len(grammar.rules)), max_entries=_MAX_ENTRIES
            )
            instantiation = Instantiation(automaton)
            extend_within_limits(instantiation, UNLIMITED, _MAX_STEPS)
        except LimitError, OutOfBudgetError:
            return list(_iter_rules_with_unset_atoms(grammar))
        if instantiation.is_complete:
            return list(_iter_incomplete_rules(projected, instantiation))
    return list(_iter_rules_with_unset_atoms(grammar))


def _iter_incomplete_rules(
    grammar: FeatureGrammar, instantiation: Instantiation
) -> Iterator[InapplicableRule]:
    dots = dict.fromkeys(range(len(grammar.rules)), 0)
    applied_indices = set[int]()
    labels_by_symbol = defaultdict[Symbol, dict[Label, None]](dict)
    for state in instantiation.states:
        for label, rule_indices in state.completions.items():
            labels_by_symbol[label.symbol][label] = None
            applied_indices.update(rule_indices)
        for item in state.items:
            dots[item.rule_index] = max(dots[item.rule_index], state.dot)
    for rule_index, dot in dots.items():
        if rule_index not in applied_indices:
            category = grammar.feature_rules[rule_index].rhs[dot]
            if isinstance(category, Category) and (labels := labels_by_symbol[category.name]):
                yield InapplicableRule(rule_index, dot, _explain_mismatch(category, list(labels)))


def _explain_mismatch(category: Category, labels: Sequence[Label]) -> str:
    requirement_lists = []
    for label in labels:
        expected = GraphBuilder().build_category(category)
        if not (clashes := unify_structures(expected, thaw_graph(label.graph), _MAX_CLASHES)):
            return f"no `{category.name}` agrees with the categories before it"
        requirement_lists.append([format_feature(item.feature, item.expected) for item in clashes])
    for requirement in requirement_lists[0]:
        if all(requirement in requirements for requirements in requirement_lists):
            if requirement == format_feature(SLASH_FEATURE, FALSE):
                return f"every `{category.name}` has a slash"
            return f"no `{category.name}` has {format_source_text(requirement)}"
    requirements = sorted({item for items in requirement_lists for item in items})
    return f"no `{category.name}` has {format_symbol_list(requirements)} together"


def _iter_rules_with_unset_atoms(grammar: FeatureGrammar) -> Iterator[InapplicableRule]:
    """Compare each required atom with the left-hand sides, if all of them have an atom there."""
    atoms_by_name: dict[str, dict[str, set[str]]] = {}
    for lhs, _ in grammar.feature_rules:
        pairs = lhs.structure.features
        atoms = {name: value for name, value in pairs if isinstance(value, str)}
        common_atoms = atoms_by_name.setdefault(lhs.name, {name: set() for name in atoms})
        for feature in common_atoms.keys() - atoms.keys():
            del common_atoms[feature]
        for feature, values in common_atoms.items():
            values.add(normalize_atom(atoms[feature]))
    for rule_index, rule in enumerate(grammar.feature_rules):
        for dot, category in enumerate(rule.rhs):
            if not isinstance(category, Category):
                continue
            common_atoms = atoms_by_name.get(category.name, {})
            for feature, value in category.structure.features:
                values = common_atoms.get(feature, set())
                if values and isinstance(value, str) and normalize_atom(value) not in values:
                    requirement = format_source_text(format_feature(feature, value))
                    reason = f"no `{category.name}` has {requirement}"
                    yield InapplicableRule(rule_index, dot, reason)
