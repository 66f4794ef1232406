"""Generate the sentences of a grammar: all of them by length, or random samples."""
