"""The LALR(1) and LL(1) conflicts of a grammar, each with an example input."""

from skeleta.conflicts.driver import find_conflicts
from skeleta.conflicts.lalr import find_lalr_conflicts
from skeleta.conflicts.result import (
    ConflictAction,
    ConflictKind,
    ConflictReport,
    ConflictRule,
    ParserConflict,
)

__all__ = [
    "ConflictAction",
    "ConflictKind",
    "ConflictReport",
    "ConflictRule",
    "ParserConflict",
    "find_conflicts",
    "find_lalr_conflicts",
]
