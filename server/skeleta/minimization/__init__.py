"""Smaller grammars with the same skeletons and probabilities, with proof.

The stages are:

1. `scope` separates the rules that may change from the fixed ones.
2. `passes` propose transformations, in the order that `pipeline` defines.
3. `bounds` prove how many nonterminals are required.
4. `verification` checks each transformation before it is applied.
5. `steps` makes the changes selectable, and names the nonterminals that gain skeletons.
6. `source` turns the result into edits and messages. Only this stage depends on `skeleta.syntax`.

`findings` selects the changes that are worth a diagnostic.
"""

from skeleta.minimization.changes import StepKind
from skeleta.minimization.findings import CopyFinding, Finding, SubsumptionFinding
from skeleta.minimization.passes.catalog import Level
from skeleta.minimization.result import (
    AnySuggestion,
    MinimizationOptions,
    MinimizationStep,
    Suggestion,
)
from skeleta.minimization.scope import find_unused_rules
from skeleta.minimization.similarity.nearest_nonterminal import (
    SimilarNonterminal,
    find_similar_nonterminal,
)
from skeleta.minimization.source.driver import (
    adapt_options_for_export,
    complete_suggestion,
    export_suggestion,
    find_suggestion,
    iter_suggestions,
)
from skeleta.minimization.source.fixes import (
    compute_edits_without_unused_rules,
    compute_finding_edits,
)
from skeleta.minimization.source.messages import StepFormatter, format_lost_names
from skeleta.minimization.source.selection import ChosenNames, select_steps

__all__ = [
    "AnySuggestion",
    "ChosenNames",
    "CopyFinding",
    "Finding",
    "Level",
    "MinimizationOptions",
    "MinimizationStep",
    "SimilarNonterminal",
    "StepFormatter",
    "StepKind",
    "SubsumptionFinding",
    "Suggestion",
    "adapt_options_for_export",
    "complete_suggestion",
    "compute_edits_without_unused_rules",
    "compute_finding_edits",
    "export_suggestion",
    "find_similar_nonterminal",
    "find_suggestion",
    "find_unused_rules",
    "format_lost_names",
    "iter_suggestions",
    "select_steps",
]
