"""Skeletons, contexts and the operation # (Sakakibara 1988, section 2).

A node is built one child at a time, in the order in which a stepwise automaton reads it (Martens
and Niehren 2007): σ(t1, …, tk) is the *partial node* σ(t1, …, tk-1) with tk appended. Equal parts
can be shared, so a skeleton with 2^60 leaves may take only about a hundred objects. No function
here is recursive.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

from skeleta.grammar import Symbol, Terminal, Tree
from skeleta.grammar.tree import SIGMA
from skeleta.limits import MAX_TREE_NODES

_MISSING: Any = object()


class Skeleton:
    """A tree whose inner nodes are all labeled σ. Build one with `sigma`. Equality is structural.

    Attributes:
        partial_node: This node without its last child. For σ() it is σ() itself.
        last_child: The last child. Meaningless for σ().
        rank: The number of children.
        size: The number of inner nodes and leaves, counting shared parts once for each use.
    """

    __slots__ = ("_hash", "last_child", "partial_node", "rank", "size")

    partial_node: Skeleton
    last_child: Subtree
    rank: int
    size: int
    _hash: int

    def __init__(self, partial_node: Skeleton, last_child: Subtree) -> None:
        self.partial_node = partial_node
        self.last_child = last_child
        self.rank = partial_node.rank + 1
        self.size = partial_node.size + get_size(last_child)
        self._hash = hash((partial_node._hash, last_child))

    @property
    def children(self) -> tuple[Subtree, ...]:
        """The children from left to right. Each is a `Skeleton` or a leaf."""
        children = []
        node = self
        while node.rank:
            children.append(node.last_child)
            node = node.partial_node
        return tuple(reversed(children))

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        stack: list[tuple[object, object]] = [(self, other)]
        visited: set[tuple[int, int]] = set()
        while stack:
            left, right = stack.pop()
            if left is right or (id(left), id(right)) in visited:
                continue
            visited.add((id(left), id(right)))
            if isinstance(left, Skeleton) and isinstance(right, Skeleton):
                if left._hash != right._hash or left.rank != right.rank:
                    return False
                if left.rank:
                    stack.append((left.partial_node, right.partial_node))
                    stack.append((left.last_child, right.last_child))
            elif isinstance(left, Skeleton) or isinstance(right, Skeleton) or left != right:
                return False
        # Share the equal parts, so that a later comparison of two parents ends at this level.
        assert isinstance(other, Skeleton)
        self.partial_node, self.last_child = other.partial_node, other.last_child
        return True

    def __str__(self) -> str:
        return str(convert_to_tree(self))

    __repr__ = __str__


type Leaf = Symbol
"""A `Terminal`, or the name of an undefined nonterminal."""

type Subtree = Skeleton | Leaf


def _build_empty_node() -> Skeleton:
    node = object.__new__(Skeleton)
    node.partial_node = node.last_child = node
    node.rank, node.size, node._hash = 0, 1, 0
    return node


EMPTY_NODE = _build_empty_node()
"""σ(), the node of rank 0. It is the skeleton of an ε-rule, which the paper does not have."""


def sigma(*children: Subtree) -> Skeleton:
    """Build the skeleton σ(children).

    Args:
        children: Skeletons and terminals, from left to right.

    Example:
        >>> sigma(Terminal("a"), sigma(Terminal("b")))
        (σ a (σ b))
    """
    return reduce(Skeleton, children, EMPTY_NODE)


def get_size(subtree: Subtree) -> int:
    """Return the number of inner nodes and leaves of `subtree`."""
    return subtree.size if isinstance(subtree, Skeleton) else 1


def run_stepwise[Prefix, State](
    subtree: Subtree,
    initial_prefix: Prefix,
    read_leaf: Callable[[Leaf], State],
    read_child: Callable[[Prefix, State], Prefix],
    close_node: Callable[[Prefix], State],
    prefix_cache: dict[Skeleton, Prefix] | None = None,
) -> State:
    """Run a stepwise automaton on `subtree`, bottom-up. Equal parts are evaluated once.

    Args:
        subtree: The input.
        initial_prefix: The value of a node before its first child.
        read_leaf: Returns the state of a leaf.
        read_child: Returns the value of a partial node after one more child.
        close_node: Returns the state of a node, given its value after the last child.
        prefix_cache: Receives the value of each partial node. Runs of one automaton can share it.

    Returns:
        The state of the root.
    """
    if not isinstance(subtree, Skeleton):
        return read_leaf(subtree)
    cache = {} if prefix_cache is None else prefix_cache
    cache[EMPTY_NODE] = initial_prefix
    # Unevaluated nodes. Each has the value of its partial node, or `_MISSING` until that is known.
    stack: list[tuple[Skeleton, Prefix]] = []
    node = subtree
    while True:
        while (value := cache.get(node, _MISSING)) is _MISSING:
            stack.append((node, _MISSING))
            node = node.partial_node
        while stack:
            parent, partial_value = stack.pop()
            if partial_value is not _MISSING:  # `value` belongs to the last child.
                value = cache[parent] = read_child(partial_value, close_node(value))
            elif not isinstance(parent.last_child, Skeleton):
                value = cache[parent] = read_child(value, read_leaf(parent.last_child))
            else:
                stack.append((parent, value))
                node = parent.last_child
                break
        else:
            return close_node(value)


def convert_to_tree(subtree: Subtree) -> Tree:
    """Convert `subtree` for display. An undefined nonterminal becomes a childless labeled node.

    Raises:
        LimitError: `subtree` has more than `MAX_TREE_NODES` nodes.
    """
    MAX_TREE_NODES.check_size(get_size(subtree))

    def convert_leaf(symbol: Leaf) -> Tree | str:
        return symbol.word if isinstance(symbol, Terminal) else Tree(symbol)

    # The children so far are a linked list (rest, last), so that appending takes constant time.
    def append_child(linked_list: tuple[Any, ...], child: Tree | str) -> tuple[Any, ...]:
        return linked_list, child

    def build_node(linked_list: tuple[Any, ...]) -> Tree | str:
        children = []
        while linked_list:
            linked_list, child = linked_list
            children.append(child)
        return Tree(SIGMA, children[::-1])

    empty_list: tuple[Any, ...] = ()
    tree = run_stepwise(subtree, empty_list, convert_leaf, append_child, build_node)
    return tree if isinstance(tree, Tree) else Tree(tree)


class Context:
    """A skeleton with exactly one hole, `$`. Contexts compare by identity.

    The only direct instance is `HOLE`. Every other context is a linked list of `ChildContext` and
    `PrefixContext` objects that leads from the hole to the root.
    """

    __slots__ = ()

    def plug(self, subtree: Subtree) -> Skeleton:
        """Return the paper's e # t: this context with `subtree` in the hole.

        `subtree` may be a leaf only if this is a `ChildContext`.
        """
        context = self
        while isinstance(context, ChildContext | PrefixContext):
            if isinstance(context, ChildContext):
                subtree = Skeleton(context.partial_node, subtree)
            else:
                assert isinstance(subtree, Skeleton), "cannot append a child to a leaf"
                subtree = Skeleton(subtree, context.child)
            context = context.outer
        assert isinstance(subtree, Skeleton), "a leaf is not a skeleton"
        return subtree

    def __str__(self) -> str:
        return "$" if self is HOLE else str(self.plug(Terminal("$")))


class ChildContext(Context):
    """Appends the plugged subtree to `partial_node` as a child, and plugs that into `outer`."""

    __slots__ = ("outer", "partial_node")

    def __init__(self, partial_node: Skeleton, outer: Context) -> None:
        self.partial_node = partial_node
        self.outer = outer


class PrefixContext(Context):
    """Appends `child` to the plugged partial node, and plugs the result into `outer`."""

    __slots__ = ("child", "outer")

    def __init__(self, child: Subtree, outer: Context) -> None:
        self.child = child
        self.outer = outer


HOLE = Context()
"""`$`, the identity context: `HOLE.plug(skeleton)` is `skeleton`."""


def build_child_context(children: Sequence[Subtree], position: int, outer: Context) -> Context:
    """Return `outer` # σ(`children`), with the hole in place of the child at `position`."""
    for sibling in reversed(children[position + 1 :]):
        outer = PrefixContext(sibling, outer)
    return ChildContext(sigma(*children[:position]), outer)
