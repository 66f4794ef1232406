"""Plain-text summaries of a parse report."""

from collections.abc import Iterator

from skeleta.render.numbers import format_percentage, format_probability, format_tree_count
from skeleta.text.messages import ELLIPSIS
lazy from skeleta.parsing import ChoicePoint
lazy from skeleta.parsing.recovery.repair import Repair
lazy from skeleta.parsing.report import RankedParse, Report
lazy from skeleta.syntax import Document

_MAX_LISTED_PROBABILITIES = 3


def format_parse_headline(report: Report) -> str:
    """Return the tree count and total probability: "2 trees, total probability 0.00055"."""
    if report.count == 0:
        return "no parse"
    tree_count = format_tree_count(report.count)
    if report.log_probability is not None:
        label = "probability" if report.count == 1 else "total probability"
        return f"{tree_count}, {label} {format_probability(report.log_probability)}"
    if any(parse.log_probability is not None for parse in report.parses):
        return f"{tree_count}, whose probabilities have no sum"
    return tree_count


def format_parse_summary(report: Report) -> str:
    """Return the headline and, if there are several trees, the probabilities of the best three."""
    headline = format_parse_headline(report)
    probabilities = [
        text
        for parse in report.parses[:_MAX_LISTED_PROBABILITIES]
        if (text := _format_tree_probability(parse))
    ]
    if report.count == 1 or not probabilities:
        return headline
    if report.count > len(probabilities):
        probabilities.append(ELLIPSIS)
    return f"{headline}: {', '.join(probabilities)}"


def format_tree_caption(rank: int, parse: RankedParse) -> str:
    """Return a caption such as "Tree 1: 0.000334884375 (60%)". `rank` counts from 1."""
    probability = _format_tree_probability(parse)
    return f"Tree {rank}: {probability}" if probability else f"Tree {rank}"


def _format_tree_probability(parse: RankedParse) -> str:
    """Return the tree's probability and its share of the total, or "" if it has no probability."""
    if parse.log_probability is None:
        return ""
    probability = format_probability(parse.log_probability)
    if parse.share is None:
        return probability
    return f"{probability} ({format_percentage(parse.share)})"


def format_expectation(expected: bool | int) -> str:
    """Return the expected result of an example: "a parse", "no parse" or "2 trees"."""
    if not expected:
        return "no parse"
    return "a parse" if expected is True else format_tree_count(expected)


def format_repair_heading(repair: Repair) -> str:
    """Return the heading for a repaired sentence. It says "found" unless `repair` is optimal."""
    if repair.proved:
        return "The closest sentence that parses"
    return "The closest sentence found that parses"


def format_competing_rules(document: Document, choice: ChoicePoint) -> Iterator[str]:
    """Yield the share and the rule of each alternative of `choice`: "60% `VP -> VP PP`"."""
    for rule_index, share, _ in choice.alternatives:
        if rule_index >= 0:
            text = f"`{document.printer.format_rule(document.grammar.rules[rule_index])}`"
        else:
            text = f"the tag `{choice.label}`"
        yield text if share is None else f"{format_percentage(share)} {text}"
