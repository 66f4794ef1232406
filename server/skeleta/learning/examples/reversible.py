"""The algorithm RT of Sakakibara (1992), which learns from positive examples alone.

It returns the smallest set of skeletons that contains the examples and has a *reversible*
automaton. That has one final state, and is deterministic and *reset-free*: two transitions with
the same result do not differ only in the state of one child.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import Skeleton, Subtree
from skeleta.budget import Budget
from skeleta.learning.examples.bracketing import list_nodes
from skeleta.learning.examples.quotient import build_quotient_automaton


def generalize_examples(
    examples: Sequence[Skeleton], budget: Budget, known_blocks: Mapping[Subtree, Hashable] = {}
) -> TreeAutomaton:
    """Merge the subtrees of `examples` until their automaton is reversible.

    Args:
        examples: The positive examples.
        budget: The time limit.
        known_blocks: Subtrees with different values here are known to be inequivalent, and are
            merged only if determinism requires it.

    Raises:
        OutOfBudgetError: `budget` expired.
    """
    nodes = list_nodes(examples)
    partition = _Partition(nodes, known_blocks)
    for example in examples:
        partition.merge_if_compatible(examples[0], example)

    node_by_children: dict[tuple[Subtree, ...], Skeleton] = {}
    child_by_position: dict[tuple[Subtree, int, int], Skeleton] = {}
    sequence_ids: dict[tuple[int, Subtree], int] = {}

    def number_prefixes(children: Iterable[Subtree]) -> list[int]:
        """Return an id for each prefix of `children`, which is equal for equal sequences."""
        ids = [-1]
        for child in children:
            ids.append(sequence_ids.setdefault((ids[-1], child), len(sequence_ids)))
        return ids

    while partition.changed_nodes:
        budget.raise_if_expired()
        node, _ = partition.changed_nodes.popitem()
        children = tuple(map(partition.find_root, node.children))
        partition.merge(node, node_by_children.setdefault(children, node))
        left_ids, right_ids = number_prefixes(children), number_prefixes(reversed(children))
        for index, child in enumerate(children):
            if isinstance(child, Skeleton):
                position = partition.find_root(node), left_ids[index], right_ids[-index - 2]
                partition.merge_if_compatible(child, child_by_position.setdefault(position, child))
    return build_quotient_automaton(nodes, examples, partition.find_root)


class _Partition:
    """A union-find structure over inner nodes.

    Attributes:
        changed_nodes: The worklist: nodes whose root, or the root of a child, has changed.
    """

    def __init__(self, nodes: list[Skeleton], known_blocks: Mapping[Subtree, Hashable]) -> None:
        self.changed_nodes = dict.fromkeys(nodes)
        self._parents: dict[Subtree, Subtree] = {}
        self._known_blocks = dict(known_blocks)
        self._uses: defaultdict[Subtree, list[Skeleton]] = defaultdict(list)
        for node in nodes:
            for subtree in (node, *node.children):
                self._uses[subtree].append(node)

    def find_root(self, subtree: Subtree) -> Subtree:
        while subtree in self._parents:
            subtree = self._parents[subtree]
        return subtree

    def merge_if_compatible(self, first: Skeleton, second: Skeleton) -> None:
        blocks = {self._known_blocks.get(self.find_root(node)) for node in (first, second)}
        if len(blocks - {None}) < 2:
            self.merge(first, second)

    def merge(self, first: Skeleton, second: Skeleton) -> None:
        smaller, larger = self.find_root(first), self.find_root(second)
        if smaller == larger:
            return
        if len(self._uses[smaller]) > len(self._uses[larger]):
            smaller, larger = larger, smaller
        self._parents[smaller] = larger
        self._uses[larger] += self._uses[smaller]
        self.changed_nodes.update(dict.fromkeys(self._uses.pop(smaller)))
        if smaller in self._known_blocks:
            self._known_blocks.setdefault(larger, self._known_blocks[smaller])
