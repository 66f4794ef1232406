"""Syntax errors with their causes and fixes, and warnings about readings that are guesses."""
