"""Encode a grammar as flat arrays for the kernels, in time and space linear in its size."""
