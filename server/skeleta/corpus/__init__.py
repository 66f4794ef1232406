"""Readers for the data files that accompany a grammar: sentence files and treebanks."""
