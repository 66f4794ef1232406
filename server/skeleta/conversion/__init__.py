"""Conversion of a grammar file to a form that NLTK loads."""
