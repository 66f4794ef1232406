"""Rules that the other rules derive. Deleting one preserves the sentences and removes trees."""

from skeleta.redundancy.detection import (
    ParseCountChange,
    RedundancyResult,
    RedundantRule,
    find_redundant_rules,
)

__all__ = ["ParseCountChange", "RedundancyResult", "RedundantRule", "find_redundant_rules"]
