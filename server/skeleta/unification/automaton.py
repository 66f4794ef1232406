"""A deterministic automaton over categories, which is built on demand and reused by all parses.

A state is the set of rules with one backbone rule that match a sequence of children. So each
tree has one path, and two rules that build the same tree do not count twice. Each unification
is performed once, after a quick check of the atoms (Kiefer et al. 1999) that rejects most pairs.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.errors import UnboundedStructureError
from skeleta.grammar import Rule, Symbol, Terminal
from skeleta.grammar.features import TYPE_FEATURE, FeatureGrammar
from skeleta.limits import MAX_FEATURE_TABLE_ENTRIES
from skeleta.unification.builder import GraphBuilder
from skeleta.unification.evaluation import evaluate_graph
from skeleta.unification.formatting import format_category
from skeleta.unification.graph import (
    LIST,
    STRUCTURE,
    FrozenGraph,
    freeze_graph,
    normalize_atom,
    resolve_node,
    thaw_graph,
    unify_structures,
)

_CHARACTERS_PER_ENTRY = 8
_MAX_QUICK_CHECK_BITS = 4096


class _AtomMasks(NamedTuple):
    """The atoms in the top two levels of a structure, as bit sets.

    Attributes:
        values: A bit for each pair of a path and its atom.
        paths: A bit for each pair of one of those paths and any atom.
    """

    values: int
    paths: int


class Label:
    """An interned terminal or category, as the label of a constituent.

    Attributes:
        symbol: Its symbol in the backbone.
        graph: Its features. A terminal has none.
        clash_count: The number of clashes that were tolerated in the constituent.
    """

    def __init__(self, symbol: Symbol, graph: FrozenGraph = (), clash_count: int = 0) -> None:
        self.symbol = symbol
        self.graph = graph
        self.clash_count = clash_count
        self.masks: _AtomMasks | None = None

    @cached_property
    def text(self) -> str:
        if isinstance(self.symbol, Terminal):
            return self.symbol.word
        return format_category(thaw_graph(self.graph))


class Item:
    """A dotted rule. `graph` lists its left-hand side and the categories after the dot.

    At dot 0, `graph` is empty until the rule is first applied.
    """

    __slots__ = ("clash_count", "graph", "masks", "rule_index")

    def __init__(self, rule_index: int, graph: FrozenGraph = (), clash_count: int = 0) -> None:
        self.rule_index = rule_index
        self.graph = graph
        self.clash_count = clash_count
        self.masks: _AtomMasks | None = None


class State:
    """The rules with one backbone rule that match some sequence of `dot` children.

    Attributes:
        next_symbol: The symbol after the dot, or None if the rules are complete.
        second_symbol: The symbol after `next_symbol`, if there is one.
        items: The rules, if they are incomplete.
        completions: Each category that the sequence forms, with the rules that form it.
        transitions: The memoized results of `FeatureAutomaton.advance_state`.
    """

    __slots__ = (
        "completions",
        "dot",
        "items",
        "next_symbol",
        "rule",
        "second_symbol",
        "transitions",
    )

    def __init__(self, rule: Rule, dot: int) -> None:
        self.rule = rule
        self.dot = dot
        self.next_symbol = rule.rhs[dot] if dot < len(rule.rhs) else None
        self.second_symbol = rule.rhs[dot + 1] if dot + 1 < len(rule.rhs) else None
        self.items: list[Item] = []
        self.completions: dict[Label, list[int]] = {}
        self.transitions: dict[Label, State | None] = {}


type _ItemKey = tuple[int, FrozenGraph, int]
"""The arguments of `Item`. A complete rule has the graph of its left-hand side alone."""


class FeatureAutomaton:
    """The automaton of some rules of a grammar.

    Args:
        grammar: The grammar.
        rule_indices: The rules to apply.
        max_clashes: The number of clashes that a tree may contain. Parsing allows none.
        max_entries: The limit on `entry_count`.

    Attributes:
        initial_states: For each distinct backbone rule, the state before its first child.
        entry_count: The size of the memoized graphs and transitions.
    """

    def __init__(
        self,
        grammar: FeatureGrammar,
        rule_indices: Iterable[int],
        max_clashes: int = 0,
        max_entries: int = MAX_FEATURE_TABLE_ENTRIES.maximum,
    ) -> None:
        self._rules, self._feature_rules = grammar.rules, grammar.feature_rules
        self._max_clashes = max_clashes
        self._max_entries = max_entries
        self._labels: dict[tuple[Symbol, FrozenGraph, int], Label] = {}
        self._states: dict[tuple[int, tuple[_ItemKey, ...]], State] = {}
        self._atom_bits: dict[tuple[str, str, str], int] = {}
        self._path_masks: dict[tuple[str, str], int] = defaultdict(int)
        self.entry_count = 0
        self._rule_indices = list(rule_indices)
        self._index_atoms()
        states: dict[Rule, State] = {}
        for rule_index in self._rule_indices:
            rule = self._rules[rule_index]
            state = states.get(rule) or states.setdefault(rule, State(rule, 0))
            if rule.rhs:
                state.items.append(Item(rule_index))
            else:
                label = self.get_label(
                    rule.lhs, self._freeze_lhs(self._get_graph(Item(rule_index)))
                )
                state.completions.setdefault(label, []).append(rule_index)
        self.initial_states = list(states.values())

    def list_terminals(self) -> list[Terminal]:
        symbols = (symbol for index in self._rule_indices for symbol in self._rules[index].rhs)
        return [symbol for symbol in dict.fromkeys(symbols) if isinstance(symbol, Terminal)]

    def get_label(self, symbol: Symbol, graph: FrozenGraph = (), clash_count: int = 0) -> Label:
        key = symbol, graph, clash_count
        return self._labels.setdefault(key, Label(*key))

    def count_root_clashes(self, label: Label, root_graph: FrozenGraph) -> int:
        """Return the clashes in a tree of `label` whose root has to unify with `root_graph`."""
        clashes = unify_structures(
            thaw_graph(root_graph), thaw_graph(label.graph), self._max_clashes
        )
        return label.clash_count + len(clashes)

    def advance_state(self, state: State, label: Label, budget: Budget) -> State | None:
        """Return the state after a child with `label`, or None if no rule accepts that child.

        Raises:
            OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
        """
        if label in state.transitions:
            return state.transitions[label]
        budget.raise_if_expired()
        if self.entry_count > self._max_entries:
            raise UnboundedStructureError("there are too many distinct feature structures")
        is_last = state.second_symbol is None
        keys = [key for item in state.items if (key := self._advance_item(item, label, is_last))]
        next_state = self._get_state(state.rule, state.dot + 1, tuple(keys)) if keys else None
        state.transitions[label] = next_state
        self.entry_count += 1
        return next_state

    def _advance_item(self, item: Item, label: Label, is_last: bool) -> _ItemKey | None:
        graph, clash_count = self._get_graph(item), item.clash_count + label.clash_count
        if not label.graph:
            graph = self._freeze_lhs(graph) if is_last else graph
            return item.rule_index, graph, clash_count

        if item.masks is None:
            item.masks = self._compute_masks(graph, graph[0][3][1])
        if label.masks is None:
            label.masks = self._compute_masks(label.graph, 0)
        allowance = self._max_clashes - clash_count
        if (label.masks.values & item.masks.paths & ~item.masks.values).bit_count() > allowance:
            return None

        root = thaw_graph(graph)
        _, next_position, *_ = root.arcs
        expected = resolve_node(root.arcs.pop(next_position))
        clashes = unify_structures(expected, thaw_graph(label.graph), allowance)
        if len(clashes) > allowance:
            return None
        if is_last:
            root = resolve_node(root.arcs["0"])
            if any(node[0] > LIST for node in (*graph, *label.graph)):
                evaluate_graph(root)
        return item.rule_index, freeze_graph(root), clash_count + len(clashes)

    def _get_graph(self, item: Item) -> FrozenGraph:
        if not item.graph:
            rule = self._feature_rules[item.rule_index]
            item.graph = freeze_graph(GraphBuilder().build_rule(rule))
        return item.graph

    def _freeze_lhs(self, item_graph: FrozenGraph) -> FrozenGraph:
        lhs = resolve_node(thaw_graph(item_graph).arcs["0"])
        evaluate_graph(lhs)
        return freeze_graph(lhs)

    def _get_state(self, rule: Rule, dot: int, keys: tuple[_ItemKey, ...]) -> State:
        new_state = State(rule, dot)
        if (state := self._states.setdefault((dot, keys), new_state)) is not new_state:
            return state
        for rule_index, graph, clash_count in keys:
            if state.next_symbol is not None:
                state.items.append(Item(rule_index, graph, clash_count))
            else:
                label = self.get_label(rule.lhs, graph, clash_count)
                state.completions.setdefault(label, []).append(rule_index)
                self.entry_count += _measure_atoms(graph)
            self.entry_count += 8 * len(graph)
        return state

    def _index_atoms(self) -> None:
        """Assign a bit to each atom that a right-hand side requires, at depth 1 or 2."""
        for rule_index in self._rule_indices:
            for category in self._feature_rules[rule_index].rhs_categories:
                for feature, value in category.structure.features:
                    if isinstance(value, str):
                        self._add_atom("", feature, value)
                    for inner_feature, inner_value in getattr(value, "features", ()):
                        if isinstance(inner_value, str):
                            self._add_atom(feature, inner_feature, inner_value)

    def _add_atom(self, parent: str, feature: str, atom: str) -> None:
        key = parent, feature, normalize_atom(atom)
        is_backbone_symbol = not parent and feature == TYPE_FEATURE
        if key in self._atom_bits or is_backbone_symbol:
            return
        if len(self._atom_bits) < _MAX_QUICK_CHECK_BITS:
            self._atom_bits[key] = bit = 1 << len(self._atom_bits)
            self._path_masks[parent, feature] |= bit

    def _compute_masks(self, graph: FrozenGraph, node_index: int | str) -> _AtomMasks:
        """An atom without a bit still excludes the atoms that have one."""
        assert isinstance(node_index, int)
        values = paths = 0
        nodes = [("", node_index)]
        visited_indices = {node_index}  # One clash in a shared node must not count twice.
        for parent, index in nodes:
            _, _, features, targets = graph[index]
            for feature, target in zip(features, targets, strict=True):
                if isinstance(target, str):
                    values |= self._atom_bits.get((parent, feature, normalize_atom(target)), 0)
                    paths |= self._path_masks.get((parent, feature), 0)
                elif not parent and graph[target][0] is STRUCTURE and target not in visited_indices:
                    visited_indices.add(target)
                    nodes.append((feature, target))
        return _AtomMasks(values, paths)


def _measure_atoms(graph: FrozenGraph) -> int:
    """Return the size of the terms and collections in `graph`, in table entries."""
    texts = [text for _, payload, _, targets in graph for text in (payload, *targets)]
    return sum([len(text) for text in texts if isinstance(text, str)]) // _CHARACTERS_PER_ENTRY
