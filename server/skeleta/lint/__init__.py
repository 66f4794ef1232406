"""Lint rules: the diagnostics of a document, with their fixes and documentation.

Fast rules run on every keystroke. Slow rules report the result of an `Analysis`, which searches
under a budget. The modules of those searches are imported when an analysis first runs.
"""

from skeleta.lint.analysis import Analysis, AnalysisOutput
from skeleta.lint.analysis_cache import load_cached_output
from skeleta.lint.consistency_analysis import CONSISTENCY_ANALYSIS
from skeleta.lint.examples import EXAMPLE_ANALYSIS
from skeleta.lint.fast_checks import run_fast_checks
from skeleta.lint.file_diagnostics import merge_file_diagnostics
from skeleta.lint.fix_all import compute_safe_fix_edits
from skeleta.lint.postprocess import filter_diagnostics, postprocess_diagnostics, sort_diagnostics
from skeleta.lint.registry import RULES, get_documentation_path, validate_codes
from skeleta.lint.rule import LintRule
from skeleta.lint.rules.ambiguous import AMBIGUITY_ANALYSIS
from skeleta.lint.rules.reducible import MINIMIZATION_ANALYSIS
from skeleta.lint.rules.redundant_rule import REDUNDANCY_ANALYSIS
from skeleta.lint.slow_checks import (
    CheckResult,
    UndecidedCheck,
    iter_analysis_outputs,
    run_all_checks,
    select_analyses,
)

__all__ = [
    "AMBIGUITY_ANALYSIS",
    "CONSISTENCY_ANALYSIS",
    "EXAMPLE_ANALYSIS",
    "MINIMIZATION_ANALYSIS",
    "REDUNDANCY_ANALYSIS",
    "RULES",
    "Analysis",
    "AnalysisOutput",
    "CheckResult",
    "LintRule",
    "UndecidedCheck",
    "compute_safe_fix_edits",
    "filter_diagnostics",
    "get_documentation_path",
    "iter_analysis_outputs",
    "load_cached_output",
    "merge_file_diagnostics",
    "postprocess_diagnostics",
    "run_all_checks",
    "run_fast_checks",
    "select_analyses",
    "sort_diagnostics",
    "validate_codes",
]
