"""Unification grammars, with the semantics of NLTK's `FeatureChartParser`.

`graph` unifies feature structures. `automaton` memoizes the application of rules to categories.
`chart` runs the automaton over a sentence, and `instantiation` over all sentences by length. Both
build a packed `forest`. `clashes` explains a rejection.
"""
