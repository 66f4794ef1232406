"""Helpers that compute diagnostics, describe them for snapshots, and apply their fixes."""

import pickle
import re

from skeleta import lint
from skeleta.budget import UNLIMITED
from skeleta.editing import apply_fix
from skeleta.lint.rule import SlowCheck
from skeleta.syntax import Document, read
from skeleta.text.edit import apply_edits


def get_documented_grammar(code, heading):
    """Return the text of the first grammar under `heading` in the documentation of `code`."""
    _, section = lint.RULES[code].documentation.split(f"## {heading}\n")
    return re.search(r"```\w+\n(.*?)```", section, re.DOTALL)[1]


def load_document(source):
    """Return `source` if it is a document, and otherwise the document of that NLTK text."""
    return source if isinstance(source, Document) else read(source)


def compute_diagnostics(source, code=None):
    """Return the diagnostics of `code`, or of all fast rules, after pickling as a worker does."""
    document = load_document(source)
    check = lint.RULES[code].check if code else None
    if isinstance(check, SlowCheck):
        *_, output = lint.iter_analysis_outputs(check.analysis, document, UNLIMITED)
        diagnostics = output.diagnostics
    else:
        diagnostics = lint.run_fast_checks(document)
    selected = [diagnostic for diagnostic in diagnostics if code in (None, diagnostic.code)]
    return pickle.loads(pickle.dumps(selected))


def get_span_text(document, span):
    return document.lines[span.line][span.column : span.end_column]


def list_marked_text(source):
    """Return the code and the marked text of each diagnostic of the fast rules."""
    document = load_document(source)
    return [
        (diagnostic.code, get_span_text(document, diagnostic.span))
        for diagnostic in compute_diagnostics(document)
    ]


def format_diagnostics(source, code=None):
    """Return every field of each diagnostic as text. Line numbers start at 1."""
    document = load_document(source)

    def format_location(span):
        return f"line {span.line + 1} «{get_span_text(document, span)}»"

    lines = []
    for diagnostic in compute_diagnostics(document, code):
        lines.append(f"{diagnostic.severity}[{diagnostic.code}] {format_location(diagnostic.span)}")
        lines.append(f"  {diagnostic.message}")
        for span, message in diagnostic.related:
            lines.append(f"  related {format_location(span)}: {message}")
        lines += [f"  note: {note}" for note in diagnostic.notes]
        lines += [f"  {caption}: {tree}" for caption, tree in diagnostic.trees]
        lines += [f"  {'safe fix' if fix.safe else 'fix'}: {fix.title}" for fix in diagnostic.fixes]
    return "".join(f"{line}\n" for line in lines)


def compute_fixed_text(source, fix):
    """Return the text after `fix`, which must change it and add no syntax error."""
    document = load_document(source)
    result = apply_fix(document, fix)
    assert result.document.text == apply_edits(document.text, result.edits)
    assert result.document.text != document.text, f"{fix.title} changes nothing"
    assert len(result.document.errors) <= len(document.errors), f"{fix.title} adds a syntax error"
    return result.document.text


def apply_fix_by_title(source, title_prefix, code=None):
    """Return the text after the first fix whose title starts with `title_prefix`."""
    fixes = [fix for diagnostic in compute_diagnostics(source, code) for fix in diagnostic.fixes]
    matching_fixes = [fix for fix in fixes if fix.title.startswith(title_prefix)]
    assert matching_fixes, fixes
    return compute_fixed_text(source, matching_fixes[0])


def apply_safe_fixes(source, ignored_codes=()):
    document = load_document(source)
    return apply_edits(document.text, lint.compute_safe_fix_edits(document, ignored_codes))
