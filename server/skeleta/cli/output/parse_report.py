"""The output formats of `skeleta parse` for one sentence."""

import math
import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

lazy from rich.cells import cell_len, set_cell_size

from skeleta import render
from skeleta.budget import Budget
from skeleta.cli.output.output_budget import OutputBudget
from skeleta.cli.output.streams import get_terminal_width
from skeleta.corpus.sentences import format_inline_sentence
from skeleta.grammar import Grammar, Tree, cache_per_grammar
from skeleta.parsing.recovery.diagnosis import ParseFailure
from skeleta.parsing.report import Report
from skeleta.parsing.trace import TraceStep
from skeleta.render import Theme, escape_control_characters
from skeleta.render.numbers import MIN_ROUNDED_COUNT
from skeleta.syntax import Document, compute_export_names
from skeleta.text.characters import escape_character, is_character_sequence
from skeleta.text.messages import ELLIPSIS, truncate_end
lazy from skeleta.cli.output.json_output import format_json_tree
lazy from skeleta.render.surprisal_table import list_surprisal_rows
lazy from skeleta.render.table import iter_table_lines

_CONTEXT_WORD_COUNT = 8
_CONTEXT_CHARACTER_COUNT = 40
_MAX_COMPETING_RULES = 4
_MAX_STACK_WIDTH = 36
_DEFAULT_TERMINAL_WIDTH = 100


def build_report_json(
    document: Document, report: Report, output_budget: OutputBudget
) -> dict[str, object]:
    """Return the JSON fields of `report`. The count is a string, because it can be huge."""
    budget = output_budget.budget
    trees = output_budget.collect_results(
        {
            "tree": format_json_tree(parse.tree, budget),
            "log_probability": _replace_infinity(parse.log_probability),
            "share": parse.share,
        }
        for parse in report.parses
    )
    choices = output_budget.collect_results(
        {
            "label": choice.label,
            "begin": choice.begin,
            "end": choice.end,
            "alternatives": [
                {"share": alternative.share, "tree": format_json_tree(alternative.tree, budget)}
                for alternative in choice.alternatives
            ],
            "description": choice.description,
        }
        for choice in report.choice_points
    )
    fields: dict[str, object] = {
        "sentence": document.tokenizer.join_tokens(report.words),
        "count": render.format_exact_count(report.count),
        "log_probability": _replace_infinity(report.log_probability),
        "trees": trees,
        "failure": _build_failure_json(report.failure) if report.failure else None,
        "choices": choices,
    }
    if prefixes := report.prefixes:
        fields["prefix_log_probabilities"] = list(
            map(_replace_infinity, prefixes.log_probabilities)
        )
        fields["surprisals"] = [None if bits == math.inf else bits for bits in prefixes.surprisals]
    return fields


def iter_surprisal_lines(report: Report) -> Iterator[str]:
    """Yield a table of the surprisal of each word, or nothing if `report` has no prefixes."""
    if report.prefixes:
        rows = list_surprisal_rows(report.words, report.prefixes, report.log_probability)
        yield from iter_table_lines([("word", "bits", "prefix probability"), *rows], [1])


def _build_failure_json(failure: ParseFailure) -> dict[str, object]:
    return {
        "position": failure.position,
        "expected": failure.expected,
        "unknown_words": failure.unknown_words,
        "message": failure.message,
        "notes": failure.notes,
        "closest": failure.closest,
    }


def build_trace_json(steps: Sequence[TraceStep]) -> dict[str, object]:
    """Return the JSON fields of a trace, or no fields if `steps` is empty."""
    if not steps:
        return {}
    trace = [
        step._replace(log_probability=_replace_infinity(step.log_probability)) for step in steps
    ]
    return {"trace": trace, "truncated": _is_truncated(steps)}


def _replace_infinity(log_probability: float | None) -> float | None:
    """Return None for the logarithm of 0, which JSON cannot represent."""
    return None if log_probability == -math.inf else log_probability


def _is_truncated(steps: Sequence[TraceStep]) -> bool:
    return steps[-1].kind not in ("accept", "reject")


@cache_per_grammar
def _compute_label_substitutes(grammar: Grammar) -> dict[str, str]:
    """Map each name that a bracketed tree cannot contain to its exported name."""
    export_names = compute_export_names(grammar)
    return {name: export_names[name] for name in export_names if re.search(r"[\s()]", name)}


def iter_bracketed_trees(grammar: Grammar, report: Report, budget: Budget) -> Iterator[str]:
    """Yield one line per tree, as NLTK prints it and `skeleta train --trees` reads it."""
    substitutes = _compute_label_substitutes(grammar)

    def format_opening(label: str) -> str:
        budget.raise_if_expired()
        return f"({escape_control_characters(substitutes.get(label, label))}"

    def format_word(word: str) -> str:
        if is_character_sequence([word]) and word.isspace():
            return "\\x20" if word == " " else escape_character(word)
        escaped_word = re.sub("[()]", r"\\\g<0>", escape_control_characters(word))
        # A final backslash must not escape the parenthesis that follows it.
        return f"{escaped_word} " if word.endswith("\\") else escaped_word

    for parse in report.parses:
        line = parse.tree.format_brackets(format_opening, format_word, " ", ")")
        if parse.log_probability is not None:
            line += f" (p={render.format_probability(parse.log_probability)})"
        yield line


class _Figure(NamedTuple):
    """A tree to draw. Nodes that `comparison_tree` lacks are marked."""

    caption: str
    tree: Tree
    comparison_tree: Tree | None


def _iter_figures(document: Document, report: Report) -> Iterator[_Figure]:
    """Compare the best tree with the second best, and every other tree with the best."""
    if report.failure and (repair := report.failure.closest):
        sentence = format_inline_sentence(repair.words, document.tokenizer)
        yield _Figure(f"{render.format_repair_heading(repair)}: {sentence}", repair.tree, None)
    for rank, parse in enumerate(report.parses, 1):
        comparison_tree = None
        if len(report.parses) > 1:
            comparison_tree = report.parses[1 if rank == 1 else 0].tree
        yield _Figure(render.format_tree_caption(rank, parse), parse.tree, comparison_tree)


def render_report_svg(
    document: Document, report: Report, theme: Theme, output_budget: OutputBudget
) -> str:
    """Return one SVG document with all the trees of `report`."""
    budget = output_budget.budget
    images = output_budget.collect_results(
        (
            caption,
            render.render_svg_tree(tree, theme, comparison_tree=comparison_tree, budget=budget),
        )
        for caption, tree, comparison_tree in _iter_figures(document, report)
    )
    return render.render_svg_gallery(images, theme).svg


def iter_report_lines(
    file_name: str, document: Document, report: Report, output_budget: OutputBudget
) -> Iterator[str]:
    """Yield the readable report: the result, the trees and the choice points."""
    if report.failure:
        failure_lines = _iter_failure_lines(file_name, document, report.words, report.failure)
        yield from map(escape_control_characters, failure_lines)
    else:
        yield render.format_parse_headline(report)
        if MIN_ROUNDED_COUNT <= report.count < math.inf:
            yield f"exactly {render.format_exact_count(report.count)}"
    max_width = get_terminal_width(_DEFAULT_TERMINAL_WIDTH)
    render_tree = partial(render.render_text_tree, max_width=max_width, budget=output_budget.budget)
    diagrams = output_budget.collect_results(
        (caption, render_tree(tree, comparison_tree=comparison_tree))
        for caption, tree, comparison_tree in _iter_figures(document, report)
    )
    for caption, diagram in diagrams:
        yield ""
        if report.count != 1:
            yield escape_control_characters(caption)
        yield diagram
    yield from map(escape_control_characters, _iter_choice_point_lines(document, report))


def _iter_choice_point_lines(document: Document, report: Report) -> Iterator[str]:
    if report.choice_points:
        yield ""
        yield "Where the trees differ (*):" if len(report.parses) > 1 else "Where the trees differ:"
    for choice in report.choice_points:
        yield f"  {choice.description}"
        rules = list(render.format_competing_rules(document, choice))
        for rule in rules[:_MAX_COMPETING_RULES]:
            yield f"    {rule}"
        if len(rules) > _MAX_COMPETING_RULES:
            yield f"    {ELLIPSIS}"


def _iter_failure_lines(
    file_name: str, document: Document, words: Sequence[str], failure: ParseFailure
) -> Iterator[str]:
    if words and (failure.error_range or failure.position == len(words)):
        yield from _underline_words(words, failure.error_range)
    yield f"no parse: {failure.message}"
    for note in failure.notes:
        yield f"  {note}"
    for rule_index, message in failure.related_rules:
        yield f"  {file_name}:{document.get_rule_origin(rule_index).body.line + 1}: {message}"


def _underline_words(words: Sequence[str], error_range: range) -> tuple[str, str]:
    """Return a line with the words around `error_range`, and a line of carets under that range."""
    separator, context_count = " ", _CONTEXT_WORD_COUNT
    if is_character_sequence(words):
        separator, context_count = "", _CONTEXT_CHARACTER_COUNT
        words = list(map(escape_character, words))
    preceding = list(words[: error_range.start])
    if len(preceding) > context_count:
        preceding[:-context_count] = [ELLIPSIS]
    following = list(words[error_range.stop :])
    if len(following) > context_count:
        following[context_count:] = [ELLIPSIS]
    prefix = escape_control_characters("".join(word + separator for word in preceding))
    underlined = escape_control_characters(
        separator.join(words[error_range.start : error_range.stop])
    )
    carets = " " * cell_len(prefix) + "^" * max(1, cell_len(underlined))
    return separator.join([prefix + underlined, *following]).rstrip(), carets


def iter_trace_lines(steps: Sequence[TraceStep], words: Sequence[str]) -> Iterator[str]:
    """Yield a table of `steps`, with the stack, next word and path probability after each."""
    if not steps:
        return
    rows = [["", "step", "", "stack", "next", "probability"]]
    rows += (_format_trace_row(number, step, words) for number, step in enumerate(steps, 1))
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    for row in zip(*columns, strict=True):
        yield "  ".join(map(set_cell_size, row, widths, strict=True)).rstrip()
    if _is_truncated(steps):
        yield "The trace is truncated: raise `--steps`."
    yield ""


def _format_trace_row(number: int, step: TraceStep, words: Sequence[str]) -> list[str]:
    probability = ""
    if step.log_probability is not None:
        probability = render.format_probability(step.log_probability, significant_digits=4)
    return [
        str(number),
        step.kind,
        escape_control_characters(step.text.strip("`") if step.kind == "expand" else step.text),
        truncate_end(escape_control_characters(" ".join(step.stack)), _MAX_STACK_WIDTH),
        escape_control_characters(words[step.position]) if step.position < len(words) else "",
        probability,
    ]
