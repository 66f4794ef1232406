"""The incremental parser for NLTK's notation and its dialects.

`incremental.NltkParse` runs these stages, and repeats each only for the lines that an edit affects:

1. Scan (`rescan`): split the lines into statements, without regard to the rest of the file.
   `fast_path` handles simple rules on one line; `lexer` and `statement` handle the others.
2. Infer the dialect (`..dialect`): make the decisions that depend on the whole file.
3. Lower (`lowering`, `resolver`, `deviations`): turn each statement into rules or syntax errors.
4. Normalize (`relative_weights`): scale the weights of a `.gr` file to probabilities.
"""
