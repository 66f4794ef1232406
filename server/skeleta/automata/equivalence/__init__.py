"""Decide whether two grammars have the same skeletons, and the same weight for each."""
