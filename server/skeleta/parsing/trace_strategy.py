"""The search orders of `trace`, for modules that offer the choice without running a trace."""

from enum import StrEnum


class TraceStrategy(StrEnum):
    TOP_DOWN = "top-down"
    BEST_FIRST = "best-first"
