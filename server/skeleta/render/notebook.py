"""Rich output for Jupyter: trees as pictures, and grammars, reports and suggestions as HTML.

All user text is escaped and is excluded from MathJax, which would typeset it between dollar signs.
Text has no color of its own, so it follows the notebook's theme.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from skeleta.grammar import Grammar, Tree
from skeleta.grammar.helpers import is_helper
from skeleta.render.control_characters import escape_control_characters
from skeleta.render.markdown import split_message
from skeleta.render.parse_summary import (
    format_parse_headline,
    format_repair_heading,
    format_tree_caption,
)
from skeleta.render.svg import render_svg_tree
from skeleta.text.characters import is_character_sequence, join_words
from skeleta.text.messages import (
    ELLIPSIS,
    elide_middle,
    format_count,
    truncate_end,
)
lazy from skeleta.grammar.features import FeatureGrammar
lazy from skeleta.minimization import Suggestion
lazy from skeleta.parsing.report import Report
lazy from skeleta.syntax import Document

_MAX_IMAGE_SIZE = 1_600, 1_200
_MAX_TREES = 20
_MAX_ROWS = 60
_MAX_ALTERNATIVES = 30
_MAX_WORDS = 200
_MAX_TEXT_LENGTH = 1_000
_CELL_STYLE = "text-align: left; vertical-align: top"


def render_value(value: object) -> str:
    """Return SVG for a tree, and HTML for a grammar, document, report or suggestion."""
    match value:
        case Tree():
            return render_tree_svg(value)
        case Grammar():
            return render_grammar_html(value)
        case Document():
            return render_document_html(value)
        case Report():
            return render_report_html(value)
        case Suggestion():
            return render_suggestion_html(value)
    raise TypeError(f"{type(value).__name__} has no notebook output")


def render_tree_svg(tree: Tree) -> str:
    """Return an SVG document, in which the subtrees of a very large tree are collapsed."""
    return render_svg_tree(tree, max_size=_MAX_IMAGE_SIZE).svg


def render_report_html(report: Report) -> str:
    """Return the sentence with its trees, or with the reason why it has none."""
    failure = report.failure
    sentence = _format_sentence(report.words, failure.error_range if failure else range(0))
    parts = [f"<p>{sentence}: <strong>{format_parse_headline(report)}</strong></p>"]
    figures = []
    if failure:
        related_messages = (message for _, message in failure.related_rules)
        parts.append(_format_list([failure.message, *failure.notes, *related_messages]))
        if repair := failure.closest:
            caption = f"{format_repair_heading(repair)}: {join_words(repair.words)}"
            figures.append(_format_figure(caption, repair.tree, None))
    parses = report.parses[:_MAX_TREES]
    for rank, parse in enumerate(parses, 1):
        comparison_tree = parses[1 if rank == 1 else 0].tree if len(parses) > 1 else None
        caption = "" if report.count == 1 else format_tree_caption(rank, parse)
        figures.append(_format_figure(caption, parse.tree, comparison_tree))
    parts.append(f'<div style="display: flex; flex-wrap: wrap; gap: 1em">{"".join(figures)}</div>')
    return _wrap_output([*parts, _format_list(report.choices)])


def render_grammar_html(grammar: Grammar) -> str:
    """Return the size of `grammar`, and a table of its rules."""
    return _wrap_output([_format_grammar(grammar)])


def render_document_html(document: Document) -> str:
    """Return the syntax errors of `document`, and a table of the rules that were read."""
    errors = [f"Line {error.span.line + 1}: {error.message}" for error in document.errors]
    return _wrap_output([_format_list(errors), _format_grammar(document.grammar)])


def render_suggestion_html(suggestion: Suggestion) -> str:
    """Return the outcome, a table of the steps, and the minimized grammar."""
    nonterminal_count, rule_count = suggestion.before
    size = f"{format_count(nonterminal_count, 'nonterminal')}, {format_count(rule_count, 'rule')}"
    parts = [f"<p>{size}: <strong>{_format_message(suggestion.summary)}</strong></p>"]
    if suggestion.steps:
        rows = [
            [
                str(step.id),
                "<br>".join(map(_format_message, (step.reason, *step.warnings))),
                "<br>".join(map(_format_code, elide_middle(step.hunk, _MAX_ALTERNATIVES))),
            ]
            for step in suggestion.steps[:_MAX_ROWS]
        ]
        parts.append(_format_table(["Step", "Reason", "Change"], rows, len(suggestion.steps)))
    parts.append(_format_list(suggestion.notes))
    if suggestion.edits:
        grammar = _format_grammar(suggestion.grammar)
        parts.append(f"<details><summary>The minimized grammar</summary>{grammar}</details>")
    return _wrap_output(parts)


def _format_grammar(grammar: Grammar) -> str:
    if not grammar.rules:
        return "<p>The grammar has no rules.</p>"
    alternatives_by_lhs = defaultdict[str, list[str]](list)
    for lhs, alternative in _iter_alternatives(grammar):
        alternatives_by_lhs[lhs].append(alternative)
    rows = [
        [
            _format_code(lhs),
            " | ".join(map(_format_code, elide_middle(alternatives, _MAX_ALTERNATIVES))),
        ]
        for lhs, alternatives in list(alternatives_by_lhs.items())[:_MAX_ROWS]
    ]
    nonterminal_count, rule_count = grammar.size
    size = f"{format_count(nonterminal_count, 'nonterminal')}, {format_count(rule_count, 'rule')}"
    table = _format_table(["Nonterminal", "Alternatives"], rows, len(alternatives_by_lhs))
    return f"<p>{size}, start symbol {_format_code(grammar.start)}</p>{table}"


def _iter_alternatives(grammar: Grammar) -> Iterator[tuple[str, str]]:
    """Yield the two sides of each written rule, with its features or its weight."""
    if isinstance(grammar, FeatureGrammar):
        for feature_rule in grammar.feature_rules:
            yield str(feature_rule.lhs), " ".join(map(str, feature_rule.rhs)) or "ε"
        return
    for lhs, rhs, weight in grammar.rules:
        if not is_helper(lhs):
            text = " ".join(map(str, rhs)) or "ε"
            yield lhs, text if weight is None else f"{text} [{weight:.6g}]"


def _format_sentence(words: Sequence[str], error_range: range) -> str:
    """Return the words around the start of `error_range`, with that range marked."""
    start = max(min(error_range.start - _MAX_WORDS // 2, len(words) - _MAX_WORDS), 0)
    indices = range(start, min(start + _MAX_WORDS, len(words)))
    parts = [ELLIPSIS] if start else []
    for index in indices:
        word = _escape_text(words[index])
        parts.append(f"<mark>{word}</mark>" if index in error_range else word)
    if indices.stop < len(words):
        parts.append(ELLIPSIS)
    separator = "" if is_character_sequence(words) else " "
    return f"<code>{separator.join(parts) or 'ε'}</code>"


def _format_figure(caption: str, tree: Tree, comparison_tree: Tree | None) -> str:
    # Jupyter removes inline SVG from the HTML of an untrusted notebook, but keeps an image.
    image = render_svg_tree(tree, comparison_tree=comparison_tree, max_size=_MAX_IMAGE_SIZE)
    return (
        f"<div><div>{_escape_text(caption)}</div>"
        f'<img src="{image.data_uri}" alt="{_escape_text(str(tree))}"></div>'
    )


def _format_table(headings: Sequence[str], rows: Sequence[Sequence[str]], row_count: int) -> str:
    """Return a table of `rows`, whose cells are HTML. They are the first of `row_count` rows."""

    def format_row(tag: str, cells: Iterable[str]) -> str:
        elements = (f'<{tag} style="{_CELL_STYLE}">{cell}</{tag}>' for cell in cells)
        return f"<tr>{''.join(elements)}</tr>"

    body = "".join(format_row("td", row) for row in rows)
    table = f"<table><thead>{format_row('th', headings)}</thead><tbody>{body}</tbody></table>"
    if row_count == len(rows):
        return table
    return f"{table}<p>and {format_count(row_count - len(rows), 'more row')}</p>"


def _format_list(messages: Sequence[str]) -> str:
    items = [f"<li>{_format_message(item)}</li>" for item in elide_middle(messages, _MAX_ROWS)]
    return f"<ul>{''.join(items)}</ul>" if items else ""


def _format_message(message: str) -> str:
    parts = split_message(message)
    return "".join(_format_code(text) if is_name else _escape_text(text) for text, is_name in parts)


def _format_code(text: str) -> str:
    return f"<code>{_escape_text(text)}</code>"


def _escape_text(text: str) -> str:
    return escape(escape_control_characters(truncate_end(text, _MAX_TEXT_LENGTH)))


def _wrap_output(parts: Iterable[str]) -> str:
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'
