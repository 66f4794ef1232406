"""Find the reduce/reduce conflicts that merging copies would remove."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import LimitError, OutOfBudgetError
from skeleta.grammar import Grammar
from skeleta.grammar.helpers import is_helper
lazy from skeleta.lr.lalr import SHIFT
lazy from skeleta.lr.tables import compute_lalr_tables

_MAX_RULE_COUNT = 1_000
"""The tables of a larger grammar would delay the first suggestion."""


class CopyConflict(NamedTuple):
    """Before the word `lookahead`, an LALR(1) parser can reduce the same symbols to either name.

    `lookahead` is empty at the end of the input.
    """

    first: str
    second: str
    lookahead: str


def find_copy_conflicts(
    grammar: Grammar, classes: Mapping[str, str], budget: Budget
) -> dict[str, CopyConflict]:
    """Return a conflict for each name that has one with another member of its class.

    The result is empty if the tables are too large, or are not built within `budget`.
    """
    conflicts: dict[str, CopyConflict] = {}
    if len(grammar.rules) > _MAX_RULE_COUNT:
        return conflicts
    with suppress(LimitError, OutOfBudgetError):
        tables = compute_lalr_tables(grammar, grammar.start, budget)
        rule_indices = tables.grammar.source_rule_indices
        for _, rule, conflicting_rule, lookahead_mask in tables.automaton.conflicts:
            if conflicting_rule == SHIFT:
                continue
            first, second = (
                grammar.rules[index]
                for index in sorted([rule_indices[rule], rule_indices[conflicting_rule]])
            )
            are_copies = classes[first.lhs] == classes[second.lhs] and not is_helper(first.lhs)
            if are_copies and first.rhs == second.rhs:
                lookahead = tables.get_word(lookahead_mask.bit_length() - 1)
                conflict = CopyConflict(first.lhs, second.lhs, lookahead)
                conflicts.setdefault(first.lhs, conflict)
                conflicts.setdefault(second.lhs, conflict)
    return conflicts
