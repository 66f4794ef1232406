"""Positions, edits, diffs and message formatting. This package is independent of grammars."""
