"""Stage 5, steps: the changes of a history as units that an author can select and name.

`dependencies` orders them, `replay` applies a subset, `deltas` lists the rules of each, `growth`
finds the nonterminals that gain skeletons, and `naming` and `name_generation` rename those.
"""
