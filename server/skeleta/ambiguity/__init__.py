"""Ambiguity detection. The result is a witness, a proof, or a length that has no witness."""

from skeleta.ambiguity.attribution import CauseGroup, group_causes_by_rule
from skeleta.ambiguity.classification import format_tokens
from skeleta.ambiguity.portfolio import decide_ambiguity, iter_ambiguity_results
from skeleta.ambiguity.readable import improve_witnesses
from skeleta.ambiguity.result import (
    AmbiguityCause,
    AmbiguityKind,
    AmbiguityResult,
    AmbiguityVerdict,
    ReadableWitness,
)
from skeleta.ambiguity.rule_difference import find_differing_rules

__all__ = [
    "AmbiguityCause",
    "AmbiguityKind",
    "AmbiguityResult",
    "AmbiguityVerdict",
    "CauseGroup",
    "ReadableWitness",
    "decide_ambiguity",
    "find_differing_rules",
    "format_tokens",
    "group_causes_by_rule",
    "improve_witnesses",
    "iter_ambiguity_results",
]
