"""The layer that notations with operators, groups or character classes share.

A notation parses its text into an `ast.SyntaxTree` and subclasses `printer.EbnfPrinter` and
`parsed_grammar.EbnfParsedGrammar`. `lowering` turns the tree into a plain context-free grammar with
helper nonterminals, and `source_map`, `editor` and `formatter` work on the tree.
"""
