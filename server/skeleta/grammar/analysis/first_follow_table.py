"""Compute the FIRST and FOLLOW sets of all nonterminals together.

Sets are bitsets over the sorted terminals. Each is the union of initial sets over a graph, computed
once per strongly connected component (DeRemer and Pennello 1982).
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import compress
from typing import NamedTuple

from skeleta.grammar.analysis.first_follow import (
    FollowSet,
    build_inverse_right_corner_graph,
    build_left_corner_graph,
)
from skeleta.grammar.analysis.fixpoints import compute_nullable
from skeleta.grammar.analysis.reachability import compute_reachable_from_start
from skeleta.grammar.graph import find_sccs
from skeleta.grammar.model import Grammar, Symbol, Terminal

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")


class FirstFollowTable(NamedTuple):
    """`compute_first_set` and `compute_follow_set` by nonterminal. Equal sets share one list."""

    first: dict[str, list[Terminal]]
    follow: dict[str, FollowSet]


def compute_first_follow_table(grammar: Grammar) -> FirstFollowTable:
    """Return the FIRST and FOLLOW set of each nonterminal that has a rule."""
    terminals = sorted(grammar.terminals)
    terminal_bits: dict[Symbol, int] = {
        terminal: 1 << index for index, terminal in enumerate(terminals)
    }
    end_of_input_bit = 1 << len(terminals)
    first_masks = _propagate_masks(build_left_corner_graph(grammar), terminal_bits)
    direct_masks = _compute_direct_follow_masks(grammar, first_masks)
    direct_masks[grammar.start] |= end_of_input_bit
    follow_masks = _propagate_masks(build_inverse_right_corner_graph(grammar), direct_masks)

    terminals_by_mask: dict[int, list[Terminal]] = {}

    def decode_mask(mask: int) -> list[Terminal]:
        if mask not in terminals_by_mask:
            # Selecting by binary digits is much faster than a Python loop over the set bits.
            selectors = f"{mask:b}"[::-1].encode().translate(_DIGIT_VALUES)
            terminals_by_mask[mask] = list(compress(terminals, selectors))
        return terminals_by_mask[mask]

    table = FirstFollowTable({}, {})
    for name in grammar.nonterminals:
        table.first[name] = decode_mask(first_masks.get(name, 0))
        follow_mask = follow_masks.get(name, 0)
        table.follow[name] = FollowSet(decode_mask(follow_mask), follow_mask >= end_of_input_bit)
    return table


def _compute_direct_follow_masks(
    grammar: Grammar, first_masks: Mapping[Symbol, int]
) -> defaultdict[Symbol, int]:
    """Return the terminals that follow each nonterminal within a reachable rule."""
    nullable, reachable = compute_nullable(grammar), compute_reachable_from_start(grammar)
    masks: defaultdict[Symbol, int] = defaultdict(int)
    for lhs, rhs, _ in grammar.rules:
        if len(rhs) < 2 or lhs not in reachable:
            continue
        suffix_mask = 0
        for symbol in reversed(rhs):
            if suffix_mask and isinstance(symbol, str):
                masks[symbol] |= suffix_mask
            first_mask = first_masks.get(symbol, 0)
            suffix_mask = suffix_mask | first_mask if symbol in nullable else first_mask
    return masks


def _propagate_masks(
    graph: Mapping[Symbol, Iterable[Symbol]], initial_masks: Mapping[Symbol, int]
) -> dict[Symbol, int]:
    """Return, for each node, the union of `initial_masks` over the nodes that it reaches."""
    masks = dict(initial_masks)
    for component in find_sccs(graph):
        mask = 0
        for node in component:
            mask |= masks.get(node, 0)
            for successor in graph.get(node, ()):
                mask |= masks.get(successor, 0)
        for node in component:
            masks[node] = mask
    return masks
