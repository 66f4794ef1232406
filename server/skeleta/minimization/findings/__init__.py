"""The part of a minimization that an author wants to hear about.

`copies` and `subsumed_rules` work on the source grammar, so each finding is valid without any other
change. `role_names` and `name_evidence` recognize the definitions that are equal by design, and
`copy_conflicts` the copies that harm an LALR(1) parser.
"""

from skeleta.minimization.findings.copies import CopyFinding, find_copies
from skeleta.minimization.findings.subsumed_rules import SubsumptionFinding, find_subsumed_rules

type Finding = CopyFinding | SubsumptionFinding

__all__ = ["CopyFinding", "Finding", "SubsumptionFinding", "find_copies", "find_subsumed_rules"]
