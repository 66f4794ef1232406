"""Operators in NLTK's notation: `(Adj)`, `[Adj]`, `Adj?`, `Adj*`, `Adj+`, `{A | B}` and groups.

Only a statement with a syntax error in the plain reading can have one, so no valid file changes its
meaning, and such a file pays nothing. `statements` parses those statements, `brackets` decides what
their brackets mean, and `parsed_grammar` presents the whole file through `skeleta.syntax.ebnf`.
"""
