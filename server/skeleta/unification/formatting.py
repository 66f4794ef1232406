"""Format a graph in the notation of feature grammars."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count

from skeleta.grammar.features import FALSE, SLASH_FEATURE, TRUE, TYPE_FEATURE
from skeleta.unification.evaluation import DELIMITERS
from skeleta.unification.graph import (
    LIST,
    STRUCTURE,
    VARIABLE,
    Node,
    NodeValue,
    resolve_value,
)
from skeleta.unification.logic import TermTemplate

_QUOTED_NAME = re.compile(r"'([\w-]+)'")
"""An atom that needs no quotes as the name of a category."""

type _Fragment = str | tuple[str, NodeValue]
"""Literal text, or a feature with the value to format in its position."""


def format_category(root: Node) -> str:
    """Return a text such as `VP[NUM=?n, +FIN]/NP`. A variable is named after its feature."""
    return _GraphFormatter(root).format_value(SLASH_FEATURE, root)


def format_feature(feature: str, value: NodeValue) -> str:
    """Return a text such as `NUM=sg`, `+FIN` or `/NP`."""
    text = _GraphFormatter(value).format_value(feature, value)
    if feature == SLASH_FEATURE:
        return f"/{text}"
    if text in (TRUE, FALSE):
        return _format_boolean(feature, text)
    return f"{feature}={text}"


def _format_boolean(feature: str, atom: str) -> str:
    return f"{'+' if atom == TRUE else '-'}{feature}"


class _GraphFormatter:
    def __init__(self, root: NodeValue) -> None:
        self._reference_counts = Counter[Node]()
        self._tags: dict[Node, int] = {}
        self._variable_names: dict[Node, str] = {}
        queue = [root]
        for value in map(resolve_value, queue):
            if isinstance(value, Node):
                self._reference_counts[value] += 1
                if self._reference_counts[value] == 1:
                    queue += value.arcs.values()

    def format_value(self, feature: str, value: NodeValue) -> str:
        texts = []
        stack: list[Iterator[_Fragment]] = [iter([(feature, value)])]
        while stack:
            if (fragment := next(stack[-1], None)) is None:
                stack.pop()
            elif isinstance(fragment, str):
                texts.append(fragment)
            else:
                stack.append(self._iter_fragments(*fragment))
        return "".join(texts)

    def _iter_fragments(self, feature: str, value: NodeValue) -> Iterator[_Fragment]:
        node = resolve_value(value)
        if isinstance(node, str):
            yield node
        elif isinstance(node.payload, TermTemplate):
            arguments = [self._name_leaf(feature, leaf) for leaf in node.arcs.values()]
            yield node.payload.format_with(arguments)
        elif node.kind is VARIABLE:
            yield self._name_leaf(feature, node)
        elif node in self._tags:
            yield f"->({self._tags[node]})"
        else:
            if node.kind <= LIST and self._reference_counts[node] > 1:
                self._tags[node] = len(self._tags) + 1
                yield f"({len(self._tags)})"
            if node.kind is STRUCTURE:
                yield from self._iter_structure_fragments(feature, node)
            else:
                opening, separator, closing = DELIMITERS[node.kind]
                yield opening
                for index, item in enumerate(node.arcs.values()):
                    yield from (separator if index else "", (feature, item))
                yield closing

    def _iter_structure_fragments(self, parent_feature: str, node: Node) -> Iterator[_Fragment]:
        features = sorted(node.arcs.keys() - {TYPE_FEATURE, SLASH_FEATURE})
        has_type = TYPE_FEATURE in node.arcs
        if has_type:
            name = resolve_value(node.arcs[TYPE_FEATURE])
            quoted_name = _QUOTED_NAME.fullmatch(name) if isinstance(name, str) else None
            yield quoted_name[1] if quoted_name else (TYPE_FEATURE, name)
        # As the value of an ordinary feature, a name without brackets would be an atom.
        if features or not has_type or parent_feature != SLASH_FEATURE:
            yield "["
            for index, feature in enumerate(features):
                value = resolve_value(node.arcs[feature])
                yield ", " if index else ""
                if isinstance(value, str) and value in (TRUE, FALSE):
                    yield _format_boolean(feature, value)
                else:
                    is_reference = isinstance(value, Node) and value in self._tags
                    yield from (feature if is_reference else f"{feature}=", (feature, value))
            yield "]"
        if SLASH_FEATURE in node.arcs:
            yield from ("/", (SLASH_FEATURE, node.arcs[SLASH_FEATURE]))

    def _name_leaf(self, feature: str, value: NodeValue) -> str:
        """Return an atom, or a distinct name for each node."""
        node = resolve_value(value)
        if isinstance(node, str):
            return node
        if node not in self._variable_names:
            initial = feature[0].lower() if feature[0].isalpha() and feature.isascii() else "x"
            name = node.payload if node.kind is VARIABLE and node.payload else f"?{initial}"
            used_names = set(self._variable_names.values())
            suffixes = count(2)
            while name in used_names:
                name = f"{name.rstrip('0123456789')}{next(suffixes)}"
            self._variable_names[node] = name
        return self._variable_names[node]
