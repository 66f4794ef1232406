"""Minimize, check and explain context-free grammars.

Each function takes a grammar as a path, as text, as the result of `load`, or as an NLTK object.
"""

from skeleta.rich_output import set_rich_renderer as _set_rich_renderer
lazy from skeleta.api.conflicts import find_conflicts
lazy from skeleta.api.diagrams import draw_diagram
lazy from skeleta.api.examples import learn_from_examples
lazy from skeleta.api.grammars import (
    check,
    compare,
    convert,
    decide_ambiguity,
    format_grammar,
    learn,
    minimize,
    to_nltk,
)
lazy from skeleta.api.inputs import load
lazy from skeleta.api.reports import compute_first_follow, format_latex
lazy from skeleta.api.sentences import generate, parse, train
lazy from skeleta.api.testing import evaluate, grade_grammars, measure_coverage
lazy from skeleta.errors import (
    GrammarSyntaxError,
    InconsistentTeacherError,
    LimitError,
    OutOfBudgetError,
    SkeletaError,
    UnsupportedEditError,
)
lazy from skeleta.grammar import Grammar, Rule, Terminal, Tree
lazy from skeleta.render.notebook import render_value as _render_value

# The lambda defers the import until a notebook displays a value.
_set_rich_renderer(lambda value: _render_value(value))

__all__ = [
    "Grammar",
    "GrammarSyntaxError",
    "InconsistentTeacherError",
    "LimitError",
    "OutOfBudgetError",
    "Rule",
    "SkeletaError",
    "Terminal",
    "Tree",
    "UnsupportedEditError",
    "check",
    "compare",
    "compute_first_follow",
    "convert",
    "decide_ambiguity",
    "draw_diagram",
    "evaluate",
    "find_conflicts",
    "format_grammar",
    "format_latex",
    "generate",
    "grade_grammars",
    "learn",
    "learn_from_examples",
    "load",
    "measure_coverage",
    "minimize",
    "parse",
    "to_nltk",
    "train",
]
