"""The readable report: each diagnostic with its source line, then a summary."""

import os
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from textwrap import indent
from typing import NamedTuple

lazy from rich.cells import cell_len

from skeleta.cli.inputs import InputError
from skeleta.cli.output.diagnostics import CheckedFile, convert_to_one_based
from skeleta.cli.output.streams import print_lines
from skeleta.diagnostics import Diagnostic, Severity
from skeleta.lint.rule import MAX_UNSUMMARIZED_DIAGNOSTICS
from skeleta.render.control_characters import escape_control_characters
from skeleta.text.messages import ELLIPSIS, format_count, format_line_numbers, format_list
from skeleta.text.span import Span
lazy from skeleta.render import render_text_tree

_ANSI_COLORS = {Severity.ERROR: 31, Severity.WARNING: 33, Severity.INFORMATION: 34}
_SEVERITY_NOUNS = {
    Severity.ERROR: "error",
    Severity.WARNING: "warning",
    Severity.INFORMATION: "note",
}
_MAX_EXCERPT_WIDTH = 90
_MAX_RELATED_LOCATIONS = 3
_MAX_SUMMARIZED_LINES = 12


def print_report(results: Iterable[CheckedFile | InputError]) -> None:
    """Print each file's diagnostics as soon as it is checked, and a summary at the end."""
    severity_counts: Counter[Severity] = Counter()
    file_count = error_count = 0
    has_safe_fix = False
    undecided_lines = []
    for result in results:
        if isinstance(result, InputError):
            error_count += 1
            continue
        file_count += 1
        diagnostics = list(_skip_repeated_hints(result.diagnostics))
        _print_diagnostics(result, diagnostics)
        severity_counts.update(diagnostic.severity for diagnostic in diagnostics)
        has_safe_fix |= any(fix.safe for diagnostic in diagnostics for fix in diagnostic.fixes)
        if result.undecided:
            undecided_lines.append(result.format_undecided())

    findings = format_list(
        format_count(severity_counts[severity], noun)
        for severity, noun in _SEVERITY_NOUNS.items()
        if severity_counts[severity]
    )
    if not findings:
        findings = "no findings so far" if undecided_lines or error_count else "nothing to report"
    summary = f"Checked {format_count(file_count, 'file')}: {findings}."
    if error_count:
        summary += f" {format_count(error_count, 'input')} could not be processed."
    if has_safe_fix:
        summary += " `--fix` applies the safe fixes."
    print_lines([summary, *undecided_lines])


def _skip_repeated_hints(diagnostics: Iterable[Diagnostic]) -> Iterator[Diagnostic]:
    """Yield only the first copy of a hint that is attached to several rules and links them."""
    seen_messages = set()
    for diagnostic in diagnostics:
        if diagnostic.message not in seen_messages:
            yield diagnostic
        if diagnostic.related and diagnostic.severity is Severity.INFORMATION:
            seen_messages.add(diagnostic.message)


def _print_diagnostics(file: CheckedFile, diagnostics: Sequence[Diagnostic]) -> None:
    """Print `diagnostics`. Of a frequent warning or note, only the first is printed in full.

    Trees fill a screen, so only the first error or warning that has trees shows them.
    """
    groups: defaultdict[tuple[str, Severity], list[Diagnostic]] = defaultdict(list)
    for diagnostic in diagnostics:
        groups[diagnostic.code, diagnostic.severity].append(diagnostic)
    has_drawn_trees = False
    for diagnostic in diagnostics:
        group = groups[diagnostic.code, diagnostic.severity]
        is_frequent = len(group) > MAX_UNSUMMARIZED_DIAGNOSTICS
        is_summarized = is_frequent and diagnostic.severity is not Severity.ERROR
        if is_summarized and diagnostic is not group[0]:
            continue
        draws_trees = not has_drawn_trees and diagnostic.severity is not Severity.INFORMATION
        has_drawn_trees |= draws_trees and bool(diagnostic.trees)
        summary = _summarize_diagnostics(group[1:]) if is_summarized else None
        lines = _iter_diagnostic_lines(file, diagnostic, draws_trees, summary)
        print(*lines, sep="\n", end="\n\n")


def _summarize_diagnostics(diagnostics: Sequence[Diagnostic]) -> str:
    line_numbers = (diagnostic.span.line + 1 for diagnostic in diagnostics)
    locations = format_line_numbers(line_numbers, _MAX_SUMMARIZED_LINES)
    return f"{len(diagnostics):,} more of this kind, on {locations}. `--format json` lists them."


def _iter_diagnostic_lines(
    file: CheckedFile, diagnostic: Diagnostic, draws_trees: bool, summary: str | None
) -> Iterator[str]:
    span, severity = convert_to_one_based(diagnostic.span), diagnostic.severity
    location = f"{escape_control_characters(file.path)}:{span.line}:{span.column}"
    label = _apply_color(f"{severity}[{diagnostic.code}]", severity)
    yield f"{location}: {label}: {escape_control_characters(diagnostic.message)}"

    gutter = " " * (len(str(span.line)) + 2)
    excerpt = _build_excerpt(file.lines[diagnostic.span.line], diagnostic.span)
    yield f" {span.line} | {''.join(excerpt)}".rstrip()
    carets = _apply_color("^" * max(1, cell_len(excerpt.highlighted)), severity)
    yield f"{gutter}| {' ' * cell_len(excerpt.prefix)}{carets}"

    notes = list(diagnostic.notes)
    for related in diagnostic.related[:_MAX_RELATED_LOCATIONS]:
        notes.append(f"line {related.span.line + 1}: {related.message}")
    for fix in diagnostic.fixes[:1]:
        notes.append(f"{'safe fix' if fix.safe else 'fix'}: {fix.title}")
    if summary:
        notes.append(summary)
    for note in dict.fromkeys(notes):
        yield f"{gutter}= {escape_control_characters(note)}"
    for caption, tree in diagnostic.trees if draws_trees else ():
        yield f"{gutter}= {escape_control_characters(caption)}"
        diagram = render_text_tree(tree, max_width=_MAX_EXCERPT_WIDTH, elides_unit_chains=True)
        yield indent(diagram, f"{gutter}  ")


class _Excerpt(NamedTuple):
    """A source line, split at the ends of a span."""

    prefix: str
    highlighted: str
    suffix: str


def _build_excerpt(line: str, span: Span) -> _Excerpt:
    """Split `line` at `span`, and truncate it to a window around `span` if it is long."""
    highlight_end = span.end_column if span.end_line == span.line else len(line)
    highlight_end = min(highlight_end, span.column + _MAX_EXCERPT_WIDTH)
    window_start = max(
        0, min(span.column - _MAX_EXCERPT_WIDTH // 3, len(line) - _MAX_EXCERPT_WIDTH)
    )
    window_end = max(highlight_end, window_start + _MAX_EXCERPT_WIDTH)
    parts = (
        (ELLIPSIS if window_start else "") + line[window_start : span.column],
        line[span.column : highlight_end],
        line[highlight_end:window_end] + (ELLIPSIS if window_end < len(line) else ""),
    )
    return _Excerpt(*(escape_control_characters(part.replace("\t", "    ")) for part in parts))


def _apply_color(text: str, severity: Severity) -> str:
    if os.environ.get("NO_COLOR") or not sys.stdout.isatty():
        return text
    return f"\x1b[1;{_ANSI_COLORS[severity]}m{text}\x1b[0m"
