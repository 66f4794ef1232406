"""Queries on the packed parse forest of a sentence: counts, k-best trees and choice points."""
