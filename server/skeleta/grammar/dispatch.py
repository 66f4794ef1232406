"""The test with which an algorithm selects its variant for feature grammars."""

from typing import TypeIs

from skeleta.grammar.model import Grammar
lazy from skeleta.grammar.features import FeatureGrammar


def is_feature_grammar(grammar: Grammar) -> TypeIs[FeatureGrammar]:
    """Return whether `grammar` is a `FeatureGrammar`, without importing that class."""
    return grammar.has_features
