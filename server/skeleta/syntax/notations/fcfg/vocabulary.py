"""The features and values that a grammar uses, for completion and diagnostics."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain

from skeleta.syntax.notations.fcfg.statements import ParsedStatement


class FeatureVocabulary:
    """Counts of the uses in `statements`.

    Attributes:
        features: Each feature, at any depth.
        atoms_by_feature: The atoms of each feature.
        features_by_parent: The features directly inside a category or a feature, by its name.
        defined_features: For each category name, the features of its left-hand sides.
        tested_features: The same for right-hand sides and the start declaration.
    """

    def __init__(self, statements: Iterable[ParsedStatement]) -> None:
        self.features = Counter[str]()
        self.atoms_by_feature = defaultdict[str, Counter[str]](Counter)
        self.features_by_parent = defaultdict[str, Counter[str]](Counter)
        self.defined_features = defaultdict[str, set[str]](set)
        self.tested_features = defaultdict[str, set[str]](set)
        uses = Counter(chain.from_iterable(statement.feature_uses for statement in statements))
        for (parent, feature, atom, is_nested, is_lhs), use_count in uses.items():
            self.features[feature] += use_count
            self.features_by_parent[parent][feature] += use_count
            if atom:
                self.atoms_by_feature[feature][atom] += use_count
            if not is_nested:
                (self.defined_features if is_lhs else self.tested_features)[parent].add(feature)
