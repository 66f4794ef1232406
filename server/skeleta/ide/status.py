"""The status of a grammar's analyses, for the status bar and the code lenses."""

from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from skeleta.ambiguity import AmbiguityResult, AmbiguityVerdict
from skeleta.grammar import Grammar
from skeleta.minimization import AnySuggestion
from skeleta.syntax import Document
from skeleta.text.messages import format_count
from skeleta.text.span import Span


class StatusKind(StrEnum):
    """The state of a grammar. Where several apply, the first in this order is reported."""

    ERRORS = "errors"
    WORKING = "working"
    REDUCIBLE = "reducible"
    AMBIGUOUS = "ambiguous"
    OUT_OF_BUDGET = "out-of-budget"
    EDITED = "edited"
    REDUCED = "reduced"
    MINIMAL = "minimal"


_LABELS = {
    StatusKind.ERRORS: "Syntax errors",
    StatusKind.WORKING: "Working",
    StatusKind.REDUCIBLE: "Reducible",
    StatusKind.AMBIGUOUS: "Ambiguous",
    StatusKind.OUT_OF_BUDGET: "Out of budget",
    StatusKind.EDITED: "Not analyzed",
    StatusKind.REDUCED: "Reduced",
    StatusKind.MINIMAL: "Minimal",
}


class AnalysisSummary(NamedTuple):
    """The results so far for one document.

    Attributes:
        is_running: Whether a search for a smaller grammar, ambiguity or redundancy is running.
        failures: The reason why each analysis stopped without a result, by analysis name.
    """

    document: Document
    suggestion: AnySuggestion | None
    ambiguity: AmbiguityResult | None
    is_running: bool
    failures: Mapping[str, str]


class FileStatus(NamedTuple):
    """`label` is the state in one or two words, and `detail` lists every result."""

    kind: StatusKind
    label: str
    detail: str


class CodeLens(NamedTuple):
    span: Span
    title: str
    opens_suggestion: bool


class _StatusItem(NamedTuple):
    text: str
    has_suggestion: bool = False


def compute_file_status(summaries: Sequence[AnalysisSummary]) -> FileStatus:
    """Return the status of a file, given the summary of each of its documents."""
    kinds = {_classify_summary(summary) for summary in summaries}
    kind = next((kind for kind in StatusKind if kind in kinds), StatusKind.EDITED)
    details = []
    for summary in summaries:
        prefix = f"{summary.document.key}: " if len(summaries) > 1 else ""
        details += [prefix + item.text for item in _list_status_items(summary)]
    label = _LABELS[kind]
    if kind is StatusKind.EDITED and summaries and all(map(_is_checked_feature_grammar, summaries)):
        label = "Checked"
    return FileStatus(kind, label, "; ".join(details) or "Save to analyze")


def compute_code_lenses(summary: AnalysisSummary) -> list[CodeLens]:
    """Return the lenses for the first rule of the start symbol: the size, then each result."""
    grammar = summary.document.grammar
    rule_indices = grammar.rule_indices_by_lhs.get(grammar.start)
    if not rule_indices:
        return []
    span = summary.document.get_rule_origin(rule_indices[0]).lhs
    size_item = _StatusItem(f"{format_grammar_size(grammar)}, {grammar.skeletal_alphabet}")
    items = [size_item, *_list_status_items(summary)]
    return [CodeLens(span, item.text, item.has_suggestion) for item in items]


def format_grammar_size(grammar: Grammar) -> str:
    """Return a text such as "6 nonterminals, 16 rules"."""
    size = grammar.size
    return f"{format_count(size.nonterminals, 'nonterminal')}, {format_count(size.rules, 'rule')}"


def _classify_summary(summary: AnalysisSummary) -> StatusKind:
    suggestion, ambiguity = summary.suggestion, summary.ambiguity
    if summary.document.errors:
        return StatusKind.ERRORS
    if summary.is_running:
        return StatusKind.WORKING
    if suggestion and suggestion.has_edits:
        return StatusKind.REDUCIBLE
    if ambiguity and ambiguity.verdict is AmbiguityVerdict.AMBIGUOUS:
        return StatusKind.AMBIGUOUS
    if _is_unfinished(summary):
        return StatusKind.OUT_OF_BUDGET
    if suggestion is None:
        return StatusKind.EDITED
    return StatusKind.MINIMAL if suggestion.minimal else StatusKind.REDUCED


def _is_checked_feature_grammar(summary: AnalysisSummary) -> bool:
    """A feature grammar is not minimized, so its analysis ends with the ambiguity search."""
    return summary.document.grammar.has_features and summary.ambiguity is not None


def _is_unfinished(summary: AnalysisSummary) -> bool:
    """Return whether an analysis failed or reached its budget."""
    suggestion, ambiguity = summary.suggestion, summary.ambiguity
    if summary.failures:
        return True
    if suggestion and _is_minimization_unfinished(suggestion):
        return True
    # A `reason` is a defect of the grammar, such as an undefined symbol, and not a timeout.
    return bool(
        ambiguity and ambiguity.verdict is AmbiguityVerdict.UNDECIDED and not ambiguity.reason
    )


def _is_minimization_unfinished(suggestion: AnySuggestion) -> bool:
    return not suggestion.minimal and (suggestion.is_timed_out or not suggestion.learner.finished)


def _list_status_items(summary: AnalysisSummary) -> list[_StatusItem]:
    if errors := summary.document.errors:
        return [_StatusItem(f"not analyzed: {format_count(len(errors), 'syntax error')}")]
    items = []
    if summary.suggestion:
        items.append(_StatusItem(summary.suggestion.summary, summary.suggestion.has_edits))
    if summary.ambiguity:
        items.append(_StatusItem(summary.ambiguity.summary))
    for name, reason in summary.failures.items():
        items.append(_StatusItem(f"{name} stopped: {reason}"))
    if summary.is_running:
        items.append(_StatusItem("working…"))
    return items
