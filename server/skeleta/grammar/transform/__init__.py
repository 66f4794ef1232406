"""Transformations that build a new grammar from a grammar. The input is never modified."""
