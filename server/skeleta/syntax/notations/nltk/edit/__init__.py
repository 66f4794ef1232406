"""Changing the rules of a file in its own style."""
