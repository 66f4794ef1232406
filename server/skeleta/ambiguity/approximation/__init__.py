"""Proofs of unambiguity by regular approximation."""
