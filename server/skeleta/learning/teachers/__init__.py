"""Implementations of the `Teacher` protocol."""
