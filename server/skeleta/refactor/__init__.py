"""Refactorings. Each builds a `GrammarEdit`, and its title states what it preserves."""
