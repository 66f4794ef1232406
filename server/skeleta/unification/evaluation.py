"""Evaluate the collections and terms of a category once its rule has bound their variables."""

from collections.abc import Iterable, Sequence
from typing import Any

from skeleta.errors import UnboundedStructureError
from skeleta.grammar.features import ValueKind
from skeleta.limits import MAX_FEATURE_VALUE_LENGTH
from skeleta.unification import logic
from skeleta.unification.graph import (
    LIST,
    VARIABLE,
    ComputedAtom,
    Node,
    NodeValue,
    freeze_graph,
    resolve_value,
)

DELIMITERS = {
    ValueKind.LIST: ("[", ", ", "]"),
    ValueKind.TUPLE: ("(", ", ", ")"),
    ValueKind.SET: ("{", ", ", "}"),
    ValueKind.CONCATENATION: ("(", " + ", ")"),
    ValueKind.UNION: ("{", " + ", "}"),
}
"""The opening bracket, the separator and the closing bracket of each kind of collection."""

_OPERAND_KINDS = {ValueKind.CONCATENATION: ValueKind.TUPLE, ValueKind.UNION: ValueKind.SET}


class _CollectionAtom(ComputedAtom):
    """A tuple or a set of atoms."""

    kind: ValueKind
    items: Sequence[NodeValue]


def index_values(values: Iterable[NodeValue]) -> dict[str, NodeValue]:
    """Return the arcs of a node whose values are positional."""
    return {str(index): value for index, value in enumerate(values)}


def evaluate_graph(root: Node) -> None:
    """Forward each collection and term under `root` to its value, innermost first."""
    visited = set[Node]()
    stack: list[tuple[NodeValue, bool]] = [(root, False)]
    while stack:
        value, has_evaluated_arcs = stack.pop()
        node = resolve_value(value)
        if isinstance(node, str):
            continue
        if has_evaluated_arcs:
            arguments = [resolve_value(argument) for argument in node.arcs.values()]
            if isinstance(node.payload, logic.TermTemplate):
                result = _evaluate_term(node.payload, arguments)
            else:
                result = evaluate_collection(node.kind, arguments)
            if result is not node:
                node.forward = result
        elif node not in visited:
            visited.add(node)
            if node.kind > LIST:
                stack.append((node, True))
            stack += [(child, False) for child in node.arcs.values()]


def evaluate_collection(kind: ValueKind, items: Sequence[NodeValue]) -> NodeValue:
    """Return the collection of `items`, which is an atom if all of them are.

    A concatenation or a union is carried out once none of its operands is a variable.
    """
    if operand_kind := _OPERAND_KINDS.get(kind):
        items = _flatten_items(items, kind)
        if not any(isinstance(item, Node) and item.kind is VARIABLE for item in items):
            kind, items = operand_kind, _flatten_items(items, operand_kind)
        elif len(items) == 1:
            return items[0]
    if kind in (ValueKind.SET, ValueKind.UNION):
        items = sorted(dict.fromkeys(items), key=_compute_sort_key)
    atoms = [item for item in items if isinstance(item, str)]
    if len(atoms) < len(items):
        return Node(kind, index_values(items))
    opening, separator, closing = DELIMITERS[kind]
    content = separator.join(atoms) or ("/" if kind is ValueKind.SET else "")
    atom = _CollectionAtom(opening + content + closing)
    atom.kind, atom.items = kind, items
    _require_bounded_length(atom)
    return atom


def _flatten_items(items: Iterable[NodeValue], kind: ValueKind) -> list[NodeValue]:
    """Replace each of `items` that is a collection of `kind` by its own items."""
    flattened: list[NodeValue] = []
    for item in items:
        if isinstance(item, _CollectionAtom) and item.kind is kind:
            flattened += item.items
        elif isinstance(item, Node) and item.kind is kind:
            flattened += map(resolve_value, item.arcs.values())
        else:
            flattened.append(item)
    return flattened


def _compute_sort_key(item: NodeValue) -> str:
    return item if isinstance(item, str) else repr(freeze_graph(item))


def _evaluate_term(template: logic.TermTemplate, arguments: Sequence[NodeValue]) -> NodeValue:
    parameter_by_node: dict[Node, Any] = {}

    def convert_leaf(value: NodeValue) -> Any:
        if isinstance(value, logic.TermTemplate):
            return value.expression
        if isinstance(value, str):
            return logic.create_constant(value)
        return parameter_by_node.setdefault(value, logic.create_parameter())

    def convert_argument(value: NodeValue) -> Any:
        if isinstance(value, Node) and isinstance(value.payload, logic.TermTemplate):
            leaves = [convert_leaf(resolve_value(leaf)) for leaf in value.arcs.values()]
            return logic.substitute_parameters(value.payload, leaves)
        return convert_leaf(value)

    try:
        expression = logic.substitute_parameters(template, list(map(convert_argument, arguments)))
    except RecursionError:
        raise UnboundedStructureError from None
    result = logic.reduce_expression(expression)
    _require_bounded_length(result)
    node_by_variable = {parameter.variable: node for node, parameter in parameter_by_node.items()}
    return build_term(result, [node_by_variable[variable] for variable in result.parameters])


def build_term(template: logic.TermTemplate, arguments: Sequence[NodeValue]) -> NodeValue:
    """Return the value of a term, which is an atom if it has no parameters."""
    return Node(ValueKind.TERM, index_values(arguments), template) if arguments else template


def _require_bounded_length(atom: str) -> None:
    if len(atom) > MAX_FEATURE_VALUE_LENGTH.maximum:
        raise UnboundedStructureError
