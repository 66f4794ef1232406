"""FIRST and FOLLOW sets as plain words, for the nonterminals that the author wrote."""

from typing import NamedTuple

from skeleta.grammar.analysis.first_follow_table import compute_first_follow_table
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.helpers import is_helper
from skeleta.grammar.model import Grammar


class LookaheadSets(NamedTuple):
    """The FIRST and FOLLOW set of one nonterminal.

    Attributes:
        first: The words that can start it, sorted.
        nullable: Whether it derives the empty string.
        follow: The words that can directly follow it, sorted.
        can_end: Whether the end of the input can follow it.
    """

    first: list[str]
    nullable: bool
    follow: list[str]
    can_end: bool


def compute_lookahead_sets(grammar: Grammar) -> dict[str, LookaheadSets]:
    """Return the sets of each defined nonterminal that is not a helper."""
    grammar.require_context_free("the table of FIRST and FOLLOW sets")
    table, nullable = compute_first_follow_table(grammar), compute_nullable(grammar)
    return {
        name: LookaheadSets(
            [terminal.word for terminal in table.first[name]],
            name in nullable,
            [terminal.word for terminal in table.follow[name].terminals],
            table.follow[name].includes_end_of_input,
        )
        for name in grammar.nonterminals
        if not is_helper(name)
    }
