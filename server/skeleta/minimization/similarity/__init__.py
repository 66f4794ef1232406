"""Why two similar nonterminals cannot be merged, for the hover on a nonterminal."""
