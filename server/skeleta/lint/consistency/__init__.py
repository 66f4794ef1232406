"""Find nonterminals that the author probably meant to keep apart, or to keep equal.

`distinctions` finds split categories whose members are interchangeable, with the names from
`name_families`. `agreement` repairs one, and `substitution` shows it with two sentences.
`near_duplicates` finds copies that lack a rule, and `intent` those that do so on purpose. `merging`
builds the merge for both.
"""
