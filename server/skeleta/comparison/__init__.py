"""Comparison of the skeletons, sentences and probabilities of two grammars."""

from skeleta.comparison.driver import compare_grammars
from skeleta.comparison.result import (
    Comparison,
    ComparisonVerdict,
    DifferenceWitness,
    ExclusiveTree,
)

__all__ = [
    "Comparison",
    "ComparisonVerdict",
    "DifferenceWitness",
    "ExclusiveTree",
    "compare_grammars",
]
