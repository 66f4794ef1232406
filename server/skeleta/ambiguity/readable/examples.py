"""Take a witness, or the words of one, from the author's examples."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from skeleta.ambiguity.readable.substitution import NodeKey, index_nodes, replace_nodes
from skeleta.ambiguity.result import AmbiguityCause
from skeleta.ambiguity.rule_difference import find_differing_rules
from skeleta.budget import Budget
from skeleta.grammar import Grammar, Tree
from skeleta.parsing import parse
from skeleta.syntax import Example

_MAX_EXAMPLES = 50
_MAX_EXAMPLE_LENGTH = 20
_MAX_TREES_PER_EXAMPLE = 6
_MAX_EXTRA_TOKENS = 2
"""The number of tokens by which a constituent from an example may exceed the one it replaces."""


class _TreePair(NamedTuple):
    """Two parse trees of one example, and the rules on which they differ."""

    trees: tuple[Tree, Tree]
    rule_indices: frozenset[int]


class ExampleIndex:
    """The ambiguities and the constituents in the parse trees of the examples of `grammar`."""

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._tree_pairs: list[_TreePair] = []
        self._constituents: defaultdict[str, dict[tuple[str, ...], Tree]] = defaultdict(dict)
        """One subtree for each label and nonempty yield."""

    def add_examples(self, examples: Sequence[Example], budget: Budget) -> None:
        """Parse the shortest of the `examples` that are expected to parse.

        Raises:
            OutOfBudgetError: `budget` expired. The examples parsed until then remain in the index.
            LimitError: A tree exceeds a limit.
        """
        usable_examples = [
            example
            for example in examples
            if example.expected and len(example.words) <= _MAX_EXAMPLE_LENGTH
        ]
        usable_examples.sort(key=lambda example: len(example.words))
        for example in usable_examples[:_MAX_EXAMPLES]:
            budget.raise_if_expired()
            parses = parse(self._grammar, example.words, example.start, budget).trees()
            ranks = range(_MAX_TREES_PER_EXAMPLE)
            trees = [tree for _, (tree, _) in zip(ranks, parses, strict=False)]
            for tree in trees:
                for node in index_nodes(tree).values():
                    if words := tuple(node.words()):
                        self._constituents[node.label].setdefault(words, node)
            if example.start in (None, self._grammar.start):
                for pair in combinations(trees, 2):
                    self._tree_pairs.append(_TreePair(pair, _collect_differing_rules(*pair)))

    def iter_tree_pairs(self, cause: AmbiguityCause) -> Iterator[tuple[Tree, Tree]]:
        """Yield the pairs of trees of an example that differ in the same rules as `cause`."""
        rule_indices = _collect_differing_rules(*cause.derivations)
        return (pair.trees for pair in self._tree_pairs if pair.rule_indices == rule_indices)

    def substitute_words(self, cause: AmbiguityCause) -> tuple[Tree, Tree] | None:
        """Return the sentence trees of `cause`, with the subtrees that they share from examples.

        No constituent is used twice, so that the explanation can tell them apart. Returns None if
        the examples have no constituent to substitute.
        """
        if not self._constituents:
            return None
        first, second = cause.sentence_trees
        second_nodes = index_nodes(second)
        replacements: dict[NodeKey, Tree] = {}
        used_yields: set[tuple[str, ...]] = set()
        replaced_end = 0
        for key, node in index_nodes(first).items():
            label, start, end = key
            if start < replaced_end or start == end or second_nodes.get(key) != node:
                continue
            constituents = self._constituents.get(label, {})
            max_length = end - start + _MAX_EXTRA_TOKENS
            candidates = [
                words
                for words in constituents
                if len(words) <= max_length and words not in used_yields
            ]
            if candidates:
                words = min(candidates, key=len)
                subtrees = index_nodes(constituents[words]).values()
                used_yields.update(tuple(subtree.words()) for subtree in subtrees)
                replacements[key] = constituents[words]
                replaced_end = end
        new_first, new_second = (replace_nodes(tree, replacements) for tree in (first, second))
        # In a cycle, a key also matches the nodes in which the trees differ.
        is_witness = new_first != new_second and new_first.words() == new_second.words()
        return (new_first, new_second) if replacements and is_witness else None


def _collect_differing_rules(first: Tree, second: Tree) -> frozenset[int]:
    first_uses, second_uses = find_differing_rules(first, second)
    return frozenset((*first_uses, *second_uses))
