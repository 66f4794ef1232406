"""Partition the subtrees of examples by membership queries (Besombes and Marion 2007).

The subtrees start in one block. A block is split only by a context that accepts some of its members
and rejects others, so equivalent subtrees always share a block. If the examples use every
transition of the minimum automaton, the blocks are its states once two conditions hold:

1. Each member of a block can replace each other member as a child of each node.
2. The partition is a congruence: nodes whose children are in the same blocks share a block.

Condition 1 is tested for all members at one site of each block. A node that passes is live, so its
transition occurs in the examples, and the member is equivalent to a child of an example node. Those
children are a *basis*: they include every state in the block. The other tests use only the bases.

Unlike the paper's table, this one has no cells for a subtree and the contexts of other blocks. The
splits form a discrimination tree (Kearns and Vazirani 1994).

Each method that needs answers is a generator. It yields a `Question` until the answers are known.
"""

from collections import Counter, defaultdict
from collections.abc import Generator, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod
from typing import NamedTuple

from skeleta.automata.deterministic import TreeAutomaton
from skeleta.automata.skeleton import (
    HOLE,
    Context,
    Skeleton,
    Subtree,
    build_child_context,
    get_size,
    sigma,
)
from skeleta.budget import UNLIMITED
from skeleta.learning.examples.bracketing import list_nodes
from skeleta.learning.examples.question import Question, QuestionKind
from skeleta.learning.examples.quotient import build_quotient_automaton
from skeleta.learning.examples.reversible import generalize_examples

type Dialog[T] = Generator[Question, None, T]


@dataclass(eq=False)
class Block:
    """A node of the discrimination tree.

    Attributes:
        row: The answer for all members in each context on the path from the root.
        members: The subtrees of a leaf of the tree.
        context: The context that splits an inner node of the tree.
        branches: The block for each answer in `context`.
    """

    row: dict[Context, bool]
    members: list[Subtree]
    context: Context | None = None
    branches: dict[bool, Block] = field(default_factory=dict)


class Site(NamedTuple):
    """The child at `position` of `parent`, and its `context` in the accepted skeleton `source`."""

    parent: Skeleton
    position: int
    child: Subtree
    context: Context
    source: Skeleton

    def replace_child(self, subtree: Subtree) -> Skeleton:
        """Return `parent` with `subtree` in place of `child`."""
        children = self.parent.children
        return sigma(*children[: self.position], subtree, *children[self.position + 1 :])


class ExampleTable:
    """The partition of the subtrees of accepted skeletons.

    Args:
        answers: The known answers. The caller adds those that a question asks for.
        is_exhaustive: Whether to test condition 1 for all bases, which makes the result exact.
            Otherwise it is tested once for each child of each transition, in fewer questions.

    Attributes:
        budget: The time limit, which the caller may replace between questions.
        sources: For each inner node, the accepted skeleton that it was taken from.
        blocks: The block of each inner node, and of each word that has a sibling somewhere.
        sites: The children of all inner nodes.
        live_nodes: Nodes that are known to occur in an accepted skeleton.
        tests: For each skeleton that a site was tested with, the site and the tested subtree.
    """

    def __init__(self, answers: Mapping[Skeleton, bool], *, is_exhaustive: bool) -> None:
        self.budget = UNLIMITED
        self.sources: dict[Skeleton, Skeleton] = {}
        self.blocks: dict[Subtree, Block] = {}
        self.sites: list[Site] = []
        self.live_nodes: set[Skeleton] = set()
        self.tests: dict[Skeleton, tuple[Site, Subtree]] = {}
        self._answers = answers
        self._is_exhaustive = is_exhaustive
        self._root = Block({}, [])
        self._contexts: dict[Skeleton, Context] = {}
        self._untested_sites: list[Site] = []
        self._tested_sites: list[Site] = []
        self._node_by_children: dict[tuple[Hashable, ...], Skeleton] = {}

    def add_examples(self, examples: Sequence[Skeleton]) -> Dialog[None]:
        """Initialize the table, and separate the accepted subtrees from the others."""
        for example in sorted(examples, key=get_size):
            self._root.members += self._add_nodes(example, HOLE, example)
        self._root.members = list(dict.fromkeys(self._root.members))
        self.blocks = dict.fromkeys(self._root.members, self._root)
        yield from self._split_block(self._root, HOLE)

        # Each subtree is asked in every context until its block splits off, so the sites of large
        # states come first. The reversible generalization estimates those sizes.
        estimate = generalize_examples(examples, self.budget)
        prefix_cache: dict[Skeleton, int | None] = {}
        states = {subtree: estimate.run(subtree, prefix_cache) for subtree in self.blocks}
        state_sizes = Counter(states.values())

        # Among the sites of one state, the fewest distinct children give the smallest basis.
        def get_key(site: Site) -> Hashable:
            return tuple(map(states.get, site.parent.children)), site.position

        children_by_key: defaultdict[Hashable, set[Subtree]] = defaultdict(set)
        for site in self.sites:
            children_by_key[get_key(site)].add(site.child)
        self._untested_sites.sort(
            key=lambda site: (
                -state_sizes[states.get(site.child)],
                len(children_by_key[get_key(site)]) if self._is_exhaustive else 0,
                site.source.size - get_size(site.child),
            )
        )

    def build_hypothesis(self) -> Dialog[TreeAutomaton]:
        """Split blocks, and return the automaton of the partition.

        Either both conditions hold, or the automaton misclassifies an answer.
        """
        while True:
            yield from self._test_sites()
            violation = self._find_congruence_violation()
            if violation is None:
                break
            yield from self._separate_children(*violation, self.find_separator(*violation))
        if self._is_exhaustive:
            yield from self._test_bases()
        accepted_nodes = [node for node in self.sources if self.blocks[node].row[HOLE]]
        return build_quotient_automaton(list_nodes(self.sources), accepted_nodes, self._get_state)

    def add_counterexample(self, skeleton: Skeleton) -> Dialog[None]:
        """Add a transition or a split because the last hypothesis misclassifies `skeleton`.

        New nodes are replaced by their representatives, from the bottom up, until one has no
        representative or the answer changes (Drewes and Högberg 2007).
        """
        expected_answer = self._answers[skeleton]
        if expected_answer and (position := self._find_missing_transition(skeleton)):
            yield from self._insert_nodes(*position, skeleton)
            return
        while skeleton not in self.sources:
            node, context = self.find_lowest_new_node(skeleton)
            representative = self.get_representative(node)
            skeleton = context.plug(representative)
            if (yield from self._ask_context(context, [representative])) != [expected_answer]:
                yield from self._separate_children(node, representative, context)
                return

    def find_separator(self, first: Subtree, second: Subtree) -> Context:
        """Return the context that split `first` and `second` into different blocks."""
        other_row = self.blocks[second].row
        row = self.blocks[first].row
        return next(context for context, answer in row.items() if other_row[context] != answer)

    def find_lowest_new_node(self, skeleton: Skeleton) -> tuple[Skeleton, Context]:
        """Return a node of `skeleton` outside the table whose children are inside, in context."""
        node, context = skeleton, HOLE
        while True:
            for position, child in enumerate(node.children):
                if isinstance(child, Skeleton) and child not in self.sources:
                    node, context = child, build_child_context(node.children, position, context)
                    break
            else:
                return node, context

    def get_representative(self, node: Skeleton) -> Skeleton:
        """Return a node in the table whose children have the same states as those of `node`."""
        return self._node_by_children[self._get_child_states(node)]

    def _get_state(self, subtree: Subtree) -> Hashable:
        return self.blocks.get(subtree, subtree)

    def _get_child_states(self, node: Skeleton) -> tuple[Hashable, ...]:
        return tuple(map(self._get_state, node.children))

    def _add_nodes(self, node: Skeleton, context: Context, source: Skeleton) -> list[Subtree]:
        """Add the new nodes below `node`, with their sites. Return the subtrees without a block."""
        subtrees: list[Subtree] = []
        stack = [(node, context)]
        while stack:
            node, context = stack.pop()
            if node in self.sources:
                continue
            self.sources[node] = source
            self._contexts[node] = context
            self.live_nodes.add(node)
            subtrees.append(node)
            children = node.children
            for position, child in enumerate(children):
                self.budget.raise_if_expired()
                child_context = build_child_context(children, position, context)
                self.sites.append(Site(node, position, child, child_context, source))
                self._untested_sites.append(self.sites[-1])
                if isinstance(child, Skeleton):
                    stack.append((child, child_context))
                elif node.rank > 1 and child not in self.blocks:
                    subtrees.append(child)
        return subtrees

    def _insert_nodes(self, node: Skeleton, context: Context, source: Skeleton) -> Dialog[None]:
        """Add the new nodes below `node`, and find their blocks in the discrimination tree."""
        for subtree in dict.fromkeys(self._add_nodes(node, context, source)):
            if not self._is_exhaustive:
                # One question for the whole tree replaces one question for each level.
                rows = [block.row for block in dict.fromkeys(self.blocks.values())]
                contexts = dict.fromkeys(context for row in rows for context in row)
                if not isinstance(subtree, Skeleton):
                    del contexts[HOLE]
                yield from self._ask_skeletons([context.plug(subtree) for context in contexts])
            block = self._root
            while block.context is not None:
                [answer] = yield from self._ask_context(block.context, [subtree])
                block = block.branches[answer]
            block.members.append(subtree)
            self.blocks[subtree] = block

    def _find_missing_transition(self, skeleton: Skeleton) -> tuple[Skeleton, Context] | None:
        """Return a lowest node of `skeleton` that has no transition, and its context."""
        states: dict[Subtree, Hashable] = {}
        for node in list_nodes([skeleton]):
            children = [states.get(child) or self._get_state(child) for child in node.children]
            representative = self._node_by_children.get(tuple(children))
            if representative is None:
                return node, _find_context(skeleton, node)
            states[node] = self.blocks[representative]
        return None

    def _test_sites(self) -> Dialog[None]:
        """Test condition 1 for all members at the required sites."""
        while site := self._find_required_site():
            self.budget.raise_if_expired()
            yield from self._test_site(site)
            self._tested_sites.append(site)
            self._untested_sites.remove(site)

    def _find_required_site(self) -> Site | None:
        """Return a site of an untested block, or if not exhaustive, of an untested transition."""

        def get_key(site: Site) -> Hashable:
            if self._is_exhaustive:
                return self.blocks[site.child]
            return self._get_child_states(site.parent), site.position

        tested_keys = set(map(get_key, self._tested_sites))
        sites = (site for site in self._untested_sites if site.child in self.blocks)
        return next((site for site in sites if get_key(site) not in tested_keys), None)

    def _test_bases(self) -> Dialog[None]:
        """Test condition 1 for the bases, until the first rejection, which is a counterexample."""
        nodes_by_transition: defaultdict[Hashable, list[Skeleton]] = defaultdict(list)
        for node in self.sources:
            nodes_by_transition[self._get_child_states(node)].append(node)
        bases = self._find_bases()
        for nodes in nodes_by_transition.values():
            parent = min(nodes, key=lambda node: self.sources[node].size - node.size)
            context = self._contexts[parent]
            child_bases = [bases.get(self._get_state(child), [child]) for child in parent.children]
            for node in _iter_test_nodes(nodes, child_bases):
                self.budget.raise_if_expired()
                if node not in self.live_nodes:
                    if (yield from self._ask_context(context, [node])) != [True]:
                        return
                    self.live_nodes.update(list_nodes([context.plug(node)]))

    def _find_bases(self) -> dict[Hashable, list[Subtree]]:
        """Return the smallest known basis of each block that has a site.

        For one position of one transition, a basis consists of the children of the nodes in the
        table, and the members that are not known to be the child of a live node.
        """
        redundant_children: defaultdict[Hashable, set[Subtree]] = defaultdict(set)
        for node in self.live_nodes:
            self.budget.raise_if_expired()
            states = self._get_child_states(node)
            for position, child in enumerate(node.children):
                redundant_children[states, position].add(child)
        blocks_by_key: dict[Hashable, Block] = {}
        for site in self.sites:
            if site.child in self.blocks:
                key = self._get_child_states(site.parent), site.position
                redundant_children[key].discard(site.child)
                blocks_by_key[key] = self.blocks[site.child]
        bases: dict[Hashable, list[Subtree]] = {}
        for site_key, block in blocks_by_key.items():
            redundant = redundant_children[site_key]
            basis = [member for member in block.members if member not in redundant]
            bases[block] = min(bases.get(block, basis), basis, key=len)
        return bases

    def _test_site(self, site: Site) -> Dialog[None]:
        block = self.blocks[site.child]
        members = [
            member for member in block.members if site.replace_child(member) not in self.live_nodes
        ]
        if members and not self._is_exhaustive:
            members = block.members  # A split needs all answers, and would take a second question.
        answers = yield from self._ask_context(site.context, members, site.source)
        for member, answer in zip(members, answers, strict=True):
            skeleton = site.context.plug(member)
            self.tests[skeleton] = site, member
            if answer:
                self.live_nodes.update(list_nodes([skeleton]))
        if not all(answers):
            yield from self._split_block(block, site.context)

    def _find_congruence_violation(self) -> tuple[Skeleton, Skeleton] | None:
        self.budget.raise_if_expired()
        self._node_by_children = {}
        for node in sorted(self.sources, key=get_size):
            other = self._node_by_children.setdefault(self._get_child_states(node), node)
            if self.blocks[other] is not self.blocks[node]:
                return node, other
        return None

    def _separate_children(self, first: Skeleton, second: Skeleton, outer: Context) -> Dialog[None]:
        """Split a block, given two nodes that `outer` separates and whose children share blocks.

        The children of `first` are replaced by those of `second` until the answer changes.
        """
        first_answer = self._answers[outer.plug(first)]
        children = list(first.children)
        for position, replacement in enumerate(second.children):
            context = build_child_context(children, position, outer)
            if (yield from self._ask_context(context, [replacement])) != [first_answer]:
                yield from self._split_block(self.blocks[replacement], context)
                return
            children[position] = replacement

    def _split_block(self, block: Block, context: Context) -> Dialog[None]:
        answers = yield from self._ask_context(context, block.members)
        block.context = context
        block.branches = {
            answer: Block({**block.row, context: answer}, []) for answer in (True, False)
        }
        for member, answer in zip(block.members, answers, strict=True):
            self.blocks[member] = block.branches[answer]
            self.blocks[member].members.append(member)
        block.members = []

    def _ask_context(
        self, context: Context, subtrees: Sequence[Subtree], source: Skeleton | None = None
    ) -> Dialog[list[bool]]:
        """Return whether `context` accepts each of `subtrees`. A word alone is never a skeleton."""
        skeletons = {}
        for subtree in sorted(subtrees, key=get_size):
            self.budget.raise_if_expired()
            if context is not HOLE or isinstance(subtree, Skeleton):
                skeletons[subtree] = context.plug(subtree)
        while unknown := {
            subtree: skeleton
            for subtree, skeleton in skeletons.items()
            if skeleton not in self._answers
        }:
            evidence = [] if source is None else [source]
            yield Question(
                QuestionKind.GAP, list(unknown.values()), context, list(unknown), evidence
            )
        return [subtree in skeletons and self._answers[skeletons[subtree]] for subtree in subtrees]

    def _ask_skeletons(self, skeletons: Sequence[Skeleton]) -> Dialog[None]:
        while unknown := [skeleton for skeleton in skeletons if skeleton not in self._answers]:
            yield Question(QuestionKind.SENTENCES, list(dict.fromkeys(unknown)))


def _iter_test_nodes(
    nodes: Sequence[Skeleton], child_bases: Sequence[Sequence[Subtree]]
) -> Iterator[Skeleton]:
    """Yield nodes that are all live only if condition 1 holds for the transition of `nodes`.

    They are the product of `child_bases`, which is exponential in the rank, or if that is larger,
    each of `nodes` with one child replaced from its basis.
    """
    basis_sizes = list(map(len, child_bases))
    if prod(basis_sizes) <= len(nodes) * sum(basis_sizes):
        yield from (sigma(*children) for children in product(*child_bases))
        return
    for node in nodes:
        children = node.children
        for position, basis in enumerate(child_bases):
            for member in basis:
                yield sigma(*children[:position], member, *children[position + 1 :])


def _find_context(skeleton: Skeleton, target: Skeleton) -> Context:
    """Return the context of an occurrence of `target` in `skeleton`."""
    stack: list[tuple[Skeleton, Context]] = [(skeleton, HOLE)]
    while True:
        node, context = stack.pop()
        if node == target:
            return context
        for position, child in enumerate(node.children):
            if isinstance(child, Skeleton) and child.size >= target.size:
                stack.append((child, build_child_context(node.children, position, context)))
