"""The unary arcs of a binarized grammar, in the order that computes their closure in one pass.

The chart has no empty spans. A binary rule with a nullable child therefore also acts as a *unary
arc*, which derives the left-hand side from the other child over the same span. Unit rules and the
first symbols of all rules are unary arcs, because `EMPTY_PREFIX` is nullable. This generalizes the
unit-production relation of Stolcke (1995). Arcs are sorted topologically by the strongly connected
component (SCC) of their source.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import compress, filterfalse
from typing import Final, NamedTuple

from skeleta.grammar.graph import find_sccs
from skeleta.parsing.engine.numeric.arrays import (
    IntArray,
    build_multimap,
    gather_values,
    make_int_array,
)
from skeleta.parsing.engine.tables.binarization import EMPTY_PREFIX, BinarizedGrammar

NO_COMPONENT: Final = -1


class UnaryArc(NamedTuple):
    """`binary_rule` derives the label `target` from `source`, with `nullable_sibling` empty."""

    source: int
    target: int
    binary_rule: int
    nullable_sibling: int


class UnaryArcs(NamedTuple):
    """Unary arcs as parallel arrays, grouped by the component of their source.

    The arcs of a component are `offsets[component]` up to `offsets[component + 1]`. Those that stay
    in the component come first.
    """

    offsets: IntArray
    source: IntArray
    target: IntArray
    binary_rule: IntArray
    epsilon_node: IntArray
    """The ε-node of the nullable sibling."""
    is_epsilon_left: bytearray
    """Whether the ε-node is the left child."""


class UnaryComponents(NamedTuple):
    """The SCCs of the graph of unary arcs, in topological order."""

    members: Sequence[Sequence[int]]
    """The labels of each component."""
    component: IntArray
    """By label. A prefix that is not nullable and has no outgoing arc has `NO_COMPONENT`."""
    is_cyclic: bytearray
    """By label: whether it derives itself. If so, each of its nodes has infinitely many trees."""

    def is_on_cycle(self, arc: UnaryArc) -> bool:
        return self.component[arc.source] == self.component[arc.target]


def list_unary_arcs(binarized: BinarizedGrammar) -> list[UnaryArc]:
    """Return the arcs from right children, followed by the arcs from left children."""
    is_nullable = binarized.is_nullable
    lhs_labels, left_labels, right_labels, _ = binarized.binary_rules
    arcs_from_right = [
        UnaryArc(right_labels[binary_rule], lhs_labels[binary_rule], binary_rule, left)
        for binary_rule, left in enumerate(left_labels)
        if is_nullable[left] and right_labels[binary_rule] != EMPTY_PREFIX
    ]
    arcs_from_left = [
        UnaryArc(left_labels[binary_rule], lhs_labels[binary_rule], binary_rule, right)
        for binary_rule, right in enumerate(right_labels)
        if is_nullable[right] and left_labels[binary_rule] != EMPTY_PREFIX
    ]
    return arcs_from_right + arcs_from_left


def find_unary_components(binarized: BinarizedGrammar, arcs: Sequence[UnaryArc]) -> UnaryComponents:
    """Compute the SCCs of `arcs`.

    Most arcs start at a terminal or end at a prefix without outgoing arcs. These cannot be on a
    cycle, so the SCC search omits them.
    """
    needs_component = bytearray(binarized.is_nullable)
    needs_component[: binarized.first_prefix] = b"\1" * binarized.first_prefix
    for arc in arcs:
        needs_component[arc.source] = True
    needs_component[EMPTY_PREFIX] = False
    is_cyclic = bytearray(binarized.label_count)
    successors: defaultdict[int, list[int]] = defaultdict(list)
    for source, target, _, _ in arcs:
        if needs_component[target] and source >= binarized.first_nonterminal:
            successors[source].append(target)
            is_cyclic[source] |= source == target

    searched_components = find_sccs(dict(successors))[::-1]
    for labels in searched_components:
        for label in labels:
            needs_component[label] = False
            is_cyclic[label] |= len(labels) > 1
    remaining_labels = compress(range(binarized.label_count), needs_component)
    members = [[label] for label in remaining_labels] + searched_components
    component = make_int_array(binarized.label_count, NO_COMPONENT)
    for component_index, labels in enumerate(members):
        for label in labels:
            component[label] = component_index
    return UnaryComponents(members, component, is_cyclic)


def sort_cycle_arcs_first(arcs: Sequence[UnaryArc], components: UnaryComponents) -> list[UnaryArc]:
    """Move the arcs on cycles to the front, in the traversal order of their sources."""
    cycle_arcs = list(filter(components.is_on_cycle, arcs))
    if not cycle_arcs:
        return list(arcs)
    traversal_index = {
        label: index
        for labels in components.members
        if len(labels) > 1
        for index, label in enumerate(labels)
    }
    cycle_arcs.sort(key=lambda arc: traversal_index.get(arc.source, 0))
    return [*cycle_arcs, *filterfalse(components.is_on_cycle, arcs)]


def pack_unary_arcs(
    arcs: Sequence[UnaryArc],
    first_prefix: int,
    component: IntArray,
    epsilon_node_by_label: IntArray,
) -> UnaryArcs:
    """Group `arcs` by the component of their source, in their given order within each group."""
    sources, targets, binary_rules, siblings = zip(*arcs, strict=True) if arcs else ((), (), (), ())
    offsets, order = build_multimap(
        max(component) + 1, gather_values(component, sources), range(len(arcs))
    )
    return UnaryArcs(
        offsets,
        source=gather_values(sources, order),
        target=gather_values(targets, order),
        binary_rule=gather_values(binary_rules, order),
        epsilon_node=gather_values(epsilon_node_by_label, gather_values(siblings, order)),
        is_epsilon_left=bytearray([sources[arc] < first_prefix for arc in order]),
    )
