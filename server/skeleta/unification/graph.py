"""Feature structures as graphs: a mutable form for unification, and a canonical frozen form.

A graph may have shared nodes and cycles. No function here is recursive.
"""

from typing import NamedTuple

from skeleta.errors import UnboundedStructureError
from skeleta.grammar.features import FALSE, SLASH_FEATURE, TRUE, ValueKind
from skeleta.limits import MAX_FEATURE_NODES

VARIABLE, STRUCTURE, LIST = ValueKind.VARIABLE, ValueKind.STRUCTURE, ValueKind.LIST

_BOOLEAN_BY_INTEGER = {"0": FALSE, "1": TRUE}

type NodeValue = Node | str
"""A `str` is an atom."""

type FrozenNode = tuple[ValueKind, str, tuple[str, ...], tuple[int | str, ...]]
"""The kind, the payload, the arc labels and the arc targets. An `int` is the index of a node."""

type FrozenGraph = tuple[FrozenNode, ...]
"""Nodes in breadth-first order. Two graphs are equal if they differ only in variable names."""


class Node:
    """A non-atomic value.

    Attributes:
        arcs: The values by feature, or by position in a collection or a term.
        payload: The template of a term, or the name of a variable if that is significant.
        forward: The value into which unification has merged this node.
    """

    __slots__ = ("arcs", "forward", "kind", "payload")

    def __init__(self, kind: ValueKind, arcs: dict[str, NodeValue], payload: str = "") -> None:
        self.kind = kind
        self.arcs = arcs
        self.payload = payload
        self.forward: NodeValue | None = None


class Clash(NamedTuple):
    """Two values of `feature` that do not unify, and the nodes that have them."""

    feature: str
    expected: NodeValue
    actual: NodeValue
    expected_parent: Node
    actual_parent: Node


def resolve_value(value: NodeValue) -> NodeValue:
    """Return the value that `value` stands for after all unifications so far."""
    while isinstance(value, Node) and value.forward is not None:
        value = value.forward
    return value


def resolve_node(value: NodeValue) -> Node:
    """Return `resolve_value(value)` for a structure, which never becomes an atom."""
    node = resolve_value(value)
    assert isinstance(node, Node)
    return node


def normalize_atom(atom: str) -> str:
    """Return a key for `atom` under Python's equality, which NLTK uses: 1 equals `True`."""
    return _BOOLEAN_BY_INTEGER.get(atom, atom)


class ComputedAtom(str):
    """The text of a collection or a term. Subclasses add its parts."""

    def is_equivalent_to(self, other: str) -> bool:
        """Return whether the atom unifies with `other`, which has a different text."""
        return False


def freeze_graph(root: Node) -> FrozenGraph:
    """Return the canonical form of the graph that is reachable from `root`.

    Raises:
        UnboundedStructureError: The graph exceeds `MAX_FEATURE_NODES`.
    """
    queue = [root]
    index_by_node = {root: 0}
    frozen_nodes = []
    for node in queue:
        arcs = node.arcs
        features = tuple(sorted(arcs) if node.kind is STRUCTURE else arcs)
        targets: list[int | str] = []
        for feature in features:
            value = arcs[feature]
            while type(value) is Node and value.forward is not None:  # Inlined: a hot path.
                value = value.forward
            if isinstance(value, str):
                targets.append(value)
                continue
            if (index := index_by_node.get(value)) is None:
                index = len(queue)
                queue.append(value)
                if value.kind <= LIST:  # The identity of other nodes has no meaning.
                    index_by_node[value] = index
            targets.append(index)
        frozen_nodes.append((node.kind, node.payload, features, tuple(targets)))
        if len(queue) > MAX_FEATURE_NODES.maximum:
            raise UnboundedStructureError
    return tuple(frozen_nodes)


def thaw_graph(graph: FrozenGraph) -> Node:
    """Return the root of a new mutable copy of `graph`."""
    nodes = [Node(kind, {}, payload) for kind, payload, _, _ in graph]
    for node, (_, _, features, targets) in zip(nodes, graph, strict=True):
        if features:
            arcs = node.arcs
            for feature, target in zip(features, targets, strict=False):
                arcs[feature] = nodes[target] if isinstance(target, int) else target
    return nodes[0]


def unify_structures(expected: Node, actual: Node, max_clashes: int = 0) -> list[Clash]:
    """Merge the structure `actual` into `expected`, destructively.

    Where two values clash, that of `expected` remains.

    Returns:
        The clashes, which are none if the structures unify. Unification stops as soon as there
        are more than `max_clashes`.
    """
    clashes = []
    pending: list[tuple[str, NodeValue, NodeValue, Node, Node]] = [
        ("", expected, actual, expected, actual)
    ]
    for feature, left, right, left_parent, right_parent in pending:
        left, right = resolve_value(left), resolve_value(right)
        if left is right:
            continue
        if isinstance(right, Node) and right.kind is VARIABLE:
            right.forward = left
        elif isinstance(left, Node) and left.kind is VARIABLE:
            left.forward = right
        elif isinstance(left, Node) and isinstance(right, Node) and _can_merge(left, right):
            right.forward = left
            left_arcs, right_arcs = left.arcs, right.arcs
            if (SLASH_FEATURE in left_arcs) != (SLASH_FEATURE in right_arcs):
                left_arcs.setdefault(SLASH_FEATURE, FALSE)
                right_arcs.setdefault(SLASH_FEATURE, FALSE)
            for name, value in right_arcs.items():
                if (left_value := left_arcs.setdefault(name, value)) != value:
                    pending.append((name, left_value, value, left, right))
            if left_arcs.get(SLASH_FEATURE) == FALSE:
                del left_arcs[SLASH_FEATURE]
        elif not _are_equal(left, right):
            clashes.append(Clash(feature, left, right, left_parent, right_parent))
            if len(clashes) > max_clashes:
                break
    return clashes


def _can_merge(left: Node, right: Node) -> bool:
    if left.kind is not right.kind:
        return False
    return left.kind is STRUCTURE or (left.kind is LIST and len(left.arcs) == len(right.arcs))


def _are_equal(left: NodeValue, right: NodeValue) -> bool:
    """Compare values that cannot be merged. As in NLTK, a variable inside one is not bound."""
    if isinstance(left, Node) and isinstance(right, Node):
        graph = freeze_graph(left)
        return graph == freeze_graph(right) and all(node[0] is not VARIABLE for node in graph)
    if isinstance(left, Node) or isinstance(right, Node):
        return False
    if normalize_atom(left) == normalize_atom(right):
        return True
    return isinstance(left, ComputedAtom) and left.is_equivalent_to(right)
