"""Test suites of sentences: the rules that they cover, and the grading of many grammars."""
