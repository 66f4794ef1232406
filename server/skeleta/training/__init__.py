"""Estimation of rule probabilities from trees or sentences, and induction of grammars."""
