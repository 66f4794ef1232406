"""Parsing with a `FeatureGrammar`: the results of `skeleta.unification` in this package's types."""
