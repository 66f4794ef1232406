"""Describe the rules on which the two trees of an ambiguity differ."""

from collections.abc import Iterable
from typing import NamedTuple

from skeleta.lint.locations import get_line_number
from skeleta.lint.quoting import quote_rule
from skeleta.syntax import Document
from skeleta.text.messages import format_line_numbers
lazy from skeleta.ambiguity import AmbiguityCause, find_differing_rules


class DifferingRule(NamedTuple):
    """A rule that only one tree uses at some span, and a sentence that says how they use it."""

    rule_index: int
    description: str


def describe_differing_rules(document: Document, cause: AmbiguityCause) -> list[DifferingRule]:
    """Return every rule on which the trees of `cause` differ, the most informative first.

    Unit rules come last, and before them the rules that both trees use equally often.
    """
    first_uses, second_uses = find_differing_rules(*cause.derivations)

    def rank_rule(rule_index: int) -> tuple[bool, bool]:
        is_unit_rule = document.grammar.rules[rule_index].is_unit
        return is_unit_rule, first_uses[rule_index] == second_uses[rule_index]

    differing_rules = []
    for index in sorted({**first_uses, **second_uses}, key=rank_rule):
        rule = quote_rule(document, index)
        if first_uses[index] == second_uses[index]:
            description = f"The trees use {rule} on different words"
        else:
            description = f"Tree {1 if first_uses[index] > second_uses[index] else 2} uses {rule}"
        differing_rules.append(DifferingRule(index, description))
    return differing_rules


def list_line_numbers(document: Document, rule_indices: Iterable[int]) -> list[int]:
    """Return the distinct lines of the rules at `rule_indices`, counted from 1 and sorted."""
    return sorted({get_line_number(document, index) for index in rule_indices})


def format_rule_lines(document: Document, rule_indices: Iterable[int]) -> str:
    """Return all lines of the rules at `rule_indices`: "line 4", or "lines 4, 7-12 and 20"."""
    return format_line_numbers(list_line_numbers(document, rule_indices))
