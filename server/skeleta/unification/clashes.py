"""Find the feature clashes that keep a sentence from parsing, and where each value comes from.

The sentence is parsed again with one tolerated clash, then two, and so on. The unifications of a
resulting tree are then repeated on graphs whose values record the node that introduced them.
"""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from skeleta.budget import Budget
from skeleta.grammar import Tree
from skeleta.grammar.features import SLASH_FEATURE, TYPE_FEATURE, FeatureGrammar
from skeleta.unification.builder import GraphBuilder
from skeleta.unification.chart import parse_words
from skeleta.unification.evaluation import evaluate_graph
from skeleta.unification.formatting import format_category, format_feature
from skeleta.unification.graph import (
    STRUCTURE,
    Node,
    NodeValue,
    resolve_node,
    unify_structures,
)
from skeleta.unification.projection import remove_passive_features

_MAX_CLASHES = 4
_MAX_COMPARED_TREES = 12


class Site(NamedTuple):
    """A node of a tree. A `rule_index` of None is the start category, above the root."""

    rule_index: int | None
    start: int
    end: int


class ClashingValue(NamedTuple):
    """A value and the node whose rule gives it. `text` is like `NUM=sg`, or None for no slash."""

    site: Site
    text: str | None


class FeatureClash(NamedTuple):
    """The rule at `site` fails to unify `expected`, which it got earlier, with `actual`."""

    site: Site
    expected: ClashingValue
    actual: ClashingValue
    is_slash: bool


def find_clashes(
    grammar: FeatureGrammar, words: Sequence[str], start: str, budget: Budget
) -> list[FeatureClash]:
    """Return the fewest clashes in a backbone tree of `words`, or none if each tree has many.

    Raises:
        OutOfBudgetError: `budget` expired, or the structures exceed a size limit.
        LimitError: The chart exceeds a limit.
    """
    grammar = remove_passive_features(grammar)
    for max_clashes in range(1, _MAX_CLASHES + 1):
        trees = parse_words(grammar, words, start, budget, max_clashes).iter_trees()
        explanations = [
            _TreeUnifier(grammar).unify_tree(tree, start)
            for tree in islice(trees, _MAX_COMPARED_TREES)
        ]
        if explanations:  # A missing gap usually means that the tree is not the intended one.
            return min(explanations, key=lambda clashes: sum(item.is_slash for item in clashes))
    return []


class _DistinctAtom(str):
    """An atom that is not shared with any other rule, so that its identity gives its origin."""


class _Origin(NamedTuple):
    value: NodeValue
    """Keeps the value alive, so that its `id` is not reused."""
    site: Site
    path: tuple[str, ...]


class _TreeUnifier:
    def __init__(self, grammar: FeatureGrammar) -> None:
        self._grammar = grammar
        self._origins: dict[int, _Origin] = {}
        self._clashes: list[FeatureClash] = []
        self._position = 0

    def unify_tree(self, tree: Tree, start: str) -> list[FeatureClash]:
        """Return the clashes of `tree` from left to right."""
        word_count = self._position = len(tree.words())
        root, _ = tree.fold(self._skip_word, self._apply_rule)
        assert root
        site = Site(None, 0, word_count)
        start_category = GraphBuilder().build_category(self._grammar.get_root_category(start))
        self._record_origins(start_category, site)
        self._unify_child(start_category, root, site)
        return sorted(self._clashes, key=lambda clash: clash.actual.site.start)

    def _skip_word(self, _word: str) -> tuple[Node | None, int]:
        self._position -= 1  # `Tree.fold` visits the words from right to left.
        return None, 1

    def _apply_rule(
        self, node: Tree, children: list[tuple[Node | None, int]]
    ) -> tuple[Node | None, int]:
        """Return the category of `node` and its number of words, given those of its children."""
        length = sum(child_length for _, child_length in children)
        site = Site(node.rule_index, self._position, self._position + length)
        rule_graph = GraphBuilder().build_rule(self._grammar.feature_rules[node.rule_index])
        lhs, *rhs = map(resolve_node, rule_graph.arcs.values())
        for category in (lhs, *rhs):
            self._record_origins(category, site)
        child_categories = [category for category, _ in children if category]
        for expected, actual in zip(rhs, child_categories, strict=True):
            self._unify_child(expected, actual, site)
        evaluate_graph(lhs)
        self._record_origins(lhs, site)
        return resolve_node(lhs), length

    def _record_origins(self, root: Node, site: Site) -> None:
        """Attribute to `site` the values under `root` that have no origin yet."""
        queue: list[tuple[NodeValue, tuple[str, ...]]] = [(root, ())]
        visited = set[Node]()
        for value, path in queue:
            self._origins.setdefault(id(value), _Origin(value, site, path))
            if isinstance(value, Node) and value not in visited:
                visited.add(value)
                if value.forward is not None:
                    queue.append((value.forward, path))
                for feature, child in value.arcs.items():
                    if type(child) is str:
                        child = value.arcs[feature] = _DistinctAtom(child)
                    queue.append((child, (*path, feature) if value.kind is STRUCTURE else path))

    def _unify_child(self, expected: Node, actual: Node, site: Site) -> None:
        for clash in unify_structures(expected, actual, _MAX_CLASHES):
            expected_value = self._describe_value(clash.expected, clash.expected_parent)
            actual_value = self._describe_value(clash.actual, clash.actual_parent)
            is_slash = clash.feature == SLASH_FEATURE
            self._clashes.append(FeatureClash(site, expected_value, actual_value, is_slash))

    def _describe_value(self, value: NodeValue, parent: Node) -> ClashingValue:
        if (origin := self._origins.get(id(value))) is None:
            return ClashingValue(self._origins[id(parent)].site, None)
        *outer_features, feature = origin.path
        if feature == TYPE_FEATURE and outer_features:
            feature = outer_features.pop()
            value = format_category(Node(STRUCTURE, {TYPE_FEATURE: value}))
        text = format_feature(feature, value)
        for outer_feature in reversed(outer_features):
            text = format_feature(outer_feature, f"[{text}]")
        return ClashingValue(origin.site, text)
