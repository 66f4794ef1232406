"""Remove the features that never affect which sentences parse.

A feature such as `SEM` gives each phrase its own category. Without it, most grammars have finitely
many categories, so that they can be instantiated.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Set
from dataclasses import replace

from skeleta.grammar import Grammar, Terminal, cache_per_grammar
from skeleta.grammar.features import (
    SLASH_FEATURE,
    TYPE_FEATURE,
    Category,
    FeatureGrammar,
    FeatureRule,
    Reference,
    Structure,
    Value,
    Variable,
    iter_values,
    iter_variables,
)

_ORIGIN_FEATURE = "*origin*"


@cache_per_grammar
def find_passive_features(grammar: Grammar) -> frozenset[str]:
    """Return the top-level features of `grammar` whose values cannot make a unification fail.

    A right-hand side only reads a passive feature: into variables that it has nowhere else, and
    that the left-hand side uses only in passive features.
    """
    assert isinstance(grammar, FeatureGrammar)
    start_rule = FeatureRule(Category.from_name(""), (grammar.start_category,))
    rules = [start_rule, *grammar.feature_rules]
    features, active_features = set[str](), {TYPE_FEATURE, SLASH_FEATURE}
    destructured_features = set[str]()
    sources_by_feature = defaultdict[str, set[str]](set)
    for rule in rules:
        features.update(feature for feature, _ in rule.lhs.structure.features)
        for category in (rule.lhs, *rule.rhs_categories):
            if "->" in category.text and _has_reference(category):
                if category.structure.tag:  # A nested path leads to the top-level features.
                    return frozenset()
                active_features.update(feature for feature, _ in category.structure.features)
        tests = [pair for category in rule.rhs_categories for pair in category.structure.features]
        use_counts = Counter(name for _, value in tests for name in iter_variables(value))
        reader_by_variable: dict[str, str] = {}
        for feature, value in tests:
            names = _list_pattern_variables(value)
            if names is None or any(use_counts[name] > 1 for name in names):
                active_features.add(feature)
            elif isinstance(value, Structure):
                destructured_features.add(feature)
            reader_by_variable |= dict.fromkeys(names or (), feature)
        for feature, value in rule.lhs.structure.features if reader_by_variable else ():
            names = [name for name in iter_variables(value) if name in reader_by_variable]
            sources_by_feature[feature].update(reader_by_variable[name] for name in names)
    queue = [*active_features, *_iter_unsafely_destructured(grammar, destructured_features)]
    for feature in queue:
        queue += sources_by_feature.pop(feature, ())
    return frozenset(features.difference(queue))


def _has_reference(category: Category) -> bool:
    return any(isinstance(value, Reference) for value in iter_values(category.structure))


def _list_pattern_variables(value: Value) -> list[str] | None:
    """Return the variables of `value`, if it is a variable or a structure of variables."""
    values = [child for _, child in value.features] if isinstance(value, Structure) else [value]
    names = [child.name for child in values if isinstance(child, Variable)]
    return names if len(names) == len(values) else None


def _iter_unsafely_destructured(grammar: FeatureGrammar, features: Set[str]) -> Iterator[str]:
    """Yield those of `features` to which a rule may give a value other than a plain structure."""
    for rule in grammar.feature_rules if features else ():
        for pair in rule.lhs.structure.features:
            feature, value = pair
            if isinstance(value, Structure):
                is_safe = all(name != SLASH_FEATURE for name, _ in value.features)
            else:
                is_safe = any(pair in item.structure.features for item in rule.rhs_categories)
            if feature in features and not is_safe:
                yield feature


@cache_per_grammar
def _project_rules(grammar: Grammar, preserves_ambiguity: bool) -> FeatureGrammar | None:
    assert isinstance(grammar, FeatureGrammar)
    if not (passive_features := find_passive_features(grammar)):
        return None

    def project_category(category: Category, origin: str | None = None) -> Category:
        features = category.structure.features
        active = tuple(pair for pair in features if pair[0] not in passive_features)
        if origin and len(active) < len(features):
            active += ((_ORIGIN_FEATURE, origin),)
        return replace(category, structure=replace(category.structure, features=active))

    rules = tuple(
        FeatureRule(
            project_category(lhs, str(index) if preserves_ambiguity else None),
            tuple(item if isinstance(item, Terminal) else project_category(item) for item in rhs),
        )
        for index, (lhs, rhs) in enumerate(grammar.feature_rules)
    )
    start_category = project_category(grammar.start_category)
    return replace(grammar, feature_rules=rules, start_category=start_category)


def remove_passive_features(
    grammar: FeatureGrammar, *, preserves_ambiguity: bool = False
) -> FeatureGrammar:
    """Return a grammar with the same sentences and rule indices, and no passive feature.

    Args:
        grammar: The grammar to project.
        preserves_ambiguity: Whether to mark each rule that loses a feature with its index. Distinct
            trees then stay distinct, and equal trees may become distinct.
    """
    return _project_rules(grammar, preserves_ambiguity) or grammar
