"""Structural properties of a grammar: nullable, productive and reachable symbols, and others."""
